package debug

import (
	"context"
	"slices"

	"perf/internal/core/machine"
	"perf/internal/result"
)

// A motion moves a session, and leaves the reason why it ended in Why. The end of its context pauses one that goes
// forwards, and brings one that goes backwards back to where it began.

// Reason is why a motion ended.
type Reason struct {
	Kind    ReasonKind
	Spot    Spot            // for AtChange, AtWriter and NoWriter
	Problem *result.Problem // for AtNote, and for Stopped unless the program ended well
	Stop    *machine.Stop   // for Stopped
}

// ReasonKind is the kind of a [Reason].
type ReasonKind uint8

// The kinds of reason.
const (
	moving       ReasonKind = iota
	Arrived                 // where it was going
	Paused                  // its context ended
	AtStart                 // there is nothing earlier
	AtBreakpoint            // before its line
	AtChange                // after the instruction that made it; going backwards, before it
	AtWriter                // before that instruction
	NoWriter                // nothing has written the spot
	AtNote                  // see Note
	Stopped                 // the program has ended, faulted, or waits for input
)

// Ending says why a program that is over, or waiting, has stopped.
func (s *Session) Ending() Reason {
	reason := Reason{Kind: Stopped, Stop: s.stop}
	if s.Over() && s.stop.Status != machine.OK {
		reason.Problem = s.Explain(s.stop)
	}
	return reason
}

// Continue runs until a breakpoint, a watch, a note or the end.
func (s *Session) Continue(ctx context.Context) {
	s.forward(ctx, &trap{breakpoints: true, watches: true})
}

// RunTo is Continue, with a breakpoint on one more line.
func (s *Session) RunTo(ctx context.Context, place Place) {
	s.forwardTo(ctx, anyDepth, func(address uint32) bool { return s.placeAt(address) == place && !s.inside[address] })
}

func (s *Session) forwardTo(ctx context.Context, depth int, goal func(address uint32) bool) bool {
	return s.forward(ctx, &trap{goal: goal, depth: depth, breakpoints: true, watches: true, everyRound: s.ByInstruction})
}

// StepIn goes to the next of the user's lines to run, even in another subroutine.
func (s *Session) StepIn(ctx context.Context) { s.forwardTo(ctx, anyDepth, s.isStop) }

// StepOver goes to the next line, and through whole calls.
func (s *Session) StepOver(ctx context.Context) {
	depth := s.Depth()
	for s.forwardTo(ctx, anyDepth, s.isStop) && s.Depth() > depth {
		if !s.returnTo(ctx, depth) || s.isStop(s.PC().PC) {
			return
		}
	}
}

// StepOut runs until the present subroutine has returned.
func (s *Session) StepOut(ctx context.Context) {
	if s.Depth() == 0 {
		s.Continue(ctx)
	} else if s.returnTo(ctx, s.Depth()-1) && !s.isUsers(s.PC().PC) {
		s.StepIn(ctx)
	}
}

// returnTo runs until there are no more than so many calls in progress. A return may skip some, as longjmp does.
func (s *Session) returnTo(ctx context.Context, depth int) bool {
	const mostSkipped = 64
	inner := s.Depth() - depth - 1
	returns := s.Callers(inner + mostSkipped)[inner:]
	return s.forwardTo(ctx, depth, func(address uint32) bool { return slices.Contains(returns, address) })
}

// back goes to the last hit of a trap, or else to the start. It reports whether it came to the trap's goal.
func (s *Session) back(ctx context.Context, t *trap) bool {
	t.everyRound = s.ByInstruction
	found, ok := s.backward(ctx, t)
	switch {
	case ctx.Err() != nil:
		s.Why = Reason{Kind: Paused}
	case !ok:
		s.revisit(ctx, Moment{}, false)
		s.Why = Reason{Kind: AtStart}
	case found.kind == AtChange:
		s.backOverWrite(ctx)
		s.Why = Reason{Kind: AtChange, Spot: found.spot}
	default:
		s.Why = Reason{Kind: found.kind}
	}
	return s.Why.Kind == Arrived
}

