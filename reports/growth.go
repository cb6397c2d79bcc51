package reports

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"perf/reports/internal/chart"
)

// orders are the ways of growing that a fit chooses among, the slowest first.
var orders = []struct {
	name string
	of   func(n float64) float64
}{
	{"log₂ n", func(n float64) float64 { return math.Log2(max(n, 1)) }},
	{"n", func(n float64) float64 { return n }},
	{"n log₂ n", func(n float64) float64 { return n * math.Log2(max(n, 1)) }},
	{"n²", func(n float64) float64 { return n * n }},
	{"n³", func(n float64) float64 { return n * n * n }},
}

// fitGrowth finds the a + b·f(n) with the least squared error.
func fitGrowth(sizes, cycles []float64) (formula string, curve func(float64) float64) {
	if slices.Min(cycles) == slices.Max(cycles) {
		return "constant", func(float64) float64 { return cycles[0] }
	}
	const noise = 1e-12 // the last bits of a fit vary by host, and must decide nothing
	best := math.Inf(-1)
	for _, order := range orders {
		x := make([]float64, len(sizes))
		for i, n := range sizes {
			x[i] = order.of(n)
		}
		a, b := stat.LinearRegression(x, cycles, nil, false)
		if fit := stat.RSquared(x, cycles, nil, a, b); fit > best+noise && (b > 0 || order.name == "n") {
			best, curve = fit, func(n float64) float64 { return a + b*order.of(n) }
			sign := map[bool]string{true: " − ", false: " + "}[math.Round(a) < 0]
			formula = "≈ " + strconv.FormatFloat(b, 'g', 4, 64) + " " + order.name + sign + decimal(math.Round(math.Abs(a)))
		}
	}
	return formula, curve
}

func plotGrowth(series []Series, options PlotOptions) (*Figure, error) {
	series, err := ranked(series)
	if err != nil {
		return nil, err
	}
	unit := options.named("mean cycles, library included")
	f := &Figure{data: [][]any{{"implementation", "input size", unit, "fit"}}}
	var clouds []chart.Cloud
	for _, s := range series {
		bySize := map[float64][]float64{}
		for _, c := range s.Cases {
			if c.Size != nil {
				bySize[float64(*c.Size)] = append(bySize[float64(*c.Size)], float64(c.AllCycles()))
			}
		}
		if len(bySize) < 3 {
			return nil, errors.New("growth needs a lab whose cases have at least three different values of size")
		}
		cloud := chart.Cloud{X: slices.Sorted(maps.Keys(bySize))}
		for _, size := range cloud.X {
			cloud.Y = append(cloud.Y, options.scaled(stat.Mean(bySize[size], nil)))
		}
		var formula string
		formula, cloud.Curve = fitGrowth(cloud.X, cloud.Y)
		cloud.Name = s.Label + ": " + formula
		for i := range cloud.X {
			f.data = append(f.data, []any{s.Label, cloud.X[i], cloud.Y[i], formula})
		}
		clouds = append(clouds, cloud)
	}
	f.chart = chart.Points(clouds, "input size n", unit)
	return f, nil
}
