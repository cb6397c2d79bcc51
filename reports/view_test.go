package reports

import (
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"

	"perf/reports/internal/chart"
)

func TestTablesWrapAndCutNothing(t *testing.T) {
	const reason = "48,881.2 mean cycles, library included, over 1,000 cases; full marks up to 7,000, none from 57,000"
	out := text{terminal: Terminal{Width: 50}}
	out.table("ll", [][]string{{"efficiency", reason}})
	if got := strings.Join(strings.Fields(out.String()), " "); got != "efficiency "+reason || lipgloss.Width(out.String()) > 50 {
		t.Errorf("got\n%s", out.String())
	}
}

func TestNeighbouringColoursDifferInGrey(t *testing.T) {
	for i := 1; i < len(classColors); i++ {
		x, y := classColors[i-1], classColors[i]
		a, b := chart.Luminance(chart.Color(x.rgb))+0.05, chart.Luminance(chart.Color(y.rgb))+0.05
		if contrast := max(a, b) / min(a, b); contrast < 1.5 {
			t.Errorf("%s and %s have a contrast of %.2f", x.name, y.name, contrast)
		}
	}
}
