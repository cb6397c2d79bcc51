package reports

import "testing"

// An exact fit leaves a constant of rounding error, whose sign depends on the host.
func TestAnExactFitHasOneFormula(t *testing.T) {
	sizes := []float64{3, 7, 10, 31, 100}
	for slope, want := range map[float64]string{0.1: "≈ 0.1 n + 0", 0.3: "≈ 0.3 n + 0", 1.1: "≈ 1.1 n + 0", 7.7: "≈ 7.7 n + 0", 22.9: "≈ 22.9 n + 0"} {
		var cycles []float64
		for _, n := range sizes {
			cycles = append(cycles, slope*n)
		}
		if got, _ := fitGrowth(sizes, cycles); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
