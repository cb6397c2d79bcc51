// Package reports shows results to people: in a terminal, as a web page and as figures.
// It knows only results and profiles. Package perf makes those, and names their types.
package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"perf/internal/result"
	"perf/internal/source"
	"perf/profile"
	"perf/reports/internal/chart"
)

func grouped[N ~int | ~uint64](n N) string { return source.Grouped(n) }

var decimal = chart.Number

func ratio(part, whole uint64) float64 { return float64(part) / float64(max(whole, 1)) }

func percent(part, whole uint64) string {
	return strconv.FormatFloat(100*ratio(part, whole), 'f', 1, 64) + "%"
}

// times writes a ratio with some decimal places, and with more if it would otherwise look like 1.
func times(ratio float64, places int) string {
	for ratio != 1 && places < 4 && fmt.Sprintf("%.*f", places, ratio) == fmt.Sprintf("%.*f", places, 1.0) {
		places++
	}
	return source.Grouped(fmt.Sprintf("%.*f", places, ratio)) + "×"
}

// roughly writes a ratio as it would be said in a lecture.
func roughly(ratio float64) string {
	if ratio >= 100 {
		return times(ratio, 0)
	}
	return times(ratio, 1)
}

func plural[N ~int | ~uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(n) + " " + noun + "s"
}

// tidy puts a line of source on one line of a table.
func tidy(text string) string { return strings.Join(strings.Fields(source.Printable(text)), " ") }

// place names a line briefly: by its number alone, if there is only one file.
func place(r *result.Result, file string, line int) string {
	switch {
	case line == 0:
		return "no source"
	case len(r.Files) == 1 && file == r.Files[0]:
		return strconv.Itoa(line)
	default:
		return fmt.Sprintf("%s:%d", source.Printable(file), line)
	}
}

func loopPlace(r *result.Result, loop *profile.Loop) string {
	first := place(r, loop.File, loop.FirstLine)
	if loop.LastLine == loop.FirstLine {
		return first
	}
	return fmt.Sprintf("%s-%d", first, loop.LastLine)
}

func hottestLines(r *result.Result, most int) []*profile.Line {
	lines := slices.Clone(r.Lines)
	slices.SortStableFunc(lines, func(x, y *profile.Line) int { return cmp.Compare(y.Cycles, x.Cycles) })
	return first(lines, most)
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }

func allCycles(r *result.Result) uint64 { return r.Cycles + r.Library.Cycles }
