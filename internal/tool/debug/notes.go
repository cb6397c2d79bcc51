package debug

import (
	"context"

	"perf/internal/analysis/check"
	"perf/internal/core/machine"
	"perf/internal/result"
)

// Note is a moment at which a motion stops to tell of something: a finding of the checker's, or a limit.
type Note struct {
	At Moment
	result.Problem

	located bool // At is at the problem's own line, if that can be done
}

func (s *Session) addLimit() {
	if cycle, reason := s.Target.limit(); cycle > 0 {
		s.Notes = append(s.Notes, &Note{At: Moment{Cycle: cycle}, Problem: result.Problem{Message: reason, AtLimit: true}, located: true})
	}
}

// noteAfter returns the first note after a moment, or nil.
func (s *Session) noteAfter(at Moment) (first *Note) {
	for _, note := range s.Notes {
		if at.Before(note.At) && (first == nil || note.At.Before(first.At)) {
			first = note
		}
	}
	return first
}

// findingBefore returns the last of the checker's notes before a moment, or nil.
func (s *Session) findingBefore(at Moment) (last *Note) {
	for _, note := range s.Notes {
		if !note.AtLimit && note.At.Before(at) && (last == nil || last.At.Before(note.At)) {
			last = note
		}
	}
	return last
}

// showNote goes to a note. The checker finds an unset value when it comes to matter, but blames the line that read it,
// so the note first moves back to that line.
func (s *Session) showNote(ctx context.Context, note *Note) {
	s.revisit(ctx, note.At, false)
	place := Place{note.File, note.Line}
	if !note.located && s.placeAt(s.PC().PC) != place {
		s.backward(ctx, &trap{goal: func(address uint32) bool { return s.placeAt(address) == place }, depth: anyDepth})
		note.At = s.Now()
	}
	note.located = true
	s.Why = Reason{Kind: AtNote, Problem: &note.Problem}
}

// checking feeds the checker each instruction once, although the session may run it many times.
type checking struct {
	checker   *check.Checker // nil if there is none
	checkedTo Moment
	reported  int
	fresh     *Note // found since the last look
}

func (s *Session) startChecking() {
	s.checking = checking{checker: check.New(s.System, s.Target.scope), checkedTo: s.Now()}
	if c := s.Target.Case; c != nil {
		for _, provided := range c.Provided {
			s.checker.Provide(provided.Address, int(provided.Size))
		}
	}
	s.checker.Started()
	s.Observe(checkFeed{s})
}

// checkAgain is for a run that goes another way from a moment in the past. The checker cannot go back, so it starts afresh.
func (s *Session) checkAgain(ctx context.Context) {
	now := s.Now()
	s.Unobserve(checkFeed{s})
	s.dropCheckpoints(1)
	s.restore(s.checkpoints[0])
	s.Notes = nil
	s.addLimit()
	s.startChecking()
	s.revisit(ctx, now, false)
}

type checkFeed struct{ *Session }

func (checkFeed) Started() {}

func (c checkFeed) Ran(step *machine.Step) bool {
	now := c.Now()
	if !c.checkedTo.Before(now) {
		return true
	}
	c.checkedTo = now
	more := c.checker.Ran(step)
	for _, finding := range c.checker.Findings[c.reported:] {
		c.fresh = &Note{At: Moment{now.Cycle - uint64(step.Cycles), step.Before[freeCount] + c.FaultsHandled}, Problem: *finding.Problem}
		c.Notes = append(c.Notes, c.fresh)
		c.Pause()
	}
	c.reported = len(c.checker.Findings)
	return more
}
