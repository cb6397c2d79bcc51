package run

import (
	"context"
	"errors"

	"perf/internal/guest"
	"perf/internal/lab"
	"perf/internal/result"
)

// WithSession binds a program to its lab, and lets use run whatever cases it likes.
// If the program does not assemble, use is not called, and the result says why.
func WithSession(ctx context.Context, request Request, use func(*lab.Session) error) (*result.Result, error) {
	j, err := request.settle()
	if err != nil {
		return nil, err
	}
	a, err := j.assembleForLab()
	switch {
	case err != nil:
		return nil, err
	case a.Program == nil:
		return a.Result, nil
	case j.Lab == nil:
		return nil, errors.New("this needs a lab: name one with --lab")
	}
	if err := Prepare(ctx, j.Lab); err != nil {
		return nil, err
	}
	return a.Result, j.withSystem(a, func(s *guest.System, _ *gauges) error {
		session, err := j.Lab.Bind(s)
		if err != nil {
			return err
		}
		session.MaxCycles = j.MaxCycles
		return use(session)
	})
}
