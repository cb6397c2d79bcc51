package debug

import (
	"context"
	"errors"
	"slices"
	"sort"

	"perf/internal/core/machine"
	"perf/internal/sys/limits"
)

// This file has all that a person can do to the course of a run. Done in the past, it drops the future.

// Input is what a person has done at the keyboard and the mouse.
type Input struct {
	Text   string
	Events []machine.Event
	End    bool // the text ends here
}

// isDeliberate is false for a key that comes up or a mouse that moves, which must not cost anyone their recording.
func (in Input) isDeliberate() bool {
	return in.Text != "" || in.End || slices.ContainsFunc(in.Events, func(e machine.Event) bool { return e.Action == machine.Press })
}

// Replaying reports whether the program's next input comes from the recording.
func (s *Session) Replaying() bool {
	return s.stop == nil && (s.Now().Before(s.frontier) || s.tape.Replaying())
}

// Diverts reports whether some input would drop the future. Only input that does not may be given from [Host.Pace].
func (s *Session) Diverts(in Input) bool { return in.isDeliberate() && s.Replaying() }

// Give types, or moves the mouse. In a replay, a key or a click takes over from the recording.
func (s *Session) Give(ctx context.Context, in Input) error {
	if len(s.keys.text)+len(in.Text) > limits.SourceBytes {
		return errors.New("the program has yet to read what was typed before")
	}
	if s.Diverts(in) {
		s.dropFuture(ctx)
		s.tape.Cut()
		s.keys = keys{held: s.keys.held}
		for key, down := range s.Console.Controls().Down { // they came up in the future that has gone
			if down && !s.keys.held[key] {
				s.keys.add(machine.Event{Action: machine.Release, Key: machine.Key(key)})
			}
		}
	}
	s.keys.text = append(s.keys.text, in.Text...)
	s.keys.ended = s.keys.ended || in.End
	for _, event := range in.Events {
		s.keys.add(event)
	}
	return nil
}

// edit is a value that a person has set. The state at its moment is the one after it.
type edit struct {
	at   Moment
	spot Spot
	bits uint64
}

// Set changes a register or a cell, now and in every replay. The recorded input stays, and is given again.
func (s *Session) Set(ctx context.Context, spot Spot, bits uint64) error {
	if err := s.validate(spot); err != nil {
		return err
	}
	if spot.Kind == Pixel {
		return errors.New("only a register or a cell of memory can be set")
	}
	if s.Over() && s.stop.Status == machine.OK {
		return errors.New("the program has ended: step back first")
	}
	s.mend(ctx)
	s.dropFuture(ctx)
	now := s.Now()
	s.edits = append(s.edits, edit{now, spot, bits})
	s.applyEdits()
	if i := s.indexAt(now); s.checkpoints[i].at == now {
		s.dropCheckpoints(i)
	}
	s.remember()
	s.Why = Reason{Kind: Arrived}
	return nil
}

func (s *Session) dropFuture(ctx context.Context) {
	now := s.Now()
	s.frontier, s.ends = now, false
	s.dropCheckpoints(s.indexAt(now) + 1)
	s.edits = s.edits[:s.editsUpTo(now)]
	if s.checker != nil && now.Before(s.checkedTo) {
		s.checkAgain(ctx)
	}
}

func (s *Session) editsUpTo(at Moment) int {
	return sort.Search(len(s.edits), func(i int) bool { return at.Before(s.edits[i].at) })
}

func (s *Session) nextEdit(after Moment) Moment {
	if i := s.editsUpTo(after); i < len(s.edits) {
		return s.edits[i].at
	}
	return never
}

func (s *Session) applyEdits() {
	now := s.Now()
	for _, e := range s.edits {
		switch {
		case e.at != now:
		case e.spot.Kind == Register:
			s.Regs[e.spot.Reg] = s.Fit(e.spot.Reg, uint32(e.bits))
		default:
			_ = s.Poke(s.byteAddress(e.spot), s.Inspector().Encode(e.bits, e.spot.Size)) // it has been validated
		}
	}
}
