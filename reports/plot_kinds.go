package reports

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"maps"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/result"
	"perf/internal/source"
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
	return strings.Join(slices.DeleteFunc(mnemonics(s), func(name string) bool { common[name]--; return common[name] >= 0 }), " "), allSame
}

func viewsOfSeries(series []Series) []view {
	var results []*result.Result
	for _, s := range series {
		results = append(results, s.Result)
	}
	return viewsOf(results)
}

// lineMeasure names what a line's cycles are in a figure.
func lineMeasure(v view, options PlotOptions) string {
	if options.Per != 0 {
		return options.named("cycles")
	}
	return v.Named("cycles")
}

func plotLines(series []Series, options PlotOptions) (*Figure, error) {
	lit, err := highlightOf(options, series)
	if err != nil {
		return nil, err
	}
	most := 12
	if options.Slide {
		most = 8
	}
	f := &Figure{data: [][]any{{"implementation", "file", "line", "source", "count", "cycles"}}}
	views := viewsOfSeries(series)
	var rows []chart.Bar
	for i, s := range series {
		v := views[i]
		for _, line := range hottestLines(v.Result, max(3, most/len(series))) {
			label := fmt.Sprintf("%s:%d", s.Label, line.Line)
			if len(series) == 1 {
				label = "line " + place(s.Result, line.File, line.Line)
			}
			_, code := v.Profile.Split(line)
			cycles := options.scaled(v.value(line.Cycles))
			part := chart.Part{Length: cycles, Series: i, Muted: flaw(s, series) != "" || lit != "" && !lit.hasLine(line)}
			caption := chart.Caption{Label: label, Code: tidy(cmp.Or(code, line.Text)), Value: decimal(cycles)}
			rows = append(rows, chart.Bar{Caption: caption, Parts: []chart.Part{part}})
			f.data = append(f.data, []any{s.Label, line.File, line.Line, tidy(line.Text), v.value(line.Count), cycles})
		}
	}
	if len(rows) == 0 {
		return nil, errNothingRan
	}
	f.chart = chart.Bars(rows, lineMeasure(views[0], options))
	return f, nil
}

var errNothingRan = errors.New("no line ran, so there is nothing to draw")

func plotSpread(series []Series, options PlotOptions) (*Figure, error) {
	series, err := ranked(series)
	if err != nil {
		return nil, err
	}
	f := &Figure{data: [][]any{{"implementation", "case", options.named("cycles, library included")}}}
	var labels []string
	var values [][]float64
	for _, s := range series {
		if len(s.Cases) == 0 {
			return nil, errors.New("a spread needs the cases of a lab: name one with --lab")
		}
		cycles := measuredCycles(s.Result)
		for i := range cycles {
			cycles[i] = options.scaled(cycles[i])
		}
		labels, values = append(labels, s.Label), append(values, cycles)
		for _, c := range result.Measured(s.Cases) {
			f.data = append(f.data, []any{s.Label, c.Name, options.scaled(float64(c.AllCycles()))})
		}
	}
	measure := "cycles per case, library included"
	if options.Per != 0 {
		measure = options.named("cycles, library included")
	}
	f.chart, err = chart.Boxes(labels, values, measure)
	return f, err
}

func plotSize(series []Series, options PlotOptions) (*Figure, error) {
	series, err := ranked(series)
	if err != nil {
		return nil, err
	}
	f := &Figure{data: [][]any{{"implementation", "code bytes", options.named(costName(series))}}}
	var clouds []chart.Cloud
	for _, s := range series {
		clouds = append(clouds, chart.Cloud{Name: s.Label, X: []float64{float64(s.CodeBytes)}, Y: []float64{options.scaled(cost(s.Result))}})
		f.data = append(f.data, []any{s.Label, s.CodeBytes, options.scaled(cost(s.Result))})
	}
	f.chart = chart.Points(clouds, "code size in bytes", options.named(costName(series)))
	return f, nil
}

func plotClass(series []Series, options PlotOptions) (*Figure, error) {
	series, err := ranked(series)
	if err != nil {
		return nil, err
	}
	// In order of cost, a row's place says nothing of whose it is.
	slices.SortStableFunc(series, func(x, y Series) int { return cmp.Compare(cost(x.Result), cost(y.Result)) })
	f := &Figure{data: [][]any{{"submission", options.named(costName(series))}}}
	var values []float64
	var marks []chart.Mark
	if reference := options.Reference; reference != nil {
		marks = append(marks, chart.Mark{Name: "reference", Value: options.scaled(cost(reference.Result))})
	}
	for i, s := range series {
		var name any = i + 1
		if options.Names {
			name = source.Printable(s.Label)
		}
		if options.Names && (i == 0 || i == len(series)-1) {
			marks = append(marks, chart.Mark{Name: s.Label, Value: options.scaled(cost(s.Result))})
		}
		values, f.data = append(values, options.scaled(cost(s.Result))), append(f.data, []any{name, options.scaled(cost(s.Result))})
	}
	f.chart = chart.Histogram(values, marks, options.named(costName(series)), "correct submissions")
	return f, nil
}
