package main

import (
	"context"
	"fmt"
	"path/filepath"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/tool/grade"
	"perf/internal/tool/grade/lecture"
	"perf/internal/tool/job"
	"perf/profile"
	"perf/reports"
)

// seriesOfClass stands for a grades.json: every correct submission as it was recorded, or else the picks, run again.
func (f *seriesFlags) seriesOfClass(ctx context.Context, base job.Job, file string, book *grade.Book) (series []reports.Series, err error) {
	if f.wholeClass {
		right, err := lecture.Correct(&book.Class)
		for _, s := range right {
			series = append(series, reports.Series{Label: s.ID, Result: &result.Result{
				Status: machine.OK, ISA: book.Setup.ISA, Lab: &book.Setup.Lab, Metric: s.Submission.Metric, CodeBytes: s.Submission.CodeBytes,
				Details: result.Details{Profile: &profile.Profile{}},
			}})
		}
		return series, err
	}
	if base.Lab == nil {
		if base.Lab, err = lab.Open(book.Setup.Lab.Name); err != nil {
			return nil, fmt.Errorf("%s was graded with the lab %s: name its folder with --lab", file, book.Setup.Lab.Name)
		}
	}
	for _, pick := range f.picks {
		if base.Sources, err = lecture.Pick(&book.Class, filepath.Dir(file), pick, base.Lab); err != nil {
			return nil, err
		}
		r, err := base.Run(ctx, run.Instruments{})
		if err != nil {
			return nil, err
		}
		series = append(series, reports.Series{Result: r, Label: pick})
	}
	return series, nil
}
