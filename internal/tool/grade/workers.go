package grade

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"perf/internal/result"
	"perf/internal/tool/grade/output"
	"perf/internal/tool/grade/submission"
	"perf/reports"
)

// gradeAll runs submissions on every core. Of each it keeps only the record: the page's details go straight to disk.
func (j *job) gradeAll(ctx context.Context, students []*result.Student) error {
	grader := &submission.Grader{
		Lab: j.Lab, Engine: j.Engine, Reveal: j.Reveal, Advice: j.Advice, Replay: j.Replay, Patches: output.Patches{Folder: j.folder, New: j.Patches}.Of,
	}
	if j.Reveal && j.Lab.PrivateSeed != 0 {
		grader.Replay += fmt.Sprint(" --seed ", j.Lab.PrivateSeed)
	}
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(cmp.Or(j.Workers, runtime.GOMAXPROCS(0)))
	var progress sync.Mutex
	for _, s := range students {
		if working.Err() != nil {
			break
		}
		workers.Go(func() error {
			err := j.gradeOne(working, grader, s)
			progress.Lock()
			defer progress.Unlock()
			j.Graded++
			if j.Progress != nil {
				j.Progress(j.Graded, len(students))
			}
			return err
		})
	}
	err := workers.Wait()
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	return err
}

// gradeOne fails only if it is interrupted, or the results cannot be written.
func (j *job) gradeOne(ctx context.Context, grader *submission.Grader, s *result.Student) error {
	attempts := j.downloads.Students[s.ID].Attempts
	times := make([]result.When, len(attempts))
	for i, attempt := range attempts {
		times[i] = attempt.When
	}
	counted := j.course.Choose(s.ID, times)
	graded := grader.Grade(ctx, s.ID, attempts[counted])
	if ctx.Err() != nil {
		return ctx.Err()
	}
	graded.Attempt, graded.Attempts = counted+1, len(attempts)
	if was := s.Submission; was != nil { // a late file, sent some other way, still has its feedback go through the LMS
		graded.Upload = cmp.Or(graded.Upload, was.Upload)
		if was.From != nil && *graded.From == (result.Origin{}) {
			graded.From = was.From
		}
	}
	s.Submission, s.Page = graded.Submission, output.Stem(s.ID)
	var details bytes.Buffer
	if graded.Result != nil {
		graded.Guard(func() error { return reports.Details(&details, graded.Result) })
	}
	if graded.Result == nil {
		details.Reset()
	}
	return j.folder.WriteRun(s, details.Bytes(), graded.Used)
}
