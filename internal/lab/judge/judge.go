// Package judge runs a lab's cases on a program, and has the rubric score them.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/lab/rubric"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/sys/limits"
)

// Exam is a lab, and which of its cases to run. Only the whole of it is scored.
type Exam struct {
	Lab    *lab.Lab
	Case   string      // run just this one, given by name or as a literal input
	Only   []*lab.Case // run these instead of the lab's own
	Reveal bool        // treat hidden cases as any others
}

func (e Exam) reveals() bool { return e.Reveal || e.Case != "" }

func (e Exam) cases() ([]*lab.Case, error) {
	switch {
	case e.Only != nil:
		return e.Only, nil
	case e.Case != "":
		c, err := e.Lab.Find(e.Case)
		return []*lab.Case{c}, err
	default:
		return e.Lab.Cases()
	}
}

// under returns a program with the lab's library, and with the lab's choices wherever the user made none.
func under(l *lab.Lab, p run.Program) (run.Program, error) {
	if p.ISA != "" && p.ISA != l.ISA {
		return p, fmt.Errorf("the lab %s is for %s, not %s", l.Name, l.ISA, p.ISA)
	}
	settings := maps.Clone(l.Settings)
	maps.Copy(settings, p.Options.Settings)
	p.ISA = l.ISA
	p.Library = l.Library
	p.Kit = l.Kit
	if p.MaxCycles == nil {
		p.MaxInstructions = min(int(scaleOf(l.MaxCycles))*limits.LabInstructions, limits.ProgramInstructions)
	}
	p.CycleTable = cmp.Or(p.CycleTable, l.CycleTable)
	p.Options.Dialect = cmp.Or(p.Options.Dialect, l.Dialect)
	p.Options.Model = cmp.Or(p.Options.Model, l.Model)
	p.Options.UsualABI = l.ABI
	p.Options.Settings = settings
	return p, nil
}

// Assemble links a program with a lab's library.
func Assemble(p run.Program, l *lab.Lab) (*run.Assembly, error) {
	p, err := under(l, p)
	if err != nil {
		return nil, err
	}
	return run.Assemble(p)
}

// Open boots a program that was assembled for a lab. The lab must have been through [Prepare]. Close the session after use.
func Open(a *run.Assembly, exam Exam, instruments run.Instruments) (*Session, error) {
	instruments.CheckGraded = exam.Lab.Check
	instruments.Stack = exam.Lab.Measures(lab.StackBytes)
	m, err := a.Boot(instruments)
	if err != nil {
		return nil, err
	}
	s, err := bind(m, exam, a.Asked.MaxCycles)
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return s, nil
}

// Run fills in the result of a program that was assembled for the exam's lab.
// Whatever is wrong with the program is in that result; an error is the lab's fault or ours.
func Run(ctx context.Context, a *run.Assembly, exam Exam, instruments run.Instruments) error {
	r, l := a.Result, exam.Lab
	r.Lab = &result.Lab{Name: l.Name, Title: l.Title, Version: l.Version, Reference: l.Reference}
	if err := l.CheckCompiler(r.Compiler); err != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("The cycles may differ when it is graded: %v.", err))
	}
	var evidence *rubric.Evidence
	if a.Program != nil {
		var err error
		if exam.Lab, err = Prepare(ctx, l); err != nil {
			return err
		}
		if evidence, err = runCases(ctx, a, exam, instruments); err != nil {
			return err
		}
		tryOtherConventions(ctx, a, exam)
	}
	return conclude(a, exam, evidence)
}

// Unreadable is the result of a submission that has nothing to assemble. The reason is its error.
func Unreadable(l *lab.Lab, reason string) (*result.Result, error) {
	p, err := under(l, run.Program{})
	if err != nil {
		return nil, err
	}
	a, err := run.Refuse(p, reason)
	if err != nil {
		return nil, err
	}
	return a.Result, Run(context.Background(), a, Exam{Lab: l}, run.Instruments{})
}

func runCases(ctx context.Context, a *run.Assembly, exam Exam, instruments run.Instruments) (_ *rubric.Evidence, err error) {
	cases, err := exam.cases()
	if err != nil {
		return nil, err
	}
	s, err := Open(a, exam, instruments)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	r := a.Result
	r.Cases = make([]*result.Case, 0, len(cases))
	s.measured = newMeasuredPart(s, cases)
	for outcome, err := range s.outcomes(ctx, cases) {
		if err != nil {
			return nil, err
		}
		r.Cases = append(r.Cases, outcome)
	}
	s.Record()
	if err := s.tellSlowFromEndless(ctx, a, cases); err != nil {
		return nil, err
	}
	if instruments.Diagnose && !instruments.Check {
		if err := s.diagnose(ctx, a, cases); err != nil {
			return nil, err
		}
	}
	r.Measured = s.measured.finish(s)
	r.Metric = rubric.Metric(exam.Lab, r.Cases, &s.evidence)
	r.Figures = rubric.Figures(exam.Lab, r.Cases)
	noteFirstFailure(r)
	return &s.evidence, nil
}

func noteFirstFailure(r *result.Result) {
	if failed := r.Failures(); len(failed) > 0 {
		r.Status, r.Error = failed[0].Status, failed[0].Error
	}
}

func codeOf(a *run.Assembly) lab.Code { return lab.Code{Files: a.Asked.Sources, Program: a.Program} }

func conclude(a *run.Assembly, exam Exam, evidence *rubric.Evidence) error {
	r := a.Result
	if exam.Case == "" && exam.Only == nil {
		if err := rubric.Score(exam.Lab, r, codeOf(a), evidence, exam.Reveal); err != nil {
			return err
		}
	}
	if exam.reveals() {
		revealHidden(r)
	} else {
		withholdHidden(r)
	}
	run.Conclude(r)
	return nil
}

// tryOtherConventions keeps the verdict, but says so if it hangs on a convention that the program never declared.
func tryOtherConventions(ctx context.Context, a *run.Assembly, exam Exam) {
	if a.Asked.Options.ABI != "" || a.Result.Status != machine.Failed || a.Program.Compiler != "" {
		return
	}
	firstFailure := Exam{Lab: exam.Lab, Case: a.Result.Failures()[0].Name, Only: exam.Only} // enough to rule most programs out
	for _, abi := range a.Guest.Info().ABIs {
		other := a.Asked
		other.Options.ABI = abi
		if abi != a.Program.ABI && passes(ctx, other, firstFailure) && passes(ctx, other, exam) {
			a.Result.Notes = append(a.Result.Notes, fmt.Sprintf(
				"The program fails under the %s calling convention, which applies here, but passes with --abi %s.", a.Program.ABI, abi))
		}
	}
}

func passes(ctx context.Context, p run.Program, exam Exam) bool {
	a, err := run.Assemble(p)
	return err == nil && Run(ctx, a, exam, run.Instruments{}) == nil && a.Result.Status == machine.OK
}
