package run

import (
	"context"
	"fmt"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/source"
)

// Prepare makes a lab's cases, and runs its reference if they or its rubric depend on that.
// Every run does this; a caller with many to make can hear of the lab's mistakes first.
func Prepare(ctx context.Context, l *lab.Lab) error {
	return l.Learn(func() (*result.Result, error) {
		return Execute(ctx, Request{Lab: l, Sources: l.Solution, Reveal: true, teaching: true})
	})
}

// Unreadable is the result of a submission that has nothing to assemble. The reason is its error.
func Unreadable(l *lab.Lab, files []string, reason string) (*result.Result, error) {
	j, err := Request{Lab: l}.settle()
	if err != nil {
		return nil, err
	}
	a := &Assembly{Result: j.newResult()}
	a.Result.Files = files
	a.Result.Log.Errorf(source.Pos{}, "%s", reason)
	a.reject()
	return a.Result, j.runLab(context.Background(), a)
}

func (j *job) runLab(ctx context.Context, a *Assembly) error {
	r := a.Result
	r.Lab = &result.Lab{Name: j.Lab.Name, Title: j.Lab.Title, Version: j.Lab.Version, Reference: j.Lab.Reference}
	if err := j.Lab.CheckCompiler(r.Compiler); err != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("The cycles may differ when it is graded: %v.", err))
	}
	var session *lab.Session
	if a.Program != nil {
		err := j.withSystem(a, func(s *guest.System, g *gauges) (err error) {
			session, r.Cases, err = j.runCases(ctx, s, g)
			return err
		})
		if err != nil {
			return err
		}
		r.Metric, r.Figures = session.Metric(r.Cases), j.Lab.Figures(r.Cases)
		if failed := r.Failures(); len(failed) > 0 {
			r.Status, r.Error = failed[0].Status, failed[0].Error
			j.tryOtherConventions(ctx, a)
		}
	}
	if j.Case == "" && j.Only == nil {
		if err := j.Lab.Score(r, session, j.Reveal); err != nil {
			return err
		}
	}
	j.settleHidden(r)
	return nil
}

func (j *job) runCases(ctx context.Context, s *guest.System, g *gauges) (*lab.Session, []*result.Case, error) {
	cases, err := j.Lab.Cases()
	if j.Only != nil {
		cases = j.Only
	} else if j.Case != "" {
		cases = make([]*lab.Case, 1)
		cases[0], err = j.Lab.Find(j.Case)
	}
	if err == nil && !j.teaching {
		err = Prepare(ctx, j.Lab)
	}
	if err != nil {
		return nil, nil, err
	}
	session, err := j.Lab.Bind(s)
	if err != nil {
		return nil, nil, err
	}
	session.MaxCycles, session.Measure, session.Disassemble, session.Teaching = j.MaxCycles, g.measure, j.guest.Disassemble, j.teaching
	if j.Lab.Check {
		session.Finding = g.observers.firstFinding
	}
	if !j.reveals() {
		session.BeforeHidden = g.record // a line's count could spell out a hidden input
	}
	outcomes, err := session.RunCases(ctx, cases)
	return session, outcomes, err
}

// tryOtherConventions keeps the verdict, but says so if it hangs on a convention that the program never declared.
func (j *job) tryOtherConventions(ctx context.Context, a *Assembly) {
	if j.Options.ABI != "" || a.Result.Status != machine.Failed || a.Program.Compiler != "" || j.teaching {
		return
	}
	for _, abi := range j.guest.Info().ABIs {
		if abi == a.Program.ABI {
			continue
		}
		other := j.Request
		other.Options.ABI, other.Detailed, other.Case = abi, false, a.Result.Failures()[0].Name
		other.Check, other.Trace = false, nil
		if !passes(ctx, other) { // one case is enough to rule most programs out
			continue
		}
		if other.Case = j.Case; passes(ctx, other) {
			a.Result.Notes = append(a.Result.Notes, fmt.Sprintf(
				"The program fails under the %s calling convention, which applies here, but passes with --abi %s.", a.Program.ABI, abi))
		}
	}
}

func passes(ctx context.Context, request Request) bool {
	r, err := Execute(ctx, request)
	return err == nil && r.Status == machine.OK
}
