package reports

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/result"
	"perf/internal/source"
	"perf/profile"
)

// view is a result as people are shown it. With a lab, its profile is of the measured cases alone,
// and each count is to be divided by their number, so that the lines add up to the lab's figure.
type view struct {
	*result.Result
	unit
	whole *result.Result // with all the cases
}

// unit is what a view's counts are divided by. Its methods are exported for the templates.
type unit struct {
	divisor uint64
	Per     string // "per call", or "" if there is only one run
	Basis   string // "the mean of the 1,000 measured cases"
	tenths  bool   // some line's cycles are not whole, so a column needs a decimal place to line up
}

func (u unit) value(count uint64) float64 { return ratio(count, u.divisor) }

// Of writes a count in the unit.
func (u unit) Of(count uint64) string {
	switch value := u.value(count); {
	case u.divisor <= 1:
		return grouped(count)
	case !u.tenths:
		return decimal(value)
	case count > 0 && value < 0.05:
		return "<0.1"
	default:
		return source.Grouped(fmt.Sprintf("%.1f", value))
	}
}

// Change writes a difference in the unit, with its sign.
func (u unit) Change(difference int) string {
	switch size := u.Of(uint64(magnitude(difference))); {
	case difference > 0:
		return "+" + size
	case difference < 0:
		return "-" + size
	default:
		return "0"
	}
}

// Named adds the unit to the name of what is counted.
func (u unit) Named(what string) string { return strings.TrimSpace(what + " " + u.Per) }

func newView(r *result.Result) view {
	m := r.Measured
	if m == nil || m.Profile != nil && len(m.Profile.Lines) == 0 || len(r.Cases) <= 1 {
		return viewOfAll(r)
	}
	v := view{Result: r, whole: r, unit: unit{divisor: uint64(m.Cases), Per: "per call"}}
	if m.Profile != nil {
		v.Result = withProfile(r, m.Profile)
	}
	if m.WholeProgram {
		v.Per = "per run"
	}
	cases := "the " + plural(m.Cases, "measured case")
	switch {
	case !m.Complete:
		cases = plural(m.Cases, "visible case") + "; the lab's figure takes in hidden ones"
	case m.Cases == 1:
		cases = "the measured case"
	}
	switch {
	case m.Summed:
		v.unit = unit{divisor: 1, Per: "in all", Basis: "the total of " + cases}
	case m.Cases == 1:
		v.Basis = "in " + cases
	default:
		v.Basis = "the mean of " + cases
	}
	return v.withPlaces()
}

// viewOfAll is for a result that does not keep its measured cases apart, as a saved one does not.
func viewOfAll(r *result.Result) view {
	v := view{Result: r, whole: r, unit: unit{divisor: 1}}
	ran := len(slices.DeleteFunc(slices.Clone(r.Cases), func(c *result.Case) bool { return c.Hidden || c.Unrun }))
	if ran > 1 {
		v.unit = unit{divisor: uint64(ran), Per: "per case", Basis: "the mean of all " + plural(ran, "visible case")}
	}
	return v.withPlaces()
}

func (v view) withPlaces() view {
	v.tenths = slices.ContainsFunc(v.Lines, func(l *profile.Line) bool { return l.Cycles%v.divisor != 0 })
	return v
}

func withProfile(r *result.Result, p *profile.Profile) *result.Result {
	part := *r
	part.Lines, part.Functions, part.Causes = nil, nil, nil
	part.SetProfile(p)
	part.Profile = new(*p)
	part.Profile.Files = r.Profile.Files // which may have been abridged
	part.Work, part.Library = outcome.Work{}, outcome.Work{}
	for _, in := range p.Instructions {
		work := &part.Work
		if in.Library {
			work = &part.Library
		}
		work.Instructions += in.Count
		work.Cycles += in.Cycles
	}
	return &part
}

// viewsOf returns views that are all in one unit.
func viewsOf(results []*result.Result) []view {
	views := make([]view, len(results))
	for i, r := range results {
		views[i] = newView(r)
	}
	if slices.ContainsFunc(views, func(v view) bool { return v.Basis != views[0].Basis }) {
		for i, r := range results {
			views[i] = viewOfAll(r)
		}
	}
	shared := views[0].unit
	for _, v := range views {
		shared.tenths = shared.tenths || v.tenths
		if v.divisor != shared.divisor { // one was saved without its hidden cases
			shared = unit{divisor: max(v.divisor, shared.divisor), Per: "per case", Basis: "the mean of the cases that each shows", tenths: true}
		}
	}
	for i, v := range views {
		views[i] = v.in(shared)
	}
	return views
}

// in scales a view's lines, functions and causes to another unit.
func (v view) in(other unit) view {
	if v.divisor != other.divisor {
		scale := func(count *uint64) { *count = uint64(v.value(*count)*float64(other.divisor) + 0.5) }
		scaled := *v.Result
		scaled.Lines, scaled.Functions, scaled.Causes = nil, nil, slices.Clone(v.Causes)
		for _, line := range v.Lines {
			line = new(*line)
			scale(&line.Cycles)
			scale(&line.Count)
			scaled.Lines = append(scaled.Lines, line)
		}
		for _, f := range v.Functions {
			f = new(*f)
			scale(&f.Self)
			scaled.Functions = append(scaled.Functions, f)
		}
		for i := range scaled.Causes {
			scale(&scaled.Causes[i].Cycles)
		}
		for _, count := range []*uint64{&scaled.Cycles, &scaled.Instructions, &scaled.Library.Cycles} {
			scale(count)
		}
		v.Result = &scaled
	}
	v.unit = other
	return v
}

// OtherLoops returns the hottest loops that ran, but in none of the view's cases.
func (v view) OtherLoops() []*profile.Loop {
	const most, leastShare = 3, 0.05
	return first(slices.DeleteFunc(slices.Clone(v.whole.Loops), func(loop *profile.Loop) bool {
		isSame := func(l *profile.Line) bool { return l.File == loop.File && l.Line == loop.LastLine }
		return ratio(loop.Cycles, allCycles(v.whole)) < leastShare || loop.Depth > 1 || slices.ContainsFunc(v.Lines, isSame)
	}), most)
}

func describeOtherLoop(loop *profile.Loop) string {
	return fmt.Sprintf("in %s, takes %s cycles an iteration, and %s each time that it runs",
		loop.Function, decimal(ratio(loop.Cycles, loop.Iterations)), decimal(ratio(loop.Cycles, loop.Entries)))
}
