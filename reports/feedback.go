package reports

import (
	"io"

	"perf/internal/result"
)

// Feedback writes the top of a student's page: the grade, and how it came about. [Details] is what follows it.
func Feedback(w io.Writer, setup *result.Setup, s *result.Student) error {
	return render(w, "feedback.html", struct {
		*result.Student
		Setup *result.Setup
	}{s, setup})
}

// Details writes what a report shows of a run, but for its rubric.
func Details(w io.Writer, r *result.Result) error {
	p := newPage(r)
	const mostFailures = 4 // they come before the source here
	shown := first(p.Failing, mostFailures)
	p.Graded, p.Failing, p.NotShown = true, shown, p.NotShown+len(p.Failing)-len(shown)
	return render(w, "details", p)
}
