package lc3

import (
	"errors"

	"perf/internal/core/ir"
	"perf/internal/guest/lc3/isa"
)

// The interrupt vector table.
const (
	privilegeVector = 0x0100
	illegalVector   = 0x0101
	accessVector    = 0x0102
	keyboardVector  = 0x0180
)

const (
	keyboardPriority = 4 << 8

	// keyInterval is the cycles between keys that interrupt, so that a program can deal with one before the next.
	keyInterval = 10_000
)

var errNoInterrupts = errors.New("the program waits for keyboard interrupts, which PennSim does not have: " +
	"poll KBSR, or use --dialect lc3tools or --dialect textbook")

// exception is a fault that goes to its handler, if the program has put one in the table.
type exception struct {
	vector uint32
	error
}

func (p *processor) handlerOf(vector uint32) uint32 {
	return p.Decode(p.Peek(vector*wordBytes, wordBytes))
}

// keyAt is the key of an instruction that follows a change of the privilege or of a device register.
func (p *processor) keyAt(address uint32) ir.Key {
	if p.io.get(kbsr)&interruptEnable != 0 {
		return ir.Key{PC: address, Mode: undecided | listening}
	}
	return ir.Key{PC: address, Mode: undecided}
}

// enterException pushes the address of the instruction that failed, as the book and lc3tools do.
func (p *processor) enterException(from uint32, e *exception) (ir.Key, error) {
	regs, status := p.Regs, p.status()
	if regs[privileged] == 0 {
		regs[r6], regs[otherStack] = regs[otherStack], regs[r6]
	}
	regs[privileged] = 1
	for _, word := range []uint32{status, from} {
		regs[r6] = (regs[r6] - 1) & wordMask
		if err := p.Store(regs[r6]*wordBytes, wordBytes, word); err != nil && !errors.Is(err, errRightsChanged) {
			return ir.Key{}, err
		}
	}
	return p.keyAt(p.handlerOf(e.vector)), nil
}

// status is the PSR, as the book has it.
func (p *processor) status() uint32 {
	regs := p.Regs
	return (1-regs[privileged])<<modeBit | regs[priority] | regs[flagN]<<2 | regs[flagZ]<<1 | regs[flagP]
}

func (p *processor) lookAgainLater() { p.Regs[nextLook] = keyInterval - p.Regs[ir.Fuel] }

// lookAtKeyboard requests one interrupt for each key, as lc3tools does. With no handler in the table it requests none.
func (p *processor) lookAtKeyboard(_, _, _ uint32) (uint32, error) {
	d := devices{p}
	switch {
	case p.handlerOf(keyboardVector) == 0:
	case p.edition == isa.Second:
		return 0, errNoInterrupts
	case !p.io.keyIsNew || !p.io.announced:
		if err := d.latchKey(false); err != nil {
			return 0, err
		}
		d.pace()
		p.io.announced = p.io.keyIsNew
		p.Regs[request] = keyboardPriority * ir.Bit(p.io.keyIsNew)
	}
	p.lookAgainLater()
	return 0, nil
}

// checkKeyboard comes before each instruction while the keyboard may interrupt.
func (l *lifter) checkKeyboard() {
	l.RetryIf(l.Compare(ir.NotNegative, 4, l.Clock(), l.Get(nextLook)), l.mode|listening|looking)
	l.RetryIf(l.Compare(ir.Below, 4, l.Get(priority), l.Get(request)), interrupted|listening)
}

// enterInterrupt is a call of the handler, which returns to this same instruction.
func (l *lifter) enterInterrupt() {
	l.Describe(l.in.Address, ir.System)
	l.Uncount()
	l.goOnIn(unguarded)
	l.Call(l.load(l.Const(keyboardVector)))
	l.enterSupervisor(l.Const(l.in.Address))
	l.Put(priority, l.Get(request))
	l.Put(request, l.Const(0))
}
