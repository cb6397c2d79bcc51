package reports_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"perf/internal/core/outcome"
	"perf/internal/result"
	"perf/reports"
)

func smallClass() *result.Class {
	student := func(id string, score result.Points, cycles float64) *result.Student {
		return &result.Student{
			ID: id, Name: markup, Page: id, Standing: result.Final, Score: &score, Correct: true, Flags: []string{markup},
			Items: []result.Item{{Name: "style", Points: &score, Comment: markup}},
			Submission: &result.Submission{
				Status: outcome.OK, Metric: &result.Metric{Title: "cycles", Value: cycles}, CodeBytes: 10, CodeSHA256: "same", Patch: markup,
				Files: []result.File{{Name: markup, Fate: "graded"}},
			},
		}
	}
	return &result.Class{Students: []*result.Student{student("a", 900, 1200), {ID: "b", Standing: result.Missing}, student("c", 10000, 300), student("d", 2050, 45)}}
}

func TestClassPagesInABrowser(t *testing.T) {
	class := smallClass()
	var up, down, byCost, comment, identical string
	sortBy := func(column int, ids *string) chromedp.Action[chromedp.Void] {
		return evaluate(fmt.Sprintf(`document.querySelectorAll("#students th button")[%d].click();
			[...document.querySelectorAll("#students tbody tr")].map(r => r.cells[0].textContent).join("")`, column), ids)
	}
	browseWithScripts(t, true, func(w io.Writer) error { return reports.ClassPage(w, class) }, sortBy(2, &up), sortBy(2, &down), sortBy(5, &byCost))
	browse(t, func(w io.Writer) error { return reports.Feedback(w, &class.Setup, class.Students[0]) }, shown("blockquote", &comment))
	browse(t, func(w io.Writer) error { return reports.Identical(w, class) }, shown("#identical", &identical))
	if up != "adcb" || down != "cdab" || byCost != "dcab" || comment != markup || !strings.Contains(identical, "a, c, d") {
		t.Errorf("sorted: %s, %s, %s; the comment is %q; identical: %q", up, down, byCost, comment, identical)
	}
}
