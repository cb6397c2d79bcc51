package grade

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/grade/gradebook"
	"perf/internal/grade/marks"
	"perf/internal/grade/output"
	"perf/internal/grade/score"
	"perf/internal/result"
)

func (j *job) openGradebook() (*gradebook.Book, error) {
	if j.Gradebook == "" {
		return nil, nil
	}
	var ids []string
	for _, s := range j.Students {
		ids = append(ids, s.ID)
	}
	return gradebook.Open(j.Gradebook, j.Column, j.Setup.Lab, ids)
}

// ownSheet is the results' own marks sheet, if someone has changed it since it was written.
type ownSheet struct {
	contents []byte
	rows     []marks.Row
}

// readOwnSheet reads it as of the earlier run, whose files its writer was looking at.
func (j *job) readOwnSheet() (own ownSheet, err error) {
	path := filepath.Join(j.Out, output.MarksSheet)
	contents, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return own, nil
	}
	var written bytes.Buffer
	if err = errors.Join(err, marks.Write(&written, j.earlier.Students, j.earlier.Marks)); err != nil || bytes.Equal(contents, written.Bytes()) {
		return own, err
	}
	students := j.earlier.Students
	if !j.Rerun { // someone has removed grades.json
		students = j.Students
	}
	rows, err := marks.NewReader(students, j.rubric, j.earlier.Marks).Read(path)
	return ownSheet{contents, rows}, err
}

func (j *job) mergeMarks(own ownSheet) error {
	j.Marks = j.earlier.Marks
	rows, reader := own.rows, marks.NewReader(j.Students, j.rubric, j.earlier.Marks)
	ownFile, _ := os.Stat(filepath.Join(j.Out, output.MarksSheet)) // there may be none
	var errs []error
	for _, path := range j.Sheets {
		if file, err := os.Stat(path); err == nil && os.SameFile(file, ownFile) {
			continue
		}
		more, err := reader.Read(path)
		rows, errs = append(rows, more...), append(errs, err)
	}
	if own.contents != nil { // it is about to be rewritten, and may have columns of someone's own
		errs = append(errs, j.folder.WriteBytes(fmt.Sprintf("staff/earlier-sheets/marks-%.4x.csv", sha256.Sum256(own.contents)), own.contents))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	notes, err := j.Marks.Merge(rows)
	j.Notes = append(j.Notes, notes...)
	for _, was := range j.earlier.Students { // one who has just been marked must not drop out with their file
		i, listed := slices.BinarySearchFunc(j.Students, was.ID, func(s *result.Student, id string) int { return strings.Compare(s.ID, id) })
		if !listed && len(j.Marks.Of(was.ID)) > 0 {
			j.Students = slices.Insert(j.Students, i, &result.Student{ID: was.ID, Name: was.Name})
		}
	}
	return err
}

func (j *job) settle() {
	if !j.partial() {
		j.Baselines = score.Freeze(j.Students)
	}
	j.Baselines.Rank(j.Lab, j.Students)
	handedIn := map[string]bool{}
	for _, s := range j.Students {
		score.Settle(s, j.rubric, j.course, j.Marks)
		if s.Page, handedIn[s.ID] = "", s.Submission != nil && len(s.Submission.Sources) > 0; s.Submission != nil || s.Score != nil {
			s.Page = output.Stem(s.ID)
		}
	}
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
