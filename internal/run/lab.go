package run

import (
	"context"
	"fmt"

	"perf/internal/guest"
	"perf/internal/lab"
	"perf/internal/machine"
	"perf/internal/result"
)

func (j *job) runLab(ctx context.Context, a *Assembly) error {
	r := a.Result
	r.Lab = &result.Lab{Name: j.Lab.Name, Title: j.Lab.Title, Version: j.Lab.Version, Reference: j.Lab.Reference}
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
	if j.Case != "" {
		return nil
	}
	var err error
	r.Rubric, err = j.Lab.Marks(r, session)
	return err
}

func (j *job) runCases(ctx context.Context, s *guest.System, g *gauges) (*lab.Session, []*result.Case, error) {
	cases, err := j.Lab.Cases()
	if j.Case != "" {
		cases = make([]*lab.Case, 1)
		cases[0], err = j.Lab.Find(j.Case)
	}
	if err != nil {
		return nil, nil, err
	}
	session, err := j.Lab.Bind(s)
	if err != nil {
		return nil, nil, err
	}
	session.MaxCycles, session.Measure = j.MaxCycles, g.measure
	outcomes, err := session.RunCases(ctx, cases)
	return session, outcomes, err
}

// tryOtherConventions keeps the verdict, but says so if it hangs on a convention that the program never declared.
func (j *job) tryOtherConventions(ctx context.Context, a *Assembly) {
	if j.Options.ABI != "" || a.Result.Status != machine.Failed || a.Program.Compiler != "" {
		return
	}
	for _, abi := range j.guest.Info().ABIs {
		if abi == a.Program.ABI {
			continue
		}
		other := j.Request
		other.Options.ABI, other.Detailed = abi, false
		if r, err := Execute(ctx, other); err == nil && r.Status == machine.OK {
			a.Result.Notes = append(a.Result.Notes, fmt.Sprintf(
				"The program fails under the %s calling convention, which applies here, but passes with --abi %s.", a.Program.ABI, abi))
		}
	}
}
