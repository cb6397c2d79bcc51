package reports

import (
	"cmp"
	"errors"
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
	FirstLine, LastLine   int     // code, pipeline: the lines to draw; by default the hottest
	Cycles                bool    // curve: draw cycles, even where the setting governs a rate
	Names                 bool    // class: put names in the data, and on the best and the worst

	Highlight string  // bars, code, lines: the kind of instruction or cause of stall to colour, while the rest is grey
	Per       float64 // divide every cost by this many
	Unit      string  // of these, such as "pixel"
	Log       bool    // a logarithmic axis of cost
	Slide     bool    // 16:9, with type as large as fits
	Dark      bool
}

// scaled divides a cost as the options ask.
func (o PlotOptions) scaled(cost float64) float64 { return cost / cmp.Or(o.Per, 1) }

// named turns "mean cycles, library included" into "mean cycles per pixel, library included".
func (o PlotOptions) named(measure string) string {
	if o.Per == 0 {
		return measure
	}
	what, rest, more := strings.Cut(measure, ",")
	what += " per " + cmp.Or(tidy(o.Unit), "item")
	if more {
		return what + "," + rest
	}
	return what
}

// Figure is a chart and the numbers in it.
type Figure struct {
	// Omissions says which results are not drawn, and why, and if a slide's type had to be small.
	Omissions []string

	chart *chart.Chart
	data  [][]any
}

type plotKind struct {
	name string
	draw func([]Series, PlotOptions) (*Figure, error)

	logs, highlights, divides bool // whether it takes Log, Highlight and Per
}

var plotKinds = []plotKind{
	{name: "bars", draw: plotBars, logs: true, highlights: true, divides: true},
	{name: "code", draw: plotCode, highlights: true, divides: true},
	{name: "lines", draw: plotLines, logs: true, highlights: true, divides: true},
	{name: "spread", draw: plotSpread, logs: true, divides: true},
	{name: "growth", draw: plotGrowth, logs: true, divides: true},
	{name: "size", draw: plotSize, logs: true, divides: true},
	{name: "class", draw: plotClass, divides: true},
	{name: "curve", draw: plotCurve, logs: true, divides: true},
	{name: "pipeline", draw: plotPipeline},
}

func (k plotKind) check(o PlotOptions) error {
	switch {
	case o.Log && !k.logs:
		return fmt.Errorf("a figure of the kind %s has no axis for --log", k.name)
	case o.Highlight != "" && !k.highlights:
		return fmt.Errorf("--highlight is for the kinds bars, code and lines, not %s", k.name)
	case o.Highlight != "" && o.Log && k.name == "bars":
		return errors.New("under --log a bar is not divided, so it has no part for --highlight")
	case o.Per != 0 && !k.divides:
		return fmt.Errorf("a figure of the kind %s has no cost for --per to divide", k.name)
	case o.Per != 0 && !(o.Per >= 1e-6 && o.Per <= 1e15):
		return fmt.Errorf("--per takes a positive number, as in --per 400 --unit pixel, not %v", o.Per)
	default:
		return nil
	}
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
	if err := cmp.Or(plotKinds[i].check(options), sameMeasure(series)); err != nil {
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
	c.Look = chart.Look{Slide: options.Slide, Dark: options.Dark, Log: options.Log}
	const leastType = 18 // in points: what is commonly asked of a slide for a lecture hall
	if options.Slide && c.SlideType() < leastType {
		f.Omissions = append(f.Omissions, fmt.Sprintf(
			"To fit on a slide the type is %.0f points, and the back row needs %d: draw fewer programs or lines.", c.SlideType(), leastType))
	}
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
