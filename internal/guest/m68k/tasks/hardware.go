package tasks

import (
	"errors"
	"math/bits"
	"time"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// The hardware window's memory. Nobody touches its switches or buttons here, so it is plain memory.
const (
	digitsAddress   = 0xe00000
	lightsAddress   = 0xe00010
	SwitchesAddress = 0xe00012 // all off, which reads as 0
	buttonsAddress  = 0xe00014
)

// The registers, after the processor's, through which the simulator interrupts.
const (
	Request  ir.Reg = 23 // the highest level that waits, in the place of the status register's mask
	NextLook ir.Reg = 24 // when [Simulator.Look] is next due
)

// ErrListen is how a task sends the processor on to check for interrupts, which costs other programs nothing.
var ErrListen = errors.New("interrupts have been turned on")

const (
	cycleTime    = 125 * time.Nanosecond // at 8 MHz
	highestLevel = 7

	// eventInterval lets a program deal with one key that interrupts before the next.
	eventInterval = 50 * time.Millisecond
)

// trigger is a kind of event that can interrupt.
type trigger struct {
	isMouse bool
	action  machine.Action
}

type timer struct{ interval, due time.Duration }

type interrupts struct {
	timers    [highestLevel + 1]timer // by level
	levels    map[trigger]uint8
	pending   uint8 // a bit for each level
	nextEvent time.Duration
	pacedTo   uint64
}

// now follows the cycles and the delays, so that a run is the same every time.
func (s *Simulator) now() time.Duration {
	return time.Duration(s.m.Cycles())*cycleTime + s.m.Console.Slept()
}

func (s *Simulator) hardware() error {
	const version, autoInterrupt = 0x00051001, 6
	answers := map[uint8]uint32{1: digitsAddress, 2: lightsAddress, 3: SwitchesAddress, 4: version, 7: buttonsAddress}
	which := uint8(s.m.Regs[d1])
	if which == autoInterrupt {
		return s.setTimer()
	}
	if answer, ok := answers[which]; ok {
		s.m.Regs[d1] = answer
	}
	return nil
}

// setTimer has the level in D2.B, with bit 7 to turn it on, and the interval in D3.L. Level 0 turns all off.
func (s *Simulator) setTimer() error {
	const on = 0x80
	level := uint8(s.m.Regs[d2]) &^ on
	switch {
	case uint8(s.m.Regs[d2]) == 0:
		clear(s.timers[:])
	case level == 0 || level > highestLevel:
	case s.m.Regs[d2]&on == 0:
		s.timers[level] = timer{}
	default:
		interval := time.Duration(s.m.Regs[d3]) * time.Millisecond
		s.timers[level] = timer{interval, s.now() + interval}
		return s.listen()
	}
	return nil
}

// interruptOn has the level in the high byte of D1.W, and in the low a bit each for a press, a release and a move.
func interruptOn(isMouse bool) func(*Simulator) error {
	return func(s *Simulator) error {
		level := uint8(s.m.Regs[d1] >> 8)
		if level > highestLevel {
			return nil
		}
		for bit, action := range []machine.Action{machine.Press, machine.Release, machine.Move} {
			switch t := (trigger{isMouse, action}); {
			case s.m.Regs[d1]>>bit&1 == 0:
			case level == 0:
				delete(s.levels, t)
			default:
				s.levels[t] = level
			}
		}
		s.nextEvent = s.now() + eventInterval
		return s.listen()
	}
}

func (s *Simulator) listen() error {
	s.lookIn(0)
	return ErrListen
}

// CanInterrupt reports whether anything could end a STOP.
func (s *Simulator) CanInterrupt() bool {
	return len(s.levels) > 0 || s.pending != 0 || s.timers != [highestLevel + 1]timer{}
}

func (s *Simulator) lookIn(wait time.Duration) {
	s.m.Regs[NextLook] = uint32((wait+cycleTime-1)/cycleTime) - s.m.Regs[ir.Fuel]
}

func (s *Simulator) request(level uint8) {
	s.setPending(s.pending | 1<<level)
}

func (s *Simulator) setPending(levels uint8) {
	s.pending = levels &^ 1 // level 0 is no interrupt
	s.m.Regs[Request] = uint32(max(bits.Len8(s.pending)-1, 0)) << 8
}

// Acknowledge withdraws the request that the processor is taking.
func (s *Simulator) Acknowledge() { s.setPending(s.pending &^ (1 << (s.m.Regs[Request] >> 8))) }

// Look requests the interrupts that are due.
func (s *Simulator) Look() error {
	const longestWait = 10 * time.Millisecond
	now, wait := s.now(), longestWait
	if len(s.levels) > 0 && now >= s.nextEvent {
		s.nextEvent = now + eventInterval
		if err := s.look(s.watched()); err != nil {
			return err
		}
	}
	for level := range s.timers {
		t := &s.timers[level]
		if t.interval == 0 {
			continue
		}
		if t.due <= now {
			s.request(uint8(level))
			t.due += (now - t.due + t.interval) / t.interval * t.interval // ticks that were missed are lost
		}
		wait = min(wait, t.due-now)
	}
	s.lookIn(wait)
	s.m.Console.Pace(min(time.Duration(s.m.Cycles()-s.pacedTo)*cycleTime, longestWait))
	s.pacedTo = s.m.Cycles()
	return nil
}

// watched leaves the keyboard alone if only the mouse interrupts.
func (s *Simulator) watched() machine.Key {
	if s.levels[trigger{action: machine.Press}] != 0 || s.levels[trigger{action: machine.Release}] != 0 {
		return machine.AnyKey
	}
	return machine.Pointer
}
