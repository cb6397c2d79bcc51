package lab

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/result"
	"perf/profile"
)

// batch is cases that no metric tells apart. Dividing work by class is too dear to do after every case.
type batch struct {
	group            string
	measured, hidden bool
}

func (s *Session) workOf(c *result.Case) *classWork {
	key := batch{c.Group, c.Measured, c.Hidden}
	if s.work[key] == nil {
		s.work[key] = &classWork{}
	}
	return s.work[key]
}

// switchWork stops counting for one batch and starts for the next. Either may be nil.
func (s *Session) switchWork(from, to *classWork) *classWork {
	if from != nil && from != to {
		from.tally(s.Machine, +1)
	}
	if to != nil && from != to {
		to.tally(s.Machine, -1)
	}
	return to
}

func (s *Session) workOver(cases []*result.Case) *classWork {
	var sum classWork
	added := map[*classWork]bool{}
	for _, c := range cases {
		if work := s.workOf(c); !added[work] {
			added[work] = true
			for class := range sum {
				sum[class].Instructions += work[class].Instructions
				sum[class].Cycles += work[class].Cycles
			}
		}
	}
	return &sum
}

// classWork is work by kind of instruction, with the library's last.
type classWork [ir.Classes + 1]machine.Work

// tally adds or subtracts all the work so far. Doing so around some cases leaves just theirs.
func (w *classWork) tally(m *machine.Machine, sign int) {
	for _, context := range m.Contexts() {
		for site, count := range context.Counts {
			work := &w[site.Class]
			if site.Library {
				work = &w[ir.Classes]
			}
			work.Instructions += uint64(sign) * count.Instructions
			work.Cycles += uint64(sign) * count.Cycles
		}
	}
}

func (w *classWork) list(withLibrary bool) []profile.Class {
	var classes []profile.Class
	for class := range ir.Classes {
		classes = append(classes, profile.Class{Name: class.String(), Instructions: w[class].Instructions, Cycles: w[class].Cycles})
	}
	if library := w[ir.Classes]; withLibrary {
		classes = append(classes, profile.Class{Name: "library", Instructions: library.Instructions, Cycles: library.Cycles})
	}
	return slices.DeleteFunc(classes, func(c profile.Class) bool { return c.Instructions == 0 })
}
