package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/sys/limits"
)

// diagnose runs the first visible case that failed under the checker, on a machine of its own.
// A lost return address, say, otherwise shows only as a wait for input far from its cause. No verdict changes.
func (s *Session) diagnose(ctx context.Context, a *run.Assembly, cases []*lab.Case) (err error) {
	r := a.Result
	i := slices.IndexFunc(r.Cases, func(c *result.Case) bool { return !c.Passed })
	if i < 0 || r.Cases[i].Unrun || cases[i].Hidden && !s.reveal || len(a.Program.Spans) > limits.LargeProgram {
		return nil
	}
	m, err := a.Boot(run.Instruments{Check: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	budget := min(cmp.Or(cases[i].MaxCycles, s.lab.MaxCycles), limits.DiagnosedCycles)
	checked, err := bind(m, Exam{Lab: s.lab}, &budget)
	if err != nil {
		return err
	}
	checked.allowance = allowance{eachCase: limits.ReservedWork}
	_, _ = checked.Try(ctx, cases[i]) // a lab need not be ready for a run that is cut short, and what was found still holds
	for _, finding := range m.Findings() {
		if finding.Message != r.Cases[i].Message {
			r.Cases[i].Suspects = append(r.Cases[i].Suspects, finding)
		}
	}
	return nil
}
