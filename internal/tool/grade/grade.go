// Package grade grades a class, and grades it again without losing what people have added. docs/reference/grading.md is its manual.
//
// The packages below it each do one part: intake reads downloads, submission grades one attempt, people says whose it is,
// course and marks read what staff decide, score adds it all up, and output and gradebook write it.
package grade

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/tool/grade/course"
	"perf/internal/tool/grade/gradebook"
	"perf/internal/tool/grade/intake"
	"perf/internal/tool/grade/output"
	"perf/internal/tool/grade/score"
)

// Request is what to grade. Lab and Out are required; without Paths, nobody is graded again.
type Request struct {
	Lab   *lab.Lab
	Paths []string
	Out   string

	Seed       *uint64 // nil for the lab's private seed, or else that of the earlier run
	CourseFile string
	Attempt    string
	Only       []string
	Sheets     []string            // of marks
	Patches    map[string][]string // corrected files, by student
	Reveal     bool
	Advice     bool

	Gradebook, Column string
	Export            gradebook.Options

	Replay   string // see submission.Grader
	Engine   string
	Workers  int                   // 0 for one on each core
	Progress func(done, total int) // never called from two goroutines at once

	// Committing, if set, is called when the results are about to be moved into place. An interruption is then too late.
	Committing func()
}

// Outcome is what a run has to tell.
type Outcome struct {
	*Book
	Graded  int  // submissions that were run
	Rerun   bool // there were earlier results
	Changes []score.Change
	Notes   []string
}

// job is a run in progress.
type job struct {
	Request
	Outcome
	earlier   *Book // empty on a first run
	downloads *intake.Class
	course    *course.Course
	folder    *output.Folder
	rubric    []result.Mark
	caseNames []string
	obsolete  []string
}

// Run grades. Whatever is wrong with a submission is in the outcome. After an error, the results are as they were.
func Run(ctx context.Context, request Request) (outcome *Outcome, err error) {
	j := &job{Request: request, Outcome: Outcome{Book: &Book{Class: result.Class{Schema: schema, Students: []*result.Student{}}}}}
	if err := j.checkRequest(); err != nil {
		return nil, err
	}
	if j.folder, err = output.Open(j.Out); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, j.folder.Close()) }()
	if err := j.recall(); err != nil {
		return nil, err
	}
	if err := j.prepare(ctx); err != nil {
		return nil, err
	}
	if j.downloads, err = intake.Read(j.Paths, intake.Options{Expected: slices.Concat(j.Lab.Submit...), Skip: j.Out}); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, j.downloads.Close()) }()
	toGrade, err := j.enrol()
	if err != nil {
		return nil, err
	}
	book, err := j.openGradebook()
	if err != nil {
		return nil, err
	}
	if _, err := j.readOwnSheets(); err != nil { // to hear of a slip before the wait
		return nil, err
	}
	if err := j.gradeAll(ctx, toGrade); err != nil {
		return nil, err
	}
	if err := j.mergeMarks(); err != nil {
		return nil, err
	}
	j.settle(book)
	if err := j.write(book); err != nil {
		return nil, err
	}
	return &j.Outcome, j.commit(ctx)
}

func (j *job) commit(ctx context.Context) error {
	if j.Committing != nil {
		j.Committing()
	}
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	unmerged, err := j.folder.Commit(j.obsolete)
	for _, path := range unmerged {
		j.note("The marks sheet was saved too late for these grades. It is kept as %s, and the next run merges it.", path)
	}
	return err
}

// ErrInterrupted is the error of a run whose context ended.
var ErrInterrupted = errors.New("interrupted: no result was written or changed")

func (j *job) note(format string, args ...any) {
	j.Notes = append(j.Notes, fmt.Sprintf(format, args...))
}

// partial reports whether some students keep their earlier results.
func (j *job) partial() bool { return len(j.Only) > 0 || len(j.Paths) == 0 }

func (j *job) recall() error {
	earlier, err := ReadBook(filepath.Join(j.Out, output.Grades))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		j.earlier = &Book{}
		return nil
	case err != nil:
		return err
	case !isSameAssignment(j.Lab, earlier):
		return fmt.Errorf("%s holds the grades of the lab %s: name another folder with --out", j.Out, earlier.Setup.Lab.Name)
	}
	j.earlier = earlier
	j.Rerun = true
	j.Only = append(slices.Clone(j.Only), slices.Sorted(maps.Keys(j.Patches))...)
	return nil
}

// checkRequest comes before the lock, so that a refusal leaves nothing in a folder that is not ours.
func (j *job) checkRequest() error {
	_, err := os.Stat(filepath.Join(j.Out, output.Grades))
	switch isFirst := errors.Is(err, fs.ErrNotExist); {
	case isFirst && j.partial():
		return fmt.Errorf("%s holds no grades yet: first grade the whole class, by naming its download", j.Out)
	case isFirst && output.Occupied(j.Out) != "":
		return fmt.Errorf("%s is not perf's, and would be overwritten: name another folder with --out", output.Occupied(j.Out))
	case len(j.Paths) == 0 && (len(j.Only)+len(j.Patches) > 0 || j.Reveal || j.Advice || j.Attempt != ""):
		return errors.New("--only, --patch, --attempt, --advice and --reveal grade submissions again: name the download too")
	case j.Attempt != "" && !slices.Contains(course.Attempts, j.Attempt):
		return fmt.Errorf("--attempt is one of %s", strings.Join(course.Attempts, ", "))
	}
	return nil
}