// backOverWrite goes to before the instruction that has just run or, if that is the library's, before the call.
func (s *Session) backOverWrite(ctx context.Context) {
	if _, ok := s.backward(ctx, &trap{goal: s.isUsers, depth: anyDepth, everyRound: true}); !ok {
		s.backward(ctx, &trap{goal: func(uint32) bool { return true }, depth: anyDepth, everyRound: true})
	}
}

// ContinueBack goes back to the last breakpoint, change or finding, or else to the start.
func (s *Session) ContinueBack(ctx context.Context) {
	finding := s.findingBefore(s.Now())
	if len(s.breakpoints) > 0 || len(s.watches) > 0 {
		s.back(ctx, &trap{breakpoints: true, watches: true})
	} else {
		s.revisit(ctx, Moment{}, false)
		s.Why = Reason{Kind: AtStart}
	}
	if finding != nil && !finding.At.Before(s.Now()) {
		s.showNote(ctx, finding)
	}
}

// StepBack undoes StepIn.
func (s *Session) StepBack(ctx context.Context) { s.back(ctx, &trap{goal: s.isStop, depth: anyDepth}) }

// StepBackOver undoes StepOver.
func (s *Session) StepBackOver(ctx context.Context) {
	depth := s.Depth()
	for s.back(ctx, &trap{goal: s.isStop, depth: anyDepth}) && s.Depth() > depth {
		if !s.backToCall(ctx, depth) || s.isStop(s.PC().PC) {
			return
		}
	}
}

// StepBackOut goes back to the line that called the present subroutine.
func (s *Session) StepBackOut(ctx context.Context) {
	if s.Depth() == 0 {
		s.ContinueBack(ctx)
	} else if s.backToCall(ctx, s.Depth()-1) && !s.isStop(s.PC().PC) {
		s.StepBack(ctx)
	}
}

// backToCall goes back to the call that left a depth. That lies just before its return address, or at it for an interrupt.
func (s *Session) backToCall(ctx context.Context, depth int) bool {
	const longestCall = 16
	returns := s.Callers(s.Depth() - depth)
	returnTo := returns[len(returns)-1]
	isCall := func(address uint32) bool { return returnTo-address <= longestCall }
	return s.back(ctx, &trap{goal: isCall, depth: depth, breakpoints: true})
}

// FindWriter goes back to the instruction that last wrote a spot. If there is none, it stays.
func (s *Session) FindWriter(ctx context.Context, spot Spot) error {
	if err := s.validate(spot); err != nil {
		return err
	}
	t := &trap{written: new(s.inMemory(spot))}
	if spot.Kind == Pixel {
		t.colour = uint64(s.Pixels()[spot.Y*s.Display.Width+spot.X])
	}
	_, found := s.backward(ctx, t)
	switch {
	case ctx.Err() != nil:
		s.Why = Reason{Kind: Paused}
	case found:
		s.backOverWrite(ctx)
		s.Why = Reason{Kind: AtWriter, Spot: spot}
	default:
		s.Why = Reason{Kind: NoWriter, Spot: spot}
	}
	return nil
}

// Seek goes to the line that was running at a cycle, or to the frontier if that comes first.
func (s *Session) Seek(ctx context.Context, cycle uint64) {
	to, toEnd := Moment{Cycle: cycle}, cycle > 0 && cycle >= s.frontier.Cycle
	if toEnd {
		to = s.frontier
	}
	s.reach(ctx, to)
	s.Why = Reason{Kind: Arrived}
	switch {
	case ctx.Err() != nil:
		s.Why = Reason{Kind: Paused}
	case toEnd:
		s.revisit(ctx, to, s.ends)
	case cycle == 0:
		s.Why = Reason{Kind: AtStart}
	case !s.isStop(s.PC().PC):
		s.StepBack(ctx)
	}
	if s.stop != nil {
		s.Why = s.Ending()
	}
}
