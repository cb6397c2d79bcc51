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

// From Paul Tol's schemes. A kind keeps its colour in every figure, and this order in every bar.
var classColors = []struct {
	name string
	rgb  uint32
}{
	{ir.Move.String(), 0x88ccee}, {ir.Memory.String(), 0x4477aa}, {ir.Arithmetic.String(), 0x44aa99}, {ir.Logic.String(), 0x117733},
	{ir.Multiply.String(), 0xaa4499}, {ir.Divide.String(), 0xcc3311}, {ir.Collect.String(), 0xee7733}, {ir.Branch.String(), 0xddcc77}, {ir.Subroutine.String(), 0x999933},
	{ir.Float.String(), 0x882255}, {ir.System.String(), 0xffaabb}, {ir.Other.String(), 0x666666}, {libraryClass, 0xbbbbbb},
}

var unranked = chart.Color(0xd9d9d9)

// parts divides a result's cost into work, by kind of instruction, and stalls, where that can be done exactly.
// A stall's shade depends on all the causes in the figure.
func parts(r *result.Result, allCauses []profile.Cause) []chart.Part {
	classes := append(slices.Clone(r.Classes), profile.Class{Name: libraryClass, Cycles: r.Library.Cycles})
	if r.Metric != nil {
		classes = r.Metric.Classes
	}
	var whole uint64
	for _, class := range classes {
		whole += class.Cycles
	}
	if whole == 0 {
		return []chart.Part{{Length: cost(r)}}
	}
	var parts []chart.Part
	add := func(name string, cycles uint64, color color.Color) {
		if cycles > 0 {
			parts = append(parts, chart.Part{Name: name, Length: cost(r) * float64(cycles) / float64(whole), Color: color})
		}
	}
	for _, known := range classColors {
		if i := slices.IndexFunc(classes, func(c profile.Class) bool { return c.Name == known.name }); i >= 0 {
			add(known.name, classes[i].Cycles-classes[i].Stalled, chart.Color(known.rgb))
		}
	}
	for _, known := range stallColors {
		for _, cause := range measuredCauses(r) {
			if cause.Kind == known.kind.String() {
				add(cause.Name, cause.Cycles, causeColor(cause, allCauses))
			}
		}
	}
	return parts
}

func plotBars(series []Series, options PlotOptions) (*Figure, error) {
	f := &Figure{data: [][]any{{"implementation", "status", "kind of instruction", costName(series)}}}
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
		row := chart.Bar{Label: s.Label, Parts: parts(s.Result, allCauses), Value: decimal(cost(s.Result))}
		for _, part := range row.Parts {
			f.data = append(f.data, []any{s.Label, string(s.Status), part.Name, part.Length})
		}
		if options.Instructions {
			row.Note = ownInstructions(s, series)
		}
		// A wrong program gets no bar, which could only be read as a fast one.
		if why := flaw(s, series); why != "" {
			row = chart.Bar{Label: s.Label, Value: why}
		}
		rows = append(rows, row)
	}
	f.chart = chart.Bars(rows, costName(series))
	return f, nil
}

// ownInstructions lists the mnemonics that a program has beyond those common to all of its variant.
func ownInstructions(s Series, series []Series) string {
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
	if allSame {
		return "the same instructions"
	}
	return strings.Join(slices.DeleteFunc(mnemonics(s), func(name string) bool { common[name]--; return common[name] >= 0 }), "  ")
}

func plotLines(series []Series, _ PlotOptions) (*Figure, error) {
	f := &Figure{data: [][]any{{"implementation", "file", "line", "source", "count", "cycles"}}}
	var rows []chart.Bar
	for i, s := range series {
		for _, line := range hottestLines(s.Result, max(3, 12/len(series))) {
			label := fmt.Sprintf("%s:%d", s.Label, line.Line)
			if len(series) == 1 {
				label = "line " + place(s.Result, line.File, line.Line)
			}
			rows = append(rows, chart.Bar{
				Label: label, Value: grouped(line.Cycles), Note: shorten(tidy(line.Text), 44),
				Parts: []chart.Part{{Length: float64(line.Cycles), Color: seriesColor(i, s, series)}},
			})
			f.data = append(f.data, []any{s.Label, line.File, line.Line, tidy(line.Text), line.Count, line.Cycles})
		}
	}
	if len(rows) == 0 {
		return nil, errors.New("no line ran, so there is nothing to draw")
	}
	f.chart = chart.Bars(rows, "cycles")
	if series[0].Lab != nil {
		f.chart.XLabel = "cycles, all cases together"
	}
	return f, nil
}

func seriesColor(i int, s Series, series []Series) color.Color {
	if flaw(s, series) != "" {
		return unranked
	}
	return chart.Color([]uint32{0x0072b2, 0xe69f00}[i%2])
}

func plotSpread(series []Series, _ PlotOptions) (*Figure, error) {
	series, err := ranked(series)
	if err != nil {
		return nil, err
	}
	f := &Figure{data: [][]any{{"implementation", "case", "cycles, library included"}}}
	var labels []string
	var values [][]float64
	for _, s := range series {
		if len(s.Cases) == 0 {
			return nil, errors.New("a spread needs the cases of a lab: name one with --lab")
		}
		labels, values = append(labels, s.Label), append(values, measuredCycles(s.Result))
		for _, c := range result.Measured(s.Cases) {
			f.data = append(f.data, []any{s.Label, c.Name, c.AllCycles()})
		}
	}
	f.chart, err = chart.Boxes(labels, values, "cycles per case, library included")
	return f, err
}

func plotSize(series []Series, _ PlotOptions) (*Figure, error) {
	series, err := ranked(series)
	if err != nil {
		return nil, err
	}
	f := &Figure{data: [][]any{{"implementation", "code bytes", costName(series)}}}
	var clouds []chart.Cloud
	for _, s := range series {
		clouds = append(clouds, chart.Cloud{Name: s.Label, X: []float64{float64(s.CodeBytes)}, Y: []float64{cost(s.Result)}})
		f.data = append(f.data, []any{s.Label, s.CodeBytes, cost(s.Result)})
	}
	f.chart, err = chart.Points(clouds, "code size in bytes", costName(series))
	return f, err
}

func plotClass(series []Series, options PlotOptions) (*Figure, error) {
	series, err := ranked(series)
	if err != nil {
		return nil, err
	}
	// In order of cost, a row's place says nothing of whose it is.
	slices.SortStableFunc(series, func(x, y Series) int { return cmp.Compare(cost(x.Result), cost(y.Result)) })
	f := &Figure{data: [][]any{{"submission", costName(series)}}}
	var values []float64
	var marks []chart.Mark
	if reference := options.Reference; reference != nil {
		marks = append(marks, chart.Mark{Name: "reference", Value: cost(reference.Result)})
	}
	for i, s := range series {
		var name any = i + 1
		if options.Names {
			name = source.Printable(s.Label)
		}
		if options.Names && (i == 0 || i == len(series)-1) {
			marks = append(marks, chart.Mark{Name: s.Label, Value: cost(s.Result)})
		}
		values, f.data = append(values, cost(s.Result)), append(f.data, []any{name, cost(s.Result)})
	}
	f.chart = chart.Histogram(values, marks, costName(series), "correct submissions")
	return f, nil
}
