package run

import (
	"fmt"
	"slices"

	"perf/internal/analysis/check"
	"perf/internal/analysis/trace"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/sys/limits"
)

// observers are the checker and the tracer, either of which may be absent.
type observers struct {
	checker *check.Checker
	tracer  *trace.Tracer
}

func (j *job) observe(system *guest.System) observers {
	var o observers
	if j.Check || j.Lab != nil && j.Lab.Check {
		o.checker = check.Attach(system)
	}
	if j.Trace != nil {
		o.tracer = trace.Attach(system, j.guest.Disassemble, j.Trace, j.TraceLines)
	}
	return o
}

// firstFinding is the first bug of the latest run. It can be taken once.
func (o observers) firstFinding() *result.Problem {
	first := o.checker.First
	if o.checker.First = nil; first == nil {
		return nil
	}
	return first.Problem
}

// record ends the trace, and puts the findings so far in the result.
func (o observers) record(r *result.Result) {
	if o.tracer != nil {
		if err := o.tracer.Close(); err != nil {
			r.Notes = append(r.Notes, fmt.Sprintf("The trace could not be written: %v.", err))
		}
	}
	if o.checker == nil {
		return
	}
	r.Findings = slices.Clone(o.checker.Findings)
	if o.checker.CutShort {
		r.Notes = append(r.Notes, fmt.Sprintf("Only the first %d million instructions were checked, which is the limit.", limits.CheckedInstructions/1_000_000))
	} else if len(r.Findings) == 0 {
		r.Notes = append(r.Notes, "The check found nothing.")
	}
}

// conclude fails a run whose only fault is what the checker found, and names the loops that did not end.
func conclude(r *result.Result) {
	if r.Status == machine.OK && len(r.Findings) > 0 {
		r.Status, r.Error = machine.Failed, r.Findings[0].Problem
	}
	r.NameStuckLoops()
}
