package m68k

import (
	"errors"
	"slices"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/m68k/tasks"
)

type processor struct {
	*machine.Machine
	environment
}

// environment is what a machine has beyond the bare processor.
type environment struct {
	vectored bool       // memory starts with a table of exception handlers
	tasks    *ir.Helper // EASy68K's trap #15, if this is its machine

	interrupts    interruptHelpers
	endsAtIllegal bool // courses that use Motorola's syntax write ILLEGAL for a breakpoint
	skipsRefused  bool // see afterRefusal
}

func (p processor) Lift(b *ir.Builder, at ir.Key) error {
	if at.PC%2 != 0 {
		return &machine.AccessError{Access: machine.Execute, Address: at.PC, Problem: machine.Misaligned}
	}
	if at.Mode&looking != 0 {
		b.Pause(p.interrupts.look, at.PC, at.Mode&^looking)
		return nil
	}
	fetch := func(address uint32) (uint32, error) { return p.Fetch(address, 2) }
	in, err := decode(fetch, at.PC)
	if err != nil {
		return err
	}
	// Empty memory is a valid instruction, ori.b #0,%d0. Sliding through megabytes of it would hide the mistake.
	// EASy68K's is all $FF, so a zero there is the program's own, as when it starts with its variables.
	if in.word == 0 && p.tasks == nil && !p.holdsCode(at.PC) {
		return &machine.AccessError{
			Access: machine.Execute, Address: at.PC, Problem: machine.Forbidden,
			Reason: "the program ran into empty memory: a wild jump, or a missing rts",
		}
	}
	l := lifter{Builder: b, instruction: in, environment: p.environment, fetch: fetch}
	l.variant, l.listening = at.Mode&^listening, at.Mode&listening
	l.run()
	return nil
}

func (p processor) holdsCode(address uint32) bool {
	program := p.Config().Program
	return program == nil || slices.ContainsFunc(program.Sections, func(s asm.Section) bool {
		return s.Code && p.OnBus(address)-s.Address < uint32(len(s.Bytes))
	})
}

func (p processor) Recover(at ir.Key, fault error) (ir.Key, error) {
	const trapSize = 2
	if errors.Is(fault, tasks.ErrListen) {
		return ir.Key{PC: at.PC + trapSize, Mode: listening}, nil
	}
	return ir.Key{}, explain(fault, p.tasks != nil)
}
