package debug

import (
	"context"
	"slices"
)

// Searches over no more than this are made by single steps, which need no hooks in the code.
const (
	nearSteps  = 4096
	nearCycles = 1024
)

// probe runs one step or slice of an armed search. It says what, if anything, the search has come to.
func (s *Session) probe(ctx context.Context, t *trap, limit Moment, single bool) ReasonKind {
	if !single {
		s.hook(t)
	}
	s.tripped = nil
	s.advance(ctx, limit, single || s.resuming())
	if s.stop == nil {
		if kind := s.arrival(t); kind != moving {
			return kind
		}
	}
	if s.tripped != nil {
		return AtChange
	}
	return moving
}

// forward runs until a trap, a note or the program stops it. It reports whether it came to the trap's goal.
func (s *Session) forward(ctx context.Context, t *trap) bool {
	if s.Over() {
		s.Why = s.Ending()
		return false
	}
	s.mend(ctx)
	note := s.noteAfter(s.Now())
	kind := s.runTo(ctx, t, note)
	s.hook(nil)
	switch {
	case s.fresh != nil:
		s.showNote(ctx, s.fresh)
	case s.tripped != nil && s.stop == nil:
		s.Why = Reason{Kind: AtChange, Spot: *s.tripped}
	case kind == AtNote:
		s.showNote(ctx, note)
	case s.stop != nil:
		s.Why = s.Ending()
	default:
		s.Why = Reason{Kind: kind}
	}
	return s.Why.Kind == Arrived
}

func (s *Session) runTo(ctx context.Context, t *trap, note *Note) ReasonKind {
	defer s.arm(t)()
	defer func() { s.pacing = false }()
	limit := never
	if note != nil {
		limit = note.At
	}
	s.fresh, s.slept = nil, 0
	var cycles uint64
	for n := 0; ctx.Err() == nil; n++ {
		single := n == 0 || t.goal != nil && n < nearSteps && s.slept == 0
		until := limit
		if !single {
			until = earlier(limit, s.pace(ctx, cycles))
		}
		from := s.Cycles()
		kind := s.probe(ctx, t, until, single)
		cycles = s.Cycles() - from
		switch {
		case s.fresh != nil || s.stop == nil && !s.Now().Before(limit):
			return AtNote
		case kind != moving:
			return kind
		case s.Waiting() && s.Host != nil:
			s.Host.Await(ctx)
			if ctx.Err() == nil {
				s.mendArmed(ctx)
				n = -1 // so that the instruction is tried again before anyone can look
			}
		case s.stop != nil:
			return Stopped
		}
	}
	return Paused
}

// mendArmed is mend in the middle of a search, which must not notice what it runs again.
func (s *Session) mendArmed(ctx context.Context) {
	active, spots := s.active, s.spots
	s.active, s.spots, s.pacing = nil, nil, false
	s.mend(ctx)
	s.remember() // each key of a line comes back here
	s.active, s.spots, s.slept = active, spots, 0
}

// pace lets the host keep time, and returns the moment at which the next slice must end.
func (s *Session) pace(ctx context.Context, cycles uint64) Moment {
	slept := s.slept
	s.slept = 0
	if s.Host == nil {
		return never
	}
	if d := s.Display; d != nil && d.Canvas != nil && !d.Assumed {
		s.Animated = true
	}
	most := s.Host.Pace(ctx, cycles, slept)
	s.pacing = most > 0
	if most == 0 {
		return never
	}
	return Moment{Cycle: s.Cycles() + most}
}

// hit is a moment at which a trap would stop a run forwards.
type hit struct {
	at   Moment
	kind ReasonKind
	spot Spot
}

// backward goes to the last hit before the present. If there is none it stays, and reports false.
// A write is found just after its instruction, which the caller may want to go back over.
func (s *Session) backward(ctx context.Context, t *trap) (hit, bool) {
	origin, stopped := s.Now(), s.stop != nil
	defer s.withholdKeys()()
	found, ok := s.findLast(ctx, t, origin)
	s.hook(nil)
	if !ok || ctx.Err() != nil {
		s.revisit(ctx, origin, stopped)
		return hit{}, false
	}
	s.revisit(ctx, found.at, false)
	return found, true
}

// findLast looks just behind the present, and then through the stretches between checkpoints, the latest first.
func (s *Session) findLast(ctx context.Context, t *trap, origin Moment) (hit, bool) {
	const leastBehind = nearCycles / 4
	// Starting at a round number lets the steps back that follow use the same checkpoint.
	from := Moment{Cycle: (origin.Cycle - min(origin.Cycle, leastBehind)) &^ (nearCycles/2 - 1)}
	for to := origin; ctx.Err() == nil; {
		s.reach(ctx, from)
		s.remember()
		if found, ok := s.lastBefore(ctx, t, to, origin); ok {
			return found, true
		}
		if from == (Moment{}) {
			s.reach(ctx, from)
			kind := s.arrival(t)
			return hit{at: from, kind: kind}, kind != moving && from != origin
		}
		i, _ := slices.BinarySearchFunc(s.checkpoints, from, func(c *checkpoint, at Moment) int { return c.at.Compare(at) })
		from, to = s.checkpoints[i-1].at, from
	}
	return hit{}, false
}

// lastBefore finds the last hit after the present and up to a moment. There may be millions, so it bisects:
// each probe runs only as far as one hit, and together they go through the stretch about twice.
func (s *Session) lastBefore(ctx context.Context, t *trap, to, origin Moment) (last hit, found bool) {
	last, found = s.firstBefore(ctx, t, to, origin)
	for found && to.Cycle > last.at.Cycle+nearCycles {
		s.remember()
		middle := Moment{Cycle: last.at.Cycle + (to.Cycle-last.at.Cycle)/2}
		s.reach(ctx, middle)
		if next, ok := s.firstBefore(ctx, t, to, origin); ok {
			last = next
		} else {
			to = middle
			s.reach(ctx, last.at)
		}
	}
	for more := found; more; {
		var next hit
		if next, more = s.firstBefore(ctx, t, to, origin); more {
			last = next
		}
	}
	return last, found
}

// firstBefore runs to the first hit after the present and up to a moment. Being at the origin is no hit.
func (s *Session) firstBefore(ctx context.Context, t *trap, to, origin Moment) (hit, bool) {
	defer s.arm(t)()
	single := to.Cycle <= s.Cycles()+nearCycles
	for s.stop == nil && s.Now().Before(to) && ctx.Err() == nil {
		kind := s.probe(ctx, t, to, single)
		if now := s.Now(); kind != moving && kind != AtChange && now.Before(origin) {
			return hit{at: now, kind: kind}, true
		} else if s.tripped != nil {
			return hit{now, AtChange, *s.tripped}, true
		}
	}
	return hit{}, false
}
