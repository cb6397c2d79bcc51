package grade

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/tool/grade/marks"
	"perf/internal/tool/grade/output"
)

// typedSheet is one of the results' own marks sheets, which someone has changed since it was written.
type typedSheet struct {
	output.Sheet
	rows []marks.Row
}

// readOwnSheets reads them as of the earlier run, whose files their writer was looking at.
func (j *job) readOwnSheets() (typed []typedSheet, err error) {
	sheets, err := j.folder.Sheets()
	var written bytes.Buffer
	if err = errors.Join(err, marks.Write(&written, j.earlier.Students, j.earlier.Marks)); err != nil {
		return nil, err
	}
	students := j.earlier.Students
	if !j.Rerun { // someone has removed grades.json
		students = j.Students
	}
	reader := marks.NewReader(students, j.rubric, j.earlier.Marks, j.earlier.Moves)
	for _, sheet := range sheets {
		if bytes.Equal(sheet.Contents, written.Bytes()) {
			continue
		}
		rows, err := reader.Parse(sheet.Path, sheet.Contents)
		if err != nil {
			return nil, err
		}
		typed = append(typed, typedSheet{sheet, rows})
	}
	return typed, nil
}

// mergeMarks comes after the grading, so that it takes in what was typed meanwhile.
func (j *job) mergeMarks() error {
	typed, err := j.readOwnSheets()
	if err != nil {
		return err
	}
	j.Marks = j.earlier.Marks
	found := j.findMoves()
	var rows []marks.Row
	for _, sheet := range typed { // oldest first: a later save replaces an earlier one, and is no rival to it
		if err := errors.Join(j.merge(rows), j.folder.KeepSheet(sheet.Contents)); err != nil {
			return err
		}
		rows = sheet.rows
	}
	if len(found) > 0 { // those rows are under the old ids, and the others are read under the new
		if err := j.merge(rows); err != nil {
			return err
		}
		rows = nil
		j.Marks.Follow(found)
	}
	given, err := j.readGivenSheets()
	if err != nil {
		return err
	}
	err = j.merge(append(rows, given...))
	j.listTheMarked()
	return err
}

func (j *job) merge(rows []marks.Row) error {
	notes, err := j.Marks.Merge(rows)
	j.Notes = append(j.Notes, notes...)
	return err
}

func (j *job) readGivenSheets() (rows []marks.Row, err error) {
	reader := marks.NewReader(slices.Concat(j.earlier.Students, j.Students), j.rubric, j.Marks, j.Moves)
	ownFile, _ := os.Stat(filepath.Join(j.Out, output.MarksSheet)) // there may be none
	for _, path := range j.Sheets {
		if file, err := os.Stat(path); err == nil && os.SameFile(file, ownFile) {
			continue
		}
		more, failure := reader.Read(path)
		rows = append(rows, more...)
		err = errors.Join(err, failure)
	}
	return rows, err
}

// listTheMarked keeps a student who has marks from dropping out with their file.
func (j *job) listTheMarked() {
	for _, was := range j.earlier.Students {
		i, listed := slices.BinarySearchFunc(j.Students, was.ID, func(s *result.Student, id string) int { return strings.Compare(s.ID, id) })
		if !listed && len(j.Marks.Of(was.ID)) > 0 {
			j.Students = slices.Insert(j.Students, i, &result.Student{ID: was.ID, Name: was.Name})
		}
	}
}

// findMoves finds the files that were listed under a misread id, adds them to the book's, and returns them.
// That id is part of the file's name in the download, which keeps a mark from following a classmate's copy.
func (j *job) findMoves() (found []marks.Move) {
	now, earlier := register{}, register{}
	for _, s := range j.Students {
		now[s.ID] = s
	}
	for _, was := range j.earlier.Students {
		earlier[was.ID] = was
	}
	sameFile := func(was, s *result.Student) bool {
		return was != nil && s != nil && was.Submission != nil && s.Submission != nil && was.Submission.SHA256 == s.Submission.SHA256
	}
	newcomers := slices.DeleteFunc(slices.Clone(j.Students), func(s *result.Student) bool {
		return j.downloads.Students[s.ID] == nil || s.Submission == nil || sameFile(earlier[s.ID], s)
	})
	for _, was := range j.earlier.Students {
		if was.Submission == nil || sameFile(was, now[was.ID]) {
			continue
		}
		for _, s := range newcomers {
			if s.ID != was.ID && j.downloads.Students[s.ID].Mentions(was.ID) && (sameFile(was, s) || j.folder.SameSources(was, s)) {
				found = append(found, marks.NewMove(was, s))
				j.note("What was listed as %s is the work of %s, and any marks for it have followed.", was.ID, s.ID)
			}
		}
	}
	j.Moves = slices.DeleteFunc(slices.Concat(j.earlier.Moves, found), func(m marks.Move) bool { return now[m.From] != nil && m.Undone(now[m.From]) })
	return found
}
