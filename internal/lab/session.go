package lab

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/result"
)

// Session is a lab bound to one booted program.
type Session struct {
	*guest.System

	// MaxCycles, if set, replaces every case's budget.
	MaxCycles *uint64

	// Measure, if set, is called when a case has been set up, and its result when the case has run.
	Measure func() (done func() (stackBytes uint64))

	// Finding, if set, gives the first bug that the checker found in the case that has just run, or nil.
	Finding func() *result.Problem

	// BeforeHidden, if set, is called before each hidden case.
	BeforeHidden func()

	// Disassemble must be set if the rubric looks at the code.
	Disassemble func(code []byte, address uint32) string

	// Teaching says that the program is the reference, whose answers are kept instead of checked.
	Teaching bool

	lab       *Lab
	stubs     []linkedStub
	scrambled []pair[ir.Reg, uint32]
	labels    map[label]uint32
	run       caseRun
	totals    machine.Totals
	work      map[batch]*classWork
	survey    survey
	notes     map[*result.Case]starlark.Value
	shown     int // failures that have been given their pictures
}

// Bind prepares a machine that has not run yet.
func (l *Lab) Bind(system *guest.System) (*Session, error) {
	s := &Session{System: system, lab: l, labels: map[label]uint32{}, notes: map[*result.Case]starlark.Value{}, work: map[batch]*classWork{}}
	if err := s.linkStubs(); err != nil {
		return nil, s.lab.blame(err)
	}
	// The program may open the lab's data files, and nothing else of it.
	system.Files.Folder, _ = fs.Sub(l.Folder, dataFolder) // the name is valid
	system.Snapshot()
	return s, nil
}

// RunCases runs cases in order. Once three of a subroutine's have ended at a limit or a fault, the rest of its fail unrun,
// so an endless loop costs little. An error is the lab's fault or ours, never the program's.
func (s *Session) RunCases(ctx context.Context, cases []*Case) ([]*result.Case, error) {
	const patience = 3
	outcomes := make([]*result.Case, len(cases))
	all := make([]result.Case, len(cases))
	crashes := map[crashGroup]int{}
	var counting *classWork
	if s.lab.inspectsCode() {
		s.beginSurvey()
		defer s.endSurvey(cases)
	}
	defer func() { s.switchWork(counting, nil) }()
	for i, c := range cases {
		outcome, group := &all[i], s.crashGroupOf(c)
		*outcome = result.Case{Name: c.Name, Group: c.Group, Measured: c.Measured, Hidden: c.Hidden, Size: c.size}
		outcomes[i] = outcome
		if crashes[group] >= patience || ctx.Err() != nil {
			outcome.Status, outcome.Unrun = machine.Failed, true
			outcome.Message = "not run, since earlier cases ended at a limit or a fault"
			continue
		}
		if c.Hidden && s.BeforeHidden != nil {
			s.BeforeHidden()
		}
		counting = s.switchWork(counting, s.workOf(outcome))
		if err := s.runCase(ctx, c, outcome); err != nil {
			return nil, fmt.Errorf("%w (in the case %s)", err, c.Name)
		}
		if outcome.Status == machine.Limit || outcome.Status == machine.Fault {
			crashes[group]++
		}
	}
	return outcomes, nil
}

// crashGroup is the cases that share their patience. A crash in what one item of a rubric tests must not cost another's points.
type crashGroup struct{ subroutine, group string }

func (s *Session) crashGroupOf(c *Case) crashGroup {
	if s.lab.crashesApart && slices.ContainsFunc(s.lab.rubric, func(it *item) bool { return slices.Contains(it.groups, c.Group) }) {
		return crashGroup{s.subroutine(c), c.Group}
	}
	return crashGroup{subroutine: s.subroutine(c)}
}

// subroutine is what a case calls, or "" for the whole program.
func (s *Session) subroutine(c *Case) string {
	if c.call == nil {
		return s.lab.Call
	}
	name, _ := starlark.AsString(c.call)
	return name
}

// Lab returns the lab that the session runs.
func (s *Session) Lab() *Lab { return s.lab }

// Try runs one case that is no part of a score, and keeps nothing of it but the machine's counts.
func (s *Session) Try(ctx context.Context, c *Case) (*result.Case, error) {
	outcome := &result.Case{Name: c.Name, Group: c.Group}
	defer delete(s.notes, outcome)
	if err := s.runCase(ctx, c, outcome); err != nil {
		return nil, fmt.Errorf("%w (in the case %s)", err, c.Name)
	}
	return outcome, nil
}

// Defines reports whether the program has the subroutine that a case calls, and names it.
func (s *Session) Defines(c *Case) (subroutine string, ok bool) {
	subroutine = s.subroutine(c)
	_, ok = s.Config().Program.Lookup(subroutine, false)
	return subroutine, ok || subroutine == ""
}
