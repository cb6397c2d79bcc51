package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"perf/profile"
	"perf/reports/internal/chart"
)

// version is one program's column in a figure of code.
type version struct {
	lines []codeLine

	// These stand for what is not drawn, so that a column still adds up to the program's cost.
	above, below folded
	library      float64
}

// codeLine is a line that ran, or a blank that keeps the versions level.
type codeLine struct {
	chart.CodeLine
	ran *profile.Line
}

// folded is some lines that are drawn as one.
type folded struct {
	lines int
	cost  float64
}

func (f *folded) add(lines ...codeLine) {
	for _, line := range lines {
		if line.ran != nil {
			f.lines++
			f.cost += line.Cost
		}
	}
}

func (f folded) line() chart.CodeLine {
	if f.lines == 0 {
		return chart.CodeLine{}
	}
	return chart.CodeLine{Text: "… " + plural(f.lines, "other line"), Cost: f.cost, Remark: true}
}

func plotCode(series []Series, options PlotOptions) (*Figure, error) {
	const mostVersions, mostAsked = 4, 60
	series, err := ranked(series)
	if err != nil {
		return nil, err
	}
	if len(series) > mostVersions {
		return nil, fmt.Errorf("there is room for the code of %d versions side by side, and here are %d", mostVersions, len(series))
	}
	lit, err := highlightOf(options, series)
	if err != nil {
		return nil, err
	}
	views := viewsOfSeries(series)
	versions := make([]*version, len(series))
	for i, v := range views {
		if versions[i], err = newVersion(v, options); err != nil {
			return nil, fmt.Errorf("%s: %w", series[i].Label, err)
		}
	}
	level := alignVersions(versions)
	if lit != "" {
		markHighlighted(versions, lit)
	}
	rows := 14
	if options.FirstLine > 0 {
		rows = mostAsked
	} else if options.Slide {
		rows = 7
	}
	if level {
		keepHottest(versions, rows)
	} else {
		for i := range versions {
			keepHottest(versions[i:i+1], rows)
		}
	}
	measure := lineMeasure(views[0], options)
	f := &Figure{data: [][]any{{"implementation", "line", "source", "marked", measure}}}
	f.chart = chart.Listings(listingsOf(f, series, versions), measure)
	return f, nil
}

// newVersion has the lines that ran in the file that cost most, within those that were asked for.
func newVersion(v view, options PlotOptions) (*version, error) {
	if len(v.Lines) == 0 {
		return nil, errNothingRan
	}
	made := &version{library: options.scaled(v.value(v.Library.Cycles))}
	file := hottestLines(v.Result, 1)[0].File
	for _, ran := range v.Lines {
		label, text := v.Profile.Split(ran)
		text = tidy(cmp.Or(text, ran.Text, fmt.Sprint("line ", ran.Line)))
		line := codeLine{chart.CodeLine{Label: label, Text: text, Cost: options.scaled(v.value(ran.Cycles))}, ran}
		switch {
		case ran.File != file || options.LastLine > 0 && ran.Line > options.LastLine:
			made.below.add(line)
		case ran.Line < options.FirstLine:
			made.above.add(line)
		default:
			made.lines = append(made.lines, line)
		}
	}
	if made.lines == nil {
		return nil, fmt.Errorf("no instruction on lines %d to %d ran", options.FirstLine, options.LastLine)
	}
	if options.FirstLine == 0 {
		made.trim()
	}
	return made, nil
}

// trim folds the lines at either end that cost next to nothing, such as those that set a loop up.
func (v *version) trim() {
	least := v.total() / 2000
	for len(v.lines) > 1 && v.lines[0].Cost < least {
		v.above.add(v.lines[0])
		v.lines = v.lines[1:]
	}
	for last := len(v.lines) - 1; last > 0 && v.lines[last].Cost < least; last-- {
		v.below.add(v.lines[last])
		v.lines = v.lines[:last]
	}
}

// matches returns, for each line of one version that a diff finds in another, its index there.
func (v *version) matches(other *version) map[int]int {
	texts := func(v *version) (all []string) {
		for _, line := range v.lines {
			all = append(all, strings.ToLower(strings.ReplaceAll(line.Text, " ", "")))
		}
		return all
	}
	found := map[int]int{}
	i, j := 0, 0
	end := lcs.Diff{Start: len(v.lines)}
	for _, edit := range append(lcs.DiffLines(texts(v), texts(other)), end) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			found[i] = j
		}
		i, j = edit.End, edit.ReplEnd
	}
	return found
}

