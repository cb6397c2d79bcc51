package grade

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/tool/grade/marks"
	"perf/internal/tool/grade/output"
)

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
