package judge

import (
	"cmp"
	"context"
	"errors"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
)

// Rehearsal is one case as it went, kept so that a debugger can go through it again without the lab's script.
type Rehearsal struct {
	*result.Case

	// Tape has all that the lab typed.
	Tape machine.Tape

	// CutAt is the cycle at which the lab ended a run that would have gone on, or 0.
	CutAt uint64

	// Provided is the memory that the case sets up.
	Provided []guest.Extent

	assembly *run.Assembly
	exam     Exam
	setUp    *lab.Case
}

// Rehearse runs the exam's one case, on a program that was assembled for its lab.
func Rehearse(ctx context.Context, a *run.Assembly, exam Exam) (r *Rehearsal, err error) {
	if exam.Lab, err = Prepare(ctx, exam.Lab); err != nil {
		return nil, err
	}
	c, err := exam.Lab.Find(exam.Case)
	if err != nil {
		return nil, err
	}
	s, err := Open(a, exam, run.Instruments{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	r = &Rehearsal{assembly: a, exam: exam, setUp: c}
	s.tape = &r.Tape
	if s.maxCycles == nil {
		s.allowance = newAllowance(s.lab, []*lab.Case{c})
	}
	if r.Case, err = s.Try(ctx, c); err != nil {
		return nil, err
	}
	if s.run.stop == nil { // it could not even be set up
		return nil, errors.New(r.Message)
	}
	if s.run.filled || s.run.stop.Status == machine.Limit {
		r.CutAt = s.Cycles()
	}
	for _, each := range s.run.setup {
		r.Provided = append(r.Provided, guest.Extent{Address: each.address, Size: uint32(len(each.bytes))})
	}
	shown, err := s.lab.Show(c)
	r.Shown = cmp.Or(r.Shown, shown)
	return r, err
}

// Boot makes a machine that stands at the start of the case. The caller connects its console, and closes it.
func (r *Rehearsal) Boot() (*run.Machine, error) {
	m, err := r.assembly.Boot(run.Instruments{})
	if err != nil {
		return nil, err
	}
	s, err := bind(m, r.exam, nil)
	if err == nil {
		s.run = caseRun{subroutine: s.lab.Subroutine(r.setUp)}
		err = s.setUp(r.setUp)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	for i := range s.stubs {
		unrecorded := *s.stubs[i].Stub // or its calls would pile up with each replay
		unrecorded.Record = false
		s.stubs[i].Stub = &unrecorded
	}
	m.Console.Type([]byte(r.setUp.Input))
	return m, nil
}
