// Package rubric turns the outcomes of a lab's cases into points and figures of efficiency.
// It runs no program, and all its arithmetic is exact.
package rubric

import (
	"cmp"
	"slices"

	"perf/internal/core/ir"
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

// ClassWork is work by class of instruction, and the user's cycles by cause.
type ClassWork struct {
	classes [ir.Classes + 1]profile.Class // the library's last
	causes  map[ir.Cause]uint64
}

// AddInstructions counts some that ran at a site. A count that has wrapped around takes them away.
func (w *ClassWork) AddInstructions(site *ir.Site, instructions uint64) {
	w.classOf(site).Instructions += instructions
}

// AddCycles is the same for cycles.
func (w *ClassWork) AddCycles(site *ir.Site, cause ir.Cause, cycles uint64) {
	class := w.classOf(site)
	class.Cycles += cycles
	if site.Library {
		return
	}
	if cause.Kind != ir.Work {
		class.Stalled += cycles
	}
	w.addCause(cause.Kind.Cause(cause.Name), cycles)
}

func (w *ClassWork) classOf(site *ir.Site) *profile.Class {
	if site.Library {
		return &w.classes[ir.Classes]
	}
	return &w.classes[site.Class]
}

func (w *ClassWork) addCause(cause ir.Cause, cycles uint64) {
	if w.causes == nil {
		w.causes = map[ir.Cause]uint64{}
	}
	w.causes[cause] += cycles
}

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
		for i, class := range work.classes {
			sum.classes[i].Instructions += class.Instructions
			sum.classes[i].Cycles += class.Cycles
			sum.classes[i].Stalled += class.Stalled
		}
		for cause, cycles := range work.causes {
			sum.addCause(cause, cycles)
		}
	}
	return &sum
}

func (w *ClassWork) listClasses(withLibrary bool) []profile.Class {
	classes := slices.Clone(w.classes[:])
	for class := range ir.Classes {
		classes[class].Name = class.String()
	}
	classes[ir.Classes].Name = "library"
	if !withLibrary {
		classes = classes[:ir.Classes]
	}
	return slices.DeleteFunc(classes, func(c profile.Class) bool { return c.Instructions == 0 })
}

// listCauses puts the costliest first.
func (w *ClassWork) listCauses() (causes []profile.Cause) {
	for cause, cycles := range w.causes {
		if cycles > 0 {
			causes = append(causes, profile.Cause{Name: cause.Name, Kind: cause.Kind.String(), Cycles: cycles})
		}
	}
	slices.SortFunc(causes, func(x, y profile.Cause) int {
		return cmp.Or(cmp.Compare(y.Cycles, x.Cycles), cmp.Compare(x.Name, y.Name))
	})
	return causes
}
