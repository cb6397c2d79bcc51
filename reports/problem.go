package reports

import (
	"fmt"
	"strings"

	"perf/internal/result"
)

// circumstances words the registers and the loop of a run-time error, a line each.
func circumstances(p *result.Problem) []string {
	var lines, values []string
	for _, register := range p.Registers {
		values = append(values, fmt.Sprintf("%s = %#x (%d)", register.Name, register.Value, int32(register.Value)))
	}
	if values != nil {
		lines = append(lines, "with "+strings.Join(values, ", "))
	}
	if loop := p.Loop; loop != nil {
		where := fmt.Sprintf("%s:%d", loop.File, loop.FirstLine)
		if loop.LastLine != loop.FirstLine {
			where += fmt.Sprint("-", loop.LastLine)
		}
		stuck := fmt.Sprintf("stuck in the loop at %s, which went round %s", where, plural(loop.Iterations, "time"))
		if loop.Entries > 1 { // by other cases too, or by a loop around it
			stuck += " in all, from " + plural(loop.Entries, "start")
		}
		lines = append(lines, stuck)
	}
	return lines
}

func (t *text) findings(r *result.Result) {
	if len(r.Findings) > 0 {
		t.heading("The check found %s", plural(len(r.Findings), "bug"))
	}
	for _, finding := range r.Findings {
		t.problem(finding.Problem)
	}
}

// onlyFindings reports whether all that is wrong with a run is what the checker found.
func onlyFindings(r *result.Result) bool {
	return len(r.Findings) > 0 && r.Error == r.Findings[0].Problem
}

// mostSuspects is how many of the checker's findings are shown with a failing case. The later ones often follow from the first.
const mostSuspects = 2
