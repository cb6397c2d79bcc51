package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/sys/limits"
)

// tellSlowFromEndless gives the first visible case that ran out of cycles many more, on a machine of its own.
// If it then ends, the verdict stays, but the message no longer speaks of an endless loop.
func (s *Session) tellSlowFromEndless(ctx context.Context, a *run.Assembly, cases []*lab.Case) (err error) {
	r := a.Result
	i := slices.Index(r.Cases, s.outOfCycles)
	if i < 0 || s.maxCycles != nil || cases[i].Hidden && !s.reveal || r.Cases[i].Passed {
		return nil
	}
	if len(a.Program.Spans) > limits.LargeProgram { // which would be compiled all over again
		return nil
	}
	m, err := a.Boot(run.Instruments{CheckGraded: s.lab.Check})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	budget := cmp.Or(cases[i].MaxCycles, s.lab.MaxCycles)
	longer, err := bind(m, Exam{Lab: s.lab}, new(budget+limits.SecondChanceCycles))
	if err != nil {
		return err
	}
	longer.allowance = allowance{eachCase: limits.ReservedWork}
	again, err := longer.Try(ctx, cases[i])
	if err != nil || longer.run.stop == nil || longer.run.stop.Status != machine.OK {
		return nil //nolint:nilerr // a lab need not be ready for what lies beyond its budget
	}
	verdict := "but with the wrong result"
	if again.Passed {
		verdict = "with the right result"
	}
	slow := r.Cases[i]
	slow.Message = fmt.Sprintf("too slow for the limit of %d cycles: it does end, after %d, %s", budget, again.AllCycles(), verdict)
	slow.Error.Message = slow.Message
	slow.Kind = tooSlow
	slow.Slow = true
	return nil
}

// noteEnd keeps the books after a case's run.
func (s *Session) noteEnd(outcome *result.Case) {
	s.allowance.spend(s.Work())
	if s.outOfCycles == nil && s.run.stop != nil && s.run.stop.OutOfBudget() {
		s.outOfCycles = outcome
	}
}