// alignVersions marks the lines that are not in every version, and puts the others level.
// Versions that share less than a quarter of the longest are left as they are: all would be marked, and far apart.
func alignVersions(versions []*version) (level bool) {
	var matches []map[int]int
	longest := 0
	for _, v := range versions {
		matches = append(matches, versions[0].matches(v))
		longest = max(longest, len(v.lines))
	}
	var shared []int
	for i := range versions[0].lines {
		if !slices.ContainsFunc(matches, func(m map[int]int) bool { _, found := m[i]; return !found }) {
			shared = append(shared, i)
		}
	}
	if 4*len(shared) < longest {
		return false
	}
	columns, done := make([][]codeLine, len(versions)), make([]int, len(versions))
	for _, anchor := range append(shared, -1) { // -1 stands for the end
		height := 0
		for i, v := range versions {
			next, found := matches[i][anchor]
			if !found {
				next = len(v.lines)
			}
			for _, line := range v.lines[done[i]:next] {
				line.Marked = true
				columns[i] = append(columns[i], line)
			}
			done[i] = next + 1
			height = max(height, len(columns[i]))
		}
		for i, v := range versions {
			columns[i] = append(columns[i], make([]codeLine, height-len(columns[i]))...)
			if anchor >= 0 {
				columns[i] = append(columns[i], v.lines[done[i]-1])
			}
		}
	}
	for i, v := range versions {
		v.lines = columns[i]
	}
	return true
}

func markHighlighted(versions []*version, lit highlight) {
	for _, v := range versions {
		for i, line := range v.lines {
			v.lines[i].Marked = line.ran != nil && lit.hasLine(line.ran)
		}
	}
}

// keepHottest keeps the same stretch of some versions of one length: that which costs most, with marked lines counting for more.
func keepHottest(versions []*version, rows int) {
	const markedWeight = 8
	height := len(versions[0].lines)
	if height <= rows+2 { // folding would take as much room
		return
	}
	best, bestWeight := 0, -1.0
	for start := range height - rows + 1 {
		weight := 0.0
		for _, v := range versions {
			for _, line := range v.lines[start : start+rows] {
				weight += line.Cost
				if line.Marked {
					weight += markedWeight * line.Cost
				}
			}
		}
		if weight > bestWeight*(1+1e-9) { // of stretches that are alike but for rounding, the first
			best, bestWeight = start, weight
		}
	}
	for _, v := range versions {
		v.above.add(v.lines[:best]...)
		v.below.add(v.lines[best+rows:]...)
		v.lines = v.lines[best : best+rows]
	}
}

func (v *version) total() float64 {
	total := v.above.cost + v.below.cost + v.library
	for _, line := range v.lines {
		total += line.Cost
	}
	return total
}

// matters reports whether a cost is enough of the total to be worth a row.
func (v *version) matters(cost float64) bool { return cost > v.total()/400 }

// listingsOf also puts their numbers in the figure.
func listingsOf(f *Figure, series []Series, versions []*version) (listings []chart.Listing) {
	best := slices.MinFunc(versions, func(x, y *version) int { return cmp.Compare(x.total(), y.total()) }).total()
	foldsAbove := slices.ContainsFunc(versions, func(v *version) bool { return v.matters(v.above.cost) })
	for i, v := range versions {
		listing := chart.Listing{Caption: chart.Caption{Label: series[i].Label, Value: decimal(v.total())}}
		if v.total() > best*(1+1e-9) && best > 0 {
			listing.Ratio = roughly(v.total() / best)
		}
		add := func(line chart.CodeLine, number any) {
			listing.Lines = append(listing.Lines, line)
			if line.Text != "" {
				f.data = append(f.data, []any{series[i].Label, number, line.Text, fmt.Sprint(line.Marked), line.Cost})
			}
		}
		if foldsAbove {
			add(v.above.line(), "")
		}
		for _, line := range v.lines {
			add(line.CodeLine, cmp.Or(line.ran, &profile.Line{}).Line)
		}
		if v.matters(v.below.cost) {
			add(v.below.line(), "")
		}
		if v.matters(v.library) {
			add(chart.CodeLine{Text: "the library", Cost: v.library, Remark: true}, "")
		}
		listings = append(listings, listing)
	}
	return listings
}
