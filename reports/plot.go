package reports

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/sys/sheet"
	"perf/reports/internal/chart"
)

// PlotOptions choose a figure. All are optional.
type PlotOptions struct {
	Kind                  string
	Title, XLabel, YLabel string
	Instructions          bool    // bars: write beside each the instructions that set it apart
	Reference             *Series // class
	FirstLine, LastLine   int     // pipeline: the lines to draw; by default the hottest loop
	Cycles                bool    // curve: draw cycles, even where the setting governs a rate
	Names                 bool    // class: put names in the data, and on the best and the worst
}

// Figure is a chart and the numbers in it.
type Figure struct {
	// Omissions says which results are not drawn, and why.
	Omissions []string

	chart *chart.Chart
	data  [][]any
}

type plotKind struct {
	name string
	draw func([]Series, PlotOptions) (*Figure, error)
}

var plotKinds = []plotKind{
	{"bars", plotBars}, {"lines", plotLines}, {"spread", plotSpread}, {"growth", plotGrowth}, {"size", plotSize}, {"class", plotClass},
	{"curve", plotCurve}, {"pipeline", plotPipeline},
}

// PlotKinds lists the kinds of figure, the default first.
func PlotKinds() []string {
	var names []string
	for _, kind := range plotKinds {
		names = append(names, kind.name)
	}
	return names
}

// Plot draws one or more labelled results.
func Plot(series []Series, options PlotOptions) (*Figure, error) {
	i := slices.Index(PlotKinds(), cmp.Or(options.Kind, plotKinds[0].name))
	if i < 0 {
		return nil, fmt.Errorf("there is no kind of plot %q; there are %s", options.Kind, strings.Join(PlotKinds(), ", "))
	}
	if err := sameMeasure(series); err != nil {
		return nil, err
	}
	f, err := plotKinds[i].draw(series, options)
	if err != nil {
		return nil, err
	}
	for _, s := range series {
		if why := flaw(s, series); why != "" && options.Kind != "pipeline" { // which ranks nothing
			f.Omissions = append(f.Omissions, fmt.Sprintf("%s is not ranked: %s", s.Label, why))
		}
	}
	c := f.chart
	c.Title, c.XLabel, c.YLabel = tidy(options.Title), cmp.Or(tidy(options.XLabel), c.XLabel), cmp.Or(tidy(options.YLabel), c.YLabel)
	return f, nil
}

// FigureFormat returns the format that a file's name asks for.
func FigureFormat(path string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if !slices.Contains(chart.Formats, format) {
		return "", fmt.Errorf("%q must end in .svg, .png or .pdf", path)
	}
	return format, nil
}

// Write draws the figure in a format.
func (f *Figure) Write(w io.Writer, format string) error { return f.chart.Write(w, format) }

// WriteCSV writes its numbers.
func (f *Figure) WriteCSV(w io.Writer) error { return sheet.Write(w, f.data) }
