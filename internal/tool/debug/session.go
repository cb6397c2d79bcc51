// Package debug runs a program forwards and backwards.
//
// A run is a pure function of its input. So a session records the input on a tape, keeps checkpoints along the way,
// and reaches any moment by restoring the checkpoint before it and running on. It knows nothing of pages or protocols:
// package player drives one in real time, and package web serves that.
package debug

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/run"
	"perf/internal/tool/debug/screen"
)

// Moment is a place in a run, between two instructions.
type Moment struct {
	Cycle uint64

	// Free counts the instructions so far that can cost nothing or went to a handler, and so orders the moments of one cycle.
	// With 0 here, a moment stands for the first at which the clock has reached the cycle.
	Free uint32
}

var never = Moment{Cycle: math.MaxUint64}

// Compare orders two moments of one run.
func (m Moment) Compare(other Moment) int {
	return cmp.Or(cmp.Compare(m.Cycle, other.Cycle), cmp.Compare(m.Free, other.Free))
}

// Before reports whether a moment is earlier than another.
func (m Moment) Before(other Moment) bool { return m.Compare(other) < 0 }

func earlier(x, y Moment) Moment {
	if y.Before(x) {
		return y
	}
	return x
}

// Session is one run of a target, with all its past. It is for one goroutine at a time, and must be closed.
// Its machine is there to be looked at; only the session may run or change it.
type Session struct {
	*run.Machine
	Target *Target
	Screen screen.Screen

	// Host may be nil. The session then runs at full speed, and stops where the program waits for input.
	Host Host

	// ByInstruction makes a step one machine instruction, and not one line.
	ByInstruction bool

	// Why says why the last motion ended.
	Why Reason

	// Animated says that the program has drawn, slept or looked for a key, so that its speed matters.
	Animated bool

	// Notes are the places at which a motion stops to tell of something, in no order.
	Notes []*Note

	// stop is set if the program can go no further. The machine may then be part of the way through an instruction.
	stop *machine.Stop

	frontier Moment // the furthest that the run is known to go
	ends     bool   // it stops there

	keys   keys
	tape   machine.Tape
	edits  []edit // in order
	slice  uint64 // the cycles that take a few milliseconds
	slept  time.Duration
	pacing bool // a sleep ends the slice

	history
	sources
	trapping
	checking
}

// Host is what a session needs of a person's world while it runs forwards.
type Host interface {
	// Pace comes between slices of the run, and is told what the last one stood for. It may wait, and may let others
	// look at the session and type meanwhile. It returns the most cycles for the next slice, or 0 for full speed.
	Pace(ctx context.Context, cycles uint64, slept time.Duration) (most uint64)

	// Await returns when there may be more input, or the context has ended.
	Await(ctx context.Context)
}

// Start boots a target that has assembled. The recording is its input, which a lab's case replaces.
func Start(t *Target, input Recording) (*Session, error) {
	m, err := t.boot()
	if err != nil {
		return nil, err
	}
	s := &Session{Machine: m, Target: t, slice: leastSlice, Why: Reason{Kind: AtStart}}
	s.sources = newSources(t.Program)
	s.connect(input)
	s.Decorate(decorator{s})
	s.watchForDrawing()
	s.addLimit()
	if t.Check {
		s.startChecking()
	}
	s.interval = leastInterval
	s.remember()
	return s, nil
}

// Now returns the present moment.
func (s *Session) Now() Moment { return Moment{s.Cycles(), s.Regs[freeCount] + s.FaultsHandled} }

// Frontier returns the furthest moment that the run is known to reach.
func (s *Session) Frontier() Moment { return s.frontier }

// Waiting reports whether the program stands still for want of input.
func (s *Session) Waiting() bool { return s.stop != nil && errors.Is(s.stop.Cause, errNoKey) }

// Over reports whether the program has ended, well or badly.
func (s *Session) Over() bool { return s.stop != nil && !s.Waiting() }

// The bounds on a slice, in cycles and in time. Between slices a session hears its host and takes checkpoints.
const (
	leastSlice, mostSlice = 1 << 12, 1 << 26
	sliceTime             = 4 * time.Millisecond
)

// advance runs one slice or one instruction towards a moment, and never past the first place that is at or after it.
func (s *Session) advance(ctx context.Context, limit Moment, single bool) {
	before, started := s.Now(), time.Now()
	limit = earlier(limit, s.nextEdit(before))
	s.Regs[armed] = ir.Bit(s.active != nil)
	var err error
	if single || before.Cycle >= limit.Cycle {
		s.stop, err = s.Step()
		s.stepped = true
	} else {
		s.stepped = false
		s.stop, err = s.runSlice(ctx, min(limit.Cycle, before.Cycle+s.slice))
	}
	if err != nil {
		s.stop = &machine.Stop{Status: machine.Fault, Message: "perf itself has failed: " + err.Error(), At: s.PC().PC}
	}
	now := s.Now()
	if !now.Before(s.frontier) {
		s.ends = s.stop != nil || s.ends && now == s.frontier
		s.frontier = now
	}
	if s.stop == nil && now != before {
		s.applyEdits()
		s.passed(before, time.Since(started))
	}
}

// runSlice also fits the size of a slice to the program, whose cycles may take a nanosecond each or a microsecond.
func (s *Session) runSlice(ctx context.Context, until uint64) (*machine.Stop, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*sliceTime)
	defer cancel()
	from, started := s.Cycles(), time.Now()
	s.slicing = true
	stop, err := s.RunUntil(ctx, until)
	s.slicing = false
	if took := time.Since(started); took > 2*sliceTime {
		s.slice = max(min(s.slice, s.Cycles()-from)/2, leastSlice)
	} else if took < sliceTime && s.Cycles()-from >= s.slice {
		s.slice = min(2*s.slice, mostSlice)
	}
	return stop, err
}

// reach goes to the first place at or after a moment, unless the program stops first. Nothing on the way is noticed.
func (s *Session) reach(ctx context.Context, to Moment) {
	now, nearest := s.Now(), s.checkpoints[s.indexAt(to)]
	if s.stop != nil || to.Before(now) || now.Before(nearest.at) {
		s.restore(nearest)
	}
	for s.stop == nil && s.Now().Before(to) && ctx.Err() == nil {
		s.advance(ctx, to, false)
	}
}

// revisit returns to a moment, and to the stop that came there, if one did. It cannot be interrupted.
func (s *Session) revisit(ctx context.Context, to Moment, stopped bool) {
	ctx = context.WithoutCancel(ctx)
	s.reach(ctx, to)
	if stopped && s.stop == nil {
		s.advance(ctx, never, true)
	}
}

// mend undoes what an instruction did before it faulted or began to wait, such as printing a prompt.
func (s *Session) mend(ctx context.Context) {
	if s.stop != nil {
		s.revisit(ctx, s.Now(), false)
	}
}

// animate notes that the program's speed matters, at once, since a slice at full speed is a long time in a game.
func (s *Session) animate() {
	if !s.Animated {
		s.Animated = true
		s.Pause()
	}
}

func (s *Session) watchForDrawing() {
	if d := s.Display; d != nil && d.Canvas == nil && !d.Assumed {
		var stop func()
		stop = s.Watch(d.Address, d.Bytes(), func(uint32, uint8, uint32) error {
			stop()
			s.animate()
			return nil
		})
	}
}
