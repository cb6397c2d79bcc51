package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Diff shows the first lines on which a text differs from the expected one, passing over what the rule ignores.
// Where there is no one right text, it shows how this one ends.
func (m *Miss) Diff(text string) string {
	const context, mostCompared, mostShown = 2, 400, 30
	if m.Expected == nil {
		return ending(text)
	}
	got, want := m.Leniency.lines(text), m.Leniency.lines(*m.Expected)
	from := max(0, firstDifference(keys(got), keys(want))-context)
	got = got[from:min(len(got), from+mostCompared)]
	want = want[from:min(len(want), from+mostCompared)]

	var rows []string
	show := func(sign string, lines []line) {
		for _, line := range lines {
			rows = append(rows, fmt.Sprintf("%s %.160s", sign, line.text))
		}
	}
	shown := 0
	for _, change := range lcs.DiffLines(keys(want), keys(got)) {
		same := got[shown:change.ReplStart]
		if len(same) > 2*context+1 {
			show(" ", same[:context])
			rows = append(rows, "  …")
			same = same[len(same)-context:]
		}
		show(" ", same)
		show("-", want[change.Start:change.End])
		show("+", got[change.ReplStart:change.ReplEnd])
		shown = change.ReplEnd
	}
	if len(rows) == 0 {
		return "" // only line ends differ, which the message shows
	}
	show(" ", got[shown:min(len(got), shown+context)])
	if len(rows) > mostShown {
		rows = append(slices.Clip(rows[:mostShown]), "  …")
	}
	return "- expected, + actual\n" + strings.Join(rows, "\n")
}

func ending(text string) string {
	const mostShown = 8
	lines := Leniency{Spacing: true}.lines(text)
	if len(lines) == 0 {
		return "It is empty."
	}
	rows := []string{"It ends with:"}
	for _, line := range lines[max(0, len(lines)-mostShown):] {
		rows = append(rows, fmt.Sprintf("  %.160s", line.text))
	}
	return strings.Join(rows, "\n")
}
