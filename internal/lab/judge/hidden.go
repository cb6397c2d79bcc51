package judge

import (
	"fmt"
	"slices"

	"perf/internal/core/machine"
	"perf/internal/result"
)

// revealHidden makes every case an ordinary one.
func revealHidden(r *result.Result) {
	for _, c := range r.Cases {
		c.Hidden = false
	}
}

// withholdHidden leaves nothing of the hidden cases in a result but how many passed.
func withholdHidden(r *result.Result) {
	first := slices.IndexFunc(r.Cases, func(c *result.Case) bool { return c.Hidden })
	if first < 0 {
		return
	}
	if failed := r.Failures(); len(failed) > 0 && failed[0].Hidden {
		r.Status = machine.Failed
		r.Error = &result.Problem{Message: "a hidden case did not pass", Whole: true}
	}
	if r.Status != machine.OK {
		r.Metric = nil // it earns nothing, and is a way to read hidden inputs at no cost
	}
	hidden := r.Cases[first:]
	passed := len(slices.DeleteFunc(slices.Clone(hidden), func(c *result.Case) bool { return !c.Passed }))
	for i, c := range hidden {
		*c = result.Case{Name: fmt.Sprint("hidden-", i+1), Hidden: true, Passed: i < passed, Status: machine.Failed}
		if c.Passed {
			c.Status = machine.OK
		}
	}
}
