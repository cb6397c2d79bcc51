package search

import (
	"math/bits"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// edge is one way out of a branch: twice its address, and 1 more if it is taken.
type edge uint64

// feature is something that a case did: it took an edge about so many times.
type feature struct {
	edge  edge
	times uint8
}

// coverage tells what each case did from the machine's counts by instruction, which no engine can change.
type coverage struct {
	machine *machine.Machine
	totals  map[edge]*[2]uint64 // before the last case, and now
}

func newCoverage(m *machine.Machine) *coverage {
	c := &coverage{machine: m, totals: map[edge]*[2]uint64{}}
	c.take()
	return c
}

// take returns the features of the user's code since it was last called, in no fixed order.
func (c *coverage) take() []feature {
	for _, context := range c.machine.Contexts() {
		for site, count := range context.Counts() {
			if site.Class == ir.Branch && !site.Library {
				c.add(edge(site.Address)*2, count.Onward)
				c.add(edge(site.Address)*2+1, count.Instructions-count.Onward)
			}
		}
	}
	features := make([]feature, 0, len(c.totals))
	for e, totals := range c.totals {
		if times := totals[1] - totals[0]; times > 0 {
			features = append(features, feature{e, roughly(times)})
		}
		*totals = [2]uint64{totals[1], 0}
	}
	return features
}

func (c *coverage) add(e edge, times uint64) {
	totals := c.totals[e]
	if totals == nil {
		totals = new([2]uint64)
		c.totals[e] = totals
	}
	totals[1] += times
}

// roughly is exact for small counts, so that one more pass of a loop that matches a pattern is news.
func roughly(times uint64) uint8 {
	const exact = 16
	if times <= exact {
		return uint8(times)
	}
	return exact + uint8(bits.Len64(times))
}
