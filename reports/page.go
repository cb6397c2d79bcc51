package reports

import (
	"errors"
	"io"

	"perf/internal/result"
)

// Page writes the report.
func Page(io.Writer, *result.Result) error { return errors.ErrUnsupported }
