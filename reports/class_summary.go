package reports

import (
	"fmt"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/result"
)

// ClassSummary accounts for a class in a few lines, and lists what needs an instructor's eye.
func ClassSummary(to Terminal, class *result.Class) error {
	const mostListed, mostNamed = 15, 3
	t := &text{terminal: to}
	counts := map[string]int{}
	var listed [][]string
	for _, s := range class.Students {
		var kind string
		switch work := s.Submission; {
		case s.Standing == result.Excused:
			kind = "excused"
		case s.Standing == result.ToolError:
			kind = "not graded"
		case work == nil:
			kind = "missing"
		case s.Correct:
			kind = "correct"
		case work.Undecided:
			kind = "undecided"
		case work.Status == outcome.AsmError:
			kind, listed = "not assembled", append(listed, []string{tidy(s.ID), tidy(work.Error.Message)})
		default:
			kind = "wrong"
		}
		counts[kind]++
	}
	for _, flag := range flags(class) {
		if len(flag.Students) > mostNamed {
			listed = append(listed, []string{plural(len(flag.Students), "student"), tidy(flag.Text)})
			continue
		}
		for _, s := range flag.Students {
			listed = append(listed, []string{tidy(s.ID), tidy(flag.Text)})
		}
	}
	var parts []string
	for _, kind := range []string{"correct", "undecided", "wrong", "not assembled", "missing", "excused", "not graded"} {
		if counts[kind] > 0 {
			parts = append(parts, grouped(counts[kind])+" "+kind)
		}
	}
	t.styled(bold, "%s, %s: %s", class.Setup.Lab.Title, plural(len(class.Students), "student"), strings.Join(parts, ", "))
	for _, stray := range class.Strays {
		listed = append(listed, []string{shorten(tidy(stray.Name), 40), stray.Fate})
	}
	if len(listed) > mostListed {
		listed = append(listed[:mostListed], []string{"", fmt.Sprintf("and %s more, on the class page", grouped(len(listed)-mostListed))})
	}
	if len(listed) > 0 {
		t.line("")
		t.table("ll", append([][]string{{"who", "needs a look"}}, listed...))
	}
	return t.flush()
}
