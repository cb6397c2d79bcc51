package grade

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/tool/grade/gradebook"
	"perf/internal/tool/grade/marks"
	"perf/internal/tool/grade/output"
	"perf/internal/tool/grade/people"
	"perf/internal/tool/grade/score"
)

func (j *job) openGradebook() (*gradebook.Book, error) {
	if j.Gradebook == "" {
		return nil, nil
	}
	var claims []people.Claim
	for _, s := range j.Students {
		if found := j.downloads.Students[s.ID]; found != nil {
			claims = append(claims, found.Claim())
		} else {
			claims = append(claims, gradebook.ClaimOf(s))
		}
	}
	return gradebook.Open(j.Gradebook, j.Column, j.Setup.Lab, claims)
}

// teamOf is "" for someone who worked alone.
func teamOf(s *result.Student) string {
	if s.Submission == nil || s.Submission.From == nil {
		return ""
	}
	return s.Submission.From.Team
}

func (j *job) settle(book *gradebook.Book) {
	if !j.partial() {
		j.Baselines = score.Freeze(j.Students)
	}
	j.Baselines.Rank(j.Lab, j.Students)
	handedIn := map[string]bool{}
	teams := map[string][]*result.Student{}
	for _, s := range j.Students {
		if team := teamOf(s); team != "" {
			teams[team] = append(teams[team], s)
		}
	}
	for _, s := range j.Students {
		score.Settle(s, j.rubric, j.course, j.Marks.ForMember(s, teams[teamOf(s)], j.rubric))
		if s.Page, handedIn[s.ID] = "", s.Submission != nil && len(s.Submission.Sources) > 0; s.Submission != nil || s.Score != nil {
			s.Page = output.Stem(s.ID)
		}
	}
	j.checkOwners(book)
	score.FlagCommonFailures(j.Students, j.caseNames)
	for _, was := range j.earlier.Students {
		if !handedIn[was.ID] {
			j.obsolete = append(j.obsolete, output.FilesOf(was)...)
		}
	}
	if j.Rerun {
		j.Changes = score.Changes(&j.earlier.Class, &j.Class)
	}
	if table := j.Lab.CycleTable; table != nil && !j.partial() && len(table.Unmatched()) > 0 {
		j.note("No program ran these instructions of the cycle table; are they spelt as \"perf asm\" lists them? %s", result.Few(table.Unmatched()))
	}
}

func (j *job) write(book *gradebook.Book) error {
	obsolete, err := j.folder.WriteClass(&j.Class, j.rubric, j.Changes)
	j.obsolete = append(j.obsolete, obsolete...)
	if book != nil {
		name := "gradebook" + filepath.Ext(j.Gradebook)
		err = errors.Join(err, j.folder.Write(name, func(w io.Writer) error { return j.fillGradebook(w, book, name) }))
	} else if old, _ := filepath.Glob(filepath.Join(j.Out, "gradebook.*")); len(old) > 0 && len(j.Changes) > 0 {
		j.note("%s is now out of date: give --gradebook again.", old[0])
	}
	return errors.Join(err,
		j.folder.Write(output.MarksSheet, func(w io.Writer) error { return marks.Write(w, j.Students, j.Marks) }),
		j.folder.Write(output.Grades, j.Book.write))
}

func (j *job) fillGradebook(w io.Writer, book *gradebook.Book, name string) error {
	filled, notes, err := book.Fill(w, j.Students, j.Export)
	if !j.Export.Unmarked && slices.ContainsFunc(j.Students, func(s *result.Student) bool { return s.Standing == result.Unmarked }) {
		notes = append(notes, "to post scores that still lack a person's marks, add --so-far")
	}
	j.note("%s", strings.Join(append([]string{fmt.Sprintf("%s: %d filled in under %q", filepath.Join(j.Out, name), filled, book.Title())}, notes...), "\n  "))
	return err
}
