package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
)

// observe looks for waste that no rule can mend, in the run or in the lab's dearest case.
func (a *advisor) observe(ctx context.Context, advice *result.Advice) error {
	request, where := a.request, "In this run"
	note := func(format string, args ...any) {
		advice.Observations = append(advice.Observations, result.Observation{Message: where + ", " + fmt.Sprintf(format, args...)})
	}
	if request.Lab != nil {
		shown := slices.DeleteFunc(slices.Clone(a.original.Cases), func(c *result.Case) bool { return c.Hidden })
		if len(shown) == 0 {
			return nil
		}
		dearest := slices.MaxFunc(shown, func(x, y *result.Case) int { return cmp.Compare(x.AllCycles(), y.AllCycles()) })
		request.Case, request.Only, where = cmp.Or(request.Case, dearest.Name), nil, "In the case "+dearest.Name
		uses, err := stubUses(ctx, request)
		if err != nil {
			return err
		}
		for _, use := range uses {
			if use.Calls >= 2*use.Different && use.Calls > 0 {
				note("%s is called %d times with %d different arguments. Keeping its answers would save calls.", use.Name, use.Calls, use.Different)
			}
		}
	}
	if a.original.Screen == nil {
		return nil
	}
	request.Detailed = true
	r, err := a.execute(ctx, request)
	if err != nil {
		return err
	}
	switch written, again := overdraw(r.Screen.Writes); {
	case again > 0 && again == written:
		note("each pixel that is drawn is written twice or more.")
	case again > written/4:
		note("%d of the %d pixels that are drawn are written twice or more.", again, written)
	}
	return nil
}

func stubUses(ctx context.Context, request run.Request) (uses []*lab.StubUse, err error) {
	c, err := request.Lab.Find(request.Case)
	if err != nil {
		return nil, err
	}
	_, err = run.WithSession(ctx, request, func(session *lab.Session) error {
		uses = session.CountStubs()
		_, err := session.Try(ctx, c)
		return err
	})
	return uses, err
}

func overdraw(writes []uint32) (written, again int) {
	for _, n := range writes {
		written, again = written+int(min(n, 1)), again+int(min(n/2, 1))
	}
	return written, again
}
