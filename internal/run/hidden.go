package run

import (
	"fmt"
	"slices"

	"perf/internal/core/machine"
	"perf/internal/result"
)

func (j *job) reveals() bool { return j.Reveal || j.Case != "" }

// settleHidden leaves nothing of a hidden case in a result but whether it passed, or else makes it an ordinary one.
func (j *job) settleHidden(r *result.Result) {
	first := slices.IndexFunc(r.Cases, func(c *result.Case) bool { return c.Hidden })
	if first < 0 {
		return
	}
	hidden := r.Cases[first:]
	if j.reveals() {
		for _, c := range hidden {
			c.Hidden = false
		}
		return
	}
	if failed := r.Failures(); len(failed) > 0 && failed[0].Hidden {
		r.Status, r.Error = machine.Failed, &result.Problem{Message: "a hidden case did not pass", Whole: true}
	}
	if r.Status != machine.OK {
		r.Metric = nil // it earns nothing, and is a way to read hidden inputs at no cost
	}
	passed := len(slices.DeleteFunc(slices.Clone(hidden), func(c *result.Case) bool { return !c.Passed }))
	for i, c := range hidden {
		*c = result.Case{Name: fmt.Sprint("hidden-", i+1), Hidden: true, Passed: i < passed, Status: machine.Failed}
		if c.Passed {
			c.Status = machine.OK
		}
	}
}
