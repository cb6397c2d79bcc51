package reports

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/result"
	"perf/reports/internal/chart"
)

// Varied is the value that one run gave to the setting that was varied.
type Varied struct {
	Setting, Value string

	// Curve is what the run shares with the others of its curve: its label, less that value.
	Curve string
}

// rate is a share that a setting governs.
type rate struct {
	setting, title string
	of             func(*result.Result) (part, whole uint64, ok bool)
}

var rates = []rate{
	missRate(outcome.DCache), missRate(outcome.ICache), missRate(outcome.L2),
	{"predictor", "branches mispredicted", func(r *result.Result) (part, whole uint64, ok bool) {
		if r.Predictor == nil {
			return 0, 0, false
		}
		return r.Predictor.Mispredicted, r.Predictor.Branches, true
	}},
}

func missRate(level outcome.Level) rate {
	return rate{level.String(), level.Title() + " miss rate", func(r *result.Result) (part, whole uint64, ok bool) {
		for each, counts := range r.Caches.All() {
			if each == level {
				return counts.Misses, counts.Accesses, true
			}
		}
		return 0, 0, false
	}}
}

// rateOf returns the rate that a setting governs, if any. A penalty changes only cycles.
func rateOf(setting string) (r rate, ok bool) {
	name, key, _ := strings.Cut(setting, ".")
	i := slices.IndexFunc(rates, func(r rate) bool { return r.setting == name })
	if i < 0 || key == "penalty" {
		return r, false
	}
	return rates[i], true
}

func plotCurve(series []Series, options PlotOptions) (*Figure, error) {
	setting := series[0].Varied.Setting
	if setting == "" || slices.ContainsFunc(series, func(s Series) bool { return s.Varied.Setting != setting }) {
		return nil, errors.New("a curve needs sources, and a setting to vary: add one, as in --vary dcache.block=4,8,16,32")
	}
	var steps []string
	for _, s := range series {
		if !slices.Contains(steps, s.Varied.Value) {
			steps = append(steps, s.Varied.Value)
		}
	}
	right, err := ranked(series)
	if err != nil {
		return nil, err
	}
	governed, hasRate := rateOf(setting)
	showsRate := hasRate && !options.Cycles
	f := &Figure{data: [][]any{{"implementation", setting, options.named(costName(series))}}}
	if hasRate {
		f.data[0] = append(f.data[0], governed.title+" (%)", "count", "out of")
	}
	var curves []chart.Curve
	for _, s := range right {
		row, value := []any{s.Varied.Curve, s.Varied.Value, options.scaled(cost(s.Result))}, options.scaled(cost(s.Result))
		if hasRate {
			part, whole, ok := governed.of(s.Result)
			row = append(row, 100*ratio(part, whole), part, whole)
			if showsRate && !ok {
				return nil, fmt.Errorf("%s has no %s: draw its cycles with --y cycles", s.Label, governed.title)
			} else if showsRate {
				value = 100 * ratio(part, whole)
			}
		}
		f.data = append(f.data, row)
		curves = withPoint(curves, s.Varied.Curve, len(steps), slices.Index(steps, s.Varied.Value), value)
	}
	if showsRate {
		f.chart = chart.Curves(steps, curves, setting, governed.title, "%")
	} else {
		f.chart = chart.Curves(steps, curves, setting, options.named(costName(series)), "")
	}
	return f, nil
}

// withPoint gives the curve of a name its value at one step, and starts that curve if need be.
func withPoint(curves []chart.Curve, name string, steps, step int, value float64) []chart.Curve {
	i := slices.IndexFunc(curves, func(c chart.Curve) bool { return c.Name == name })
	if i < 0 {
		i = len(curves)
		curves = append(curves, chart.Curve{Name: name, Values: slices.Repeat([]float64{math.NaN()}, steps)})
	}
	curves[i].Values[step] = value
	return curves
}
