package reports

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"perf/internal/result"
	"perf/internal/source"
	"perf/reports/internal/chart"
)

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
			if lit != "" {
				part.Color = highlightColor
			}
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
