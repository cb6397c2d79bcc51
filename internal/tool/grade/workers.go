package grade

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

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
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var lock sync.Mutex
	var workers sync.WaitGroup
	queue := make(chan *result.Student)
	for range min(cmp.Or(j.Workers, runtime.GOMAXPROCS(0)), len(students)) {
		workers.Go(func() {
			for s := range queue {
				if err := j.gradeOne(working, grader, s); err != nil {
					stop(err)
				}
				lock.Lock()
				if j.Graded++; j.Progress != nil {
					j.Progress(j.Graded, len(students))
				}
				lock.Unlock()
			}
		})
	}
	for _, s := range students {
		if working.Err() == nil {
			queue <- s
		}
	}
	close(queue)
	if workers.Wait(); ctx.Err() != nil {
		return errInterrupted
	}
	return context.Cause(working)
}

// gradeOne fails only if the results cannot be written.
func (j *job) gradeOne(ctx context.Context, grader *submission.Grader, s *result.Student) error {
	attempts := j.downloads.Students[s.ID].Attempts
	times := make([]result.When, len(attempts))
	for i, attempt := range attempts {
		times[i] = attempt.When
	}
	counted := j.course.Choose(s.ID, times)
	graded := grader.Grade(ctx, s.ID, attempts[counted])
	graded.Attempt, graded.Attempts = counted+1, len(attempts)
	if s.Submission != nil { // a late file, sent some other way, still has its feedback go through Canvas
		graded.Upload = cmp.Or(graded.Upload, s.Submission.Upload)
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
