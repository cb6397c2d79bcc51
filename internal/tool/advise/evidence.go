package advise

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
)

// chooseEvidence decides what trials run, given the user's own run. It reports whether there is anything to run.
func (a *advisor) chooseEvidence(ctx context.Context, r *result.Result, advice *result.Advice) (ok bool, err error) {
	// A rewrite must not change how the file is recognised. Once the guest is named no tool is guessed, so that must be named too.
	if r.Lab == nil && r.Status != machine.AsmError {
		if a.job, _, err = a.job.Assemble(); err != nil {
			return false, err
		}
	}
	a.job.ISA, a.job.Options.ABI = r.ISA, r.ABI
	a.original, advice.Telling = r, result.DiscloseRewrites
	if r.Status == machine.AsmError {
		return false, nil
	}
	if r.Lab == nil {
		advice.Evidence = visibleResults(r)
		return r.Status == machine.OK || r.Status == machine.NoInput, nil
	}
	if a.job.Lab == nil {
		if a.job.Lab, err = lab.OpenBuiltin(r.Lab.Name); err != nil {
			return false, err
		}
	}
	if a.job.Lab, err = judge.Prepare(ctx, a.job.Lab); err != nil {
		return false, err
	}
	if failed := len(r.Failures()); failed > 0 {
		if a.job.Only, err = passing(a.job.Lab, r); len(a.job.Only) == 0 {
			return false, err
		}
		if a.original, err = a.job.Run(ctx, run.Instruments{}); err != nil {
			return false, err
		}
		advice.Notes = append(advice.Notes, fmt.Sprintf("The program fails %s of the lab's cases, which were left out. Put that right first.", source.Grouped(failed)))
	}
	advice.Telling, advice.Cases = a.job.Lab.Disclosure(), len(a.original.Cases)
	advice.Evidence = "the same results"
	// Over fewer cases the metric is another number than the lab's, so it goes unnamed.
	if a.original.Metric != nil && r.Metric != nil && a.original.Metric.Value == r.Metric.Value {
		advice.Metric = a.original.Metric.Title
		advice.MetricInCycles = a.original.Metric.InCycles
	}
	return true, nil
}

// visibleResults says what trials can compare when there is no lab.
func visibleResults(r *result.Result) string {
	var parts []string
	if r.OutputSHA256 != "" {
		parts = append(parts, "output")
	}
	if r.Returned != nil {
		parts = append(parts, "result")
	}
	if r.ScreenSHA256 != "" {
		parts = append(parts, "screen")
	}
	if parts == nil {
		return "the same ending, which says little: the program prints, returns and draws nothing"
	}
	return "the same " + strings.Join(parts, " and ") + " on this one input; memory was not compared"
}

func passing(l *lab.Lab, r *result.Result) ([]*lab.Case, error) {
	passed := map[string]bool{}
	for _, c := range r.Cases {
		passed[c.Name] = c.Passed
	}
	cases, err := l.Cases()
	return slices.DeleteFunc(slices.Clone(cases), func(c *lab.Case) bool { return !passed[c.Name] }), err
}

// behavesAlike reports whether a rewritten program does all that is checked as the original does, and loses no points.
func behavesAlike(original, r *result.Result) bool {
	if r.Status != original.Status {
		return false
	}
	if original.Lab != nil {
		return slices.EqualFunc(original.Cases, r.Cases, func(x, y *result.Case) bool { return x.Unsure == y.Unsure && x.Transcript == y.Transcript }) &&
			slices.EqualFunc(original.Rubric, r.Rubric, func(x, y result.Mark) bool { return y.Points >= x.Points })
	}
	sameResult := original.Returned == nil || r.Returned != nil && *r.Returned == *original.Returned
	return sameResult && r.ExitCode == original.ExitCode && r.OutputSHA256 == original.OutputSHA256 && r.ScreenSHA256 == original.ScreenSHA256
}
