package rules

import (
	"fmt"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
	"perf/internal/core/ir"
)

func advance(step *flow.Statement, by int32) []string {
	if by != int32(int16(by)) {
		return nil
	}
	return []string{fmt.Sprintf("addiu %s,%[1]s,%d", step.Arg(0), by)}
}

func displace(s *flow.Statement, _ ir.Reg, by int32) string {
	offset, base, indexed := strings.Cut(s.Label(), "(")
	offset = strings.TrimSpace(offset)
	n, numeric := rewrite.Number(offset)
	switch {
	case !indexed:
		return ""
	case numeric || offset == "":
		return rewrite.Retarget(s, fmt.Sprintf("%d(%s", n+int64(by), base))
	case by > 0 && !strings.ContainsAny(offset, "+-"): // the assemblers take a label plus one number
		return rewrite.Retarget(s, fmt.Sprintf("%s+%d(%s", offset, by, base))
	default:
		return ""
	}
}
