package reports

import (
	"fmt"
	"io"
	"slices"

	"perf/internal/result"
	"perf/profile"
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
	p := newPage(abridged(r))
	const mostFailures = 4 // they come before the source here
	p.Graded = true
	p.showFailures(mostFailures)
	return render(w, "details", p)
}

// abridged cuts the sources short, so that a file of a million lines costs a class no more than a long one.
func abridged(r *result.Result) *result.Result {
	room := 20_000
	short, files := *r, r.Profile.Files
	short.Profile = new(*r.Profile)
	short.Profile.Files = make([]*profile.File, len(files))
	for i, file := range files {
		kept := *file
		if len(file.Text) > room {
			kept.Text = append(slices.Clip(file.Text[:room]), fmt.Sprintf("… and %s, not shown", plural(len(file.Text)-room, "more line")))
		}
		short.Profile.Files[i], room = &kept, max(0, room-len(file.Text))
	}
	return &short
}
