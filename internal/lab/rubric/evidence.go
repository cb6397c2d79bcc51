// Package rubric turns the outcomes of a lab's cases into points and figures of efficiency.
// It runs no program, and all its arithmetic is exact.
package rubric

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/outcome"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/profile"
)

// Evidence is what running the cases showed beyond their outcomes. A program that does not assemble has none.
type Evidence struct {
	Work   map[Batch]*ClassWork
	Notes  map[*result.Case]lab.Notes
	Survey Survey
}

// Batch is cases that no metric tells apart. Dividing work by class costs too much to do after every case.
type Batch struct {
	group            string
	measured, hidden bool
}

// BatchOf returns the batch of a case.
func BatchOf(c *result.Case) Batch { return Batch{c.Group, c.Measured, c.Hidden} }

// ClassWork is work by class of instruction, with the library's last.
type ClassWork [ir.Classes + 1]outcome.Work

// workOver adds up the batches of some cases.
func (e *Evidence) workOver(cases []*result.Case) *ClassWork {
	var sum ClassWork
	added := map[*ClassWork]bool{}
	for _, c := range cases {
		work := e.Work[BatchOf(c)]
		if work == nil || added[work] {
			continue
		}
		added[work] = true
		for class := range sum {
			sum[class].Instructions += work[class].Instructions
			sum[class].Cycles += work[class].Cycles
		}
	}
	return &sum
}

func (w *ClassWork) list(withLibrary bool) []profile.Class {
	var classes []profile.Class
	for class := range ir.Classes {
		classes = append(classes, profile.Class{Name: class.String(), Instructions: w[class].Instructions, Cycles: w[class].Cycles})
	}
	if library := w[ir.Classes]; withLibrary {
		classes = append(classes, profile.Class{Name: "library", Instructions: library.Instructions, Cycles: library.Cycles})
	}
	return slices.DeleteFunc(classes, func(c profile.Class) bool { return c.Instructions == 0 })
}
