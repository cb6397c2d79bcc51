package reports

import (
	"cmp"
	"image/color"
	"maps"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/result"
	"perf/profile"
	"perf/reports/internal/chart"
)

const libraryClass = "library"

// A kind keeps its colour in every figure, and this order in every bar. Pale and dark alternate, for grey print
// and for colour-blind readers. Everyday work is blue, and what is slow is warm.
var classColors = []struct {
	name string
	rgb  uint32
}{
	{ir.Move.String(), 0xa9d2ec}, {ir.Memory.String(), 0x2b6ca3}, {ir.Arithmetic.String(), 0x6cc5b3}, {ir.Logic.String(), 0x5a5fb0},
	{ir.Multiply.String(), 0xf0a830}, {ir.Divide.String(), 0xc43c14}, {ir.Collect.String(), 0xe8935a},
	{ir.Branch.String(), 0xf0e2a0}, {ir.Subroutine.String(), 0x85763a}, {ir.Float.String(), 0xd6a5d6},
	{ir.System.String(), 0x94508c}, {ir.Other.String(), 0x999999}, {libraryClass, 0xc9cdd2},
}

// measuredClasses divides what a result is compared by: the lab's cases, or else the whole run.
func measuredClasses(r *result.Result) []profile.Class {
	if r.Metric != nil {
		return r.Metric.Classes
	}
	return append(slices.Clone(r.Classes), profile.Class{Name: libraryClass, Cycles: r.Library.Cycles})
}

// parts divides a length into a result's work, by kind of instruction, and its stalls, where that can be done exactly.
// A stall's shade depends on all the causes in the figure. What is highlighted comes first, so that it can be compared.
func parts(r *result.Result, length float64, allCauses []profile.Cause, lit highlight) []chart.Part {
	classes := measuredClasses(r)
	var whole uint64
	for _, class := range classes {
		whole += class.Cycles
	}
	if whole == 0 {
		return []chart.Part{{Length: length}}
	}
	var bright, muted []chart.Part
	add := func(name string, cycles uint64, color color.Color, isLit bool) {
		part := chart.Part{Name: name, Length: length * float64(cycles) / float64(whole), Color: color, Muted: lit != "" && !isLit}
		switch {
		case cycles == 0:
		case part.Muted:
			muted = append(muted, part)
		default:
			bright = append(bright, part)
		}
	}
	for _, known := range classColors {
		if i := slices.IndexFunc(classes, func(c profile.Class) bool { return c.Name == known.name }); i >= 0 {
			color := chart.Color(known.rgb)
			if lit != "" { // some kinds' own colours are as pale as the grey
				color = highlightColor
			}
			add(known.name, classes[i].Cycles-classes[i].Stalled, color, string(lit) == known.name)
		}
	}
	for _, known := range stallColors {
		for _, cause := range measuredCauses(r) {
			if cause.Kind == known.kind.String() {
				add(cause.Name, cause.Cycles, causeColor(cause, allCauses), lit.hasCause(cause))
			}
		}
	}
	return append(bright, muted...)
}

var highlightColor = chart.Color(0xc43c14)

// againstBest writes a cost as a multiple of the least: of its own variant, if that has others, or else of all.
func againstBest(s Series, series []Series) string {
	right := slices.DeleteFunc(slices.Clone(series), func(other Series) bool { return flaw(other, series) != "" })
	if peers := slices.DeleteFunc(slices.Clone(right), func(other Series) bool { return other.Variant != s.Variant }); len(peers) > 1 {
		right = peers
	}
	best := cost(slices.MinFunc(right, func(x, y Series) int { return cmp.Compare(cost(x.Result), cost(y.Result)) }).Result)
	if cost(s.Result) == best || best == 0 {
		return ""
	}
	return roughly(cost(s.Result) / best)
}

// captionOf gives a wrong program no figure, which could only be read as a fast one's.
func captionOf(s Series, series []Series, options PlotOptions) chart.Caption {
	if why := flaw(s, series); why != "" {
		return chart.Caption{Label: s.Label, Value: why}
	}
	return chart.Caption{Label: s.Label, Value: decimal(options.scaled(cost(s.Result))), Ratio: againstBest(s, series)}
}

func plotBars(series []Series, options PlotOptions) (*Figure, error) {
	lit, err := highlightOf(options, series)
	if err != nil {
		return nil, err
	}
	measure := options.named(costName(series))
	f := &Figure{data: [][]any{{"implementation", "status", "kind of instruction", measure}}}
	// Those of one variant lie together, since they are the ones to compare.
	firstOf := func(s Series) int {
		return slices.IndexFunc(series, func(other Series) bool { return other.Variant == s.Variant })
	}
	var allCauses []profile.Cause
	for _, s := range series {
		allCauses = append(allCauses, measuredCauses(s.Result)...)
	}
	var rows []chart.Bar
	for _, s := range slices.SortedStableFunc(slices.Values(series), func(x, y Series) int { return firstOf(x) - firstOf(y) }) {
		row := chart.Bar{Caption: captionOf(s, series, options), Parts: parts(s.Result, options.scaled(cost(s.Result)), allCauses, lit)}
		for _, part := range row.Parts {
			f.data = append(f.data, []any{s.Label, string(s.Status), part.Name, part.Length})
		}
		if flaw(s, series) != "" {
			row.Parts = nil
		} else if options.Instructions {
			var same bool
			if row.Code, same = ownInstructions(s, series); same {
				row.Note = "the same instructions"
			}
		}
		rows = append(rows, row)
	}
	f.chart = chart.Bars(rows, measure)
	return f, nil
}

// ownInstructions lists the mnemonics that a program has beyond those common to all of its variant.
func ownInstructions(s Series, series []Series) (own string, allSame bool) {
	mnemonics := func(s Series) (names []string) {
		for _, in := range s.Profile.Instructions {
			if name, _, _ := strings.Cut(in.Text, " "); !in.Library {
				names = append(names, name)
			}
		}
		return names
	}
	count := func(names []string) map[string]int {
		counts := map[string]int{}
		for _, name := range names {
			counts[name]++
		}
		return counts
	}
	common, allSame := count(mnemonics(s)), true
	for _, other := range series {
		if other.Variant != s.Variant || other.ISA != s.ISA {
			continue
		}
		theirs := count(mnemonics(other))
		allSame = allSame && maps.Equal(theirs, count(mnemonics(s)))
		for name := range common {
			common[name] = min(common[name], theirs[name])
		}
	}
	beyond := slices.DeleteFunc(mnemonics(s), func(name string) bool { common[name]--; return common[name] >= 0 })
	return strings.Join(costliestFew(beyond, s.Profile), " "), allSame
}

// costliestFew shortens a list of mnemonics that is too long to read.
func costliestFew(mnemonics []string, p *profile.Profile) []string {
	const longest, few = 5, 3
	if len(mnemonics) <= longest {
		return mnemonics
	}
	cycles := map[string]uint64{}
	for _, in := range p.Instructions {
		if name, _, _ := strings.Cut(in.Text, " "); !in.Library {
			cycles[name] += in.Cycles
		}
	}
	slices.SortFunc(mnemonics, func(x, y string) int { return cmp.Or(cmp.Compare(cycles[y], cycles[x]), cmp.Compare(x, y)) })
	return append(first(slices.Compact(mnemonics), few), "…")
}
