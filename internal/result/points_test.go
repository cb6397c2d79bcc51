package result

import "testing"

func TestPointsOf(t *testing.T) {
	for number, want := range map[float64]string{2.345678: "2.35", -0.5: "-0.5", 1e99: "1000000000", -1e99: "-1000000000"} {
		if got := PointsOf(number).String(); got != want {
			t.Errorf("%v gives %s, want %s", number, got, want)
		}
	}
}
