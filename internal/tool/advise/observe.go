package advise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/tool/job"
)

// observe looks for waste that no rule can mend, in the run or in the lab's costliest case.
func (a *advisor) observe(ctx context.Context, advice *result.Advice) error {
	j, where := a.job, "In this run"
	note := func(format string, args ...any) {
		advice.Observations = append(advice.Observations, result.Observation{Message: where + ", " + fmt.Sprintf(format, args...)})
	}
	if j.Lab != nil {
		shown := slices.DeleteFunc(slices.Clone(a.original.Cases), func(c *result.Case) bool { return c.Hidden })
		if len(shown) == 0 {
			return nil
		}
		costliest := slices.MaxFunc(shown, func(x, y *result.Case) int { return cmp.Compare(x.AllCycles(), y.AllCycles()) })
		j.Case, j.Only, where = cmp.Or(j.Case, costliest.Name), nil, "In the case "+costliest.Name
		uses, err := stubUses(ctx, j)
		if err != nil {
			return err
		}
		for _, use := range uses {
			if use.Calls >= 2*use.Different && use.Calls > 0 {
				note("%s is called %d times with %d different arguments. Keeping its answers would save calls.", use.Name, use.Calls, use.Different)
			}
		}
	}
	if a.original.Screen == nil && a.original.Caches == nil {
		return nil
	}
	r, err := a.execute(ctx, j, run.Instruments{Detailed: true})
	if err != nil {
		return err
	}
	if r.Locality != nil {
		advice.Observations = append(advice.Observations, r.Locality.Observations()...)
	}
	if r.Screen == nil {
		return nil
	}
	switch written, again := overdraw(r.Screen.Writes); {
	case again > 0 && again == written:
		note("each pixel that is drawn is written twice or more.")
	case again > written/4:
		note("%d of the %d pixels that are drawn are written twice or more.", again, written)
	}
	return nil
}

func stubUses(ctx context.Context, j job.Job) ([]*judge.StubUse, error) {
	c, err := j.Lab.Find(j.Case)
	if err != nil {
		return nil, err
	}
	session, _, err := j.Open(ctx)
	if session == nil {
		return nil, err
	}
	uses := session.CountStubs()
	_, err = session.Try(ctx, c)
	return uses, errors.Join(err, session.Close())
}

func overdraw(writes []uint32) (written, again int) {
	for _, n := range writes {
		written, again = written+int(min(n, 1)), again+int(min(n/2, 1))
	}
	return written, again
}
