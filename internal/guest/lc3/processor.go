package lc3

import (
	"errors"
	"fmt"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/lc3/assembler"
	"perf/internal/guest/lc3/isa"
)

// The modes of a key. Nearly all programs may touch all of memory, and pay nothing for protection.
const (
	unguarded   = iota
	guarded     // in user mode with some memory out of bounds: every access is checked
	undecided   // the privilege or the MPR may have changed, so this instruction looks at them
	interrupted // the instruction does not run, and the keyboard's handler is entered

	// listening is added to any of those while the keyboard may interrupt. Only then does an instruction check.
	listening = 4

	// looking is added when the keyboard is due to be looked at, before the instruction.
	looking = 8
)

const (
	everyPage  = 0xffff
	hostReturn = 0xfeed // among the devices, where no code can be
)

type processor struct {
	*machine.Machine
	program *asm.Program
	edition isa.Edition
	model   model
	io      deviceState

	unprotected bool // user mode may touch anything
	look        *ir.Helper
	firstHalt   func() uint32 // found once, and only if a fault needs it
}

func (p *processor) powerOn() {
	regs, entry := p.Regs, p.program.Entry
	p.io.set(mcr, ready)
	switch {
	case p.edition != isa.Second && entry < isa.UserBase:
		regs[flagZ], regs[privileged], regs[r6] = 1, 1, isa.UserBase
	case p.edition != isa.Second:
		regs[flagZ], regs[otherStack] = 1, isa.UserBase
	case entry == isa.ResetAddress:
		regs[flagZ], regs[privileged] = 1, 1
		p.io.set(tmi, intervalAtReset)
	default: // as p3os leaves it
		regs[flagP], regs[mpr], regs[r6], regs[r7] = 1, everyPage, isa.VideoBase, isa.UserBase
	}
	p.Start(ir.Key{PC: entry, Mode: undecided})
}

func (p *processor) Lift(b *ir.Builder, at ir.Key) error {
	if at.PC >= isa.DeviceBase {
		return fmt.Errorf("the program went to x%04X, among the device registers", at.PC)
	}
	if at.Mode&looking != 0 {
		b.Pause(p.look, at.PC, at.Mode&^looking)
		return nil
	}
	word, err := p.Fetch(at.PC*wordBytes, wordBytes)
	if err != nil {
		return err
	}
	if p.isOurVector(at.PC) {
		return strayedToVectors(at.PC)
	}
	in, legal := isa.Decode(uint16(word), at.PC, p.edition)
	if legal && (word != 0 || p.loadsAnythingFrom(at.PC)) {
		l := lifter{Builder: b, p: p, in: in, mode: at.Mode &^ listening, listening: at.Mode & listening}
		l.run()
		return nil
	}
	span, known := p.program.SpanAt(at.PC)
	if !known || span.Pos.Source.Library {
		return strayedTo(at.PC, word)
	}
	fault := notAnInstruction(word, span)
	if !span.Code && p.edition == isa.Second && p.isPassedOverElsewhere(uint16(word), at.PC) {
		fault = fmt.Errorf("%w. The textbook's tools pass over such data: if yours do, use --dialect %s", fault, assembler.Textbook.Name)
	}
	b.Describe(at.PC+1, ir.Other)
	b.Fail(&exception{illegalVector, fault})
	return nil
}

// isPassedOverElsewhere reports text or a small number in the middle of the main program.
func (p *processor) isPassedOverElsewhere(word uint16, address uint32) bool {
	_, runs := isa.Decode(word, address, isa.Book)
	return runs && address < p.firstHalt()
}

// isOurVector reports a word of our system's tables. They happen to read as branches,
// which would carry a wild jump on to HALT as if all were well.
func (p *processor) isOurVector(address uint32) bool {
	if address >= isa.ResetAddress {
		return false
	}
	span, found := p.program.SpanAt(address)
	return found && span.Pos.Source == ownSystems[assembler.Named(p.program.Dialect)]().Source
}

// loadsAnythingFrom matters in the third edition, where empty memory is a run of NOPs.
// With nothing ahead of it, the run can only end among the devices, far from the mistake.
func (p *processor) loadsAnythingFrom(address uint32) bool {
	for _, section := range p.program.Sections {
		if address < section.Address+uint32(len(section.Bytes)/wordBytes) {
			return true
		}
	}
	return false
}

// errRightsChanged is how a device register sends the next instruction to look at the privilege, the MPR and KBSR again.
// Being a fault, it costs no other store anything.
var errRightsChanged = errors.New("the rights to memory have changed")

func (p *processor) Recover(at ir.Key, fault error) (ir.Key, error) {
	if errors.Is(fault, errRightsChanged) {
		return p.keyAt(at.PC + 1), nil
	}
	if e, ok := errors.AsType[*exception](fault); ok && p.handlerOf(e.vector) != 0 && p.edition != isa.Second {
		return p.enterException(at.PC, e)
	}
	return ir.Key{}, explain(fault)
}

func (p *processor) Snapshot() (restore func()) {
	saved := p.io
	return func() { p.io = saved }
}
