package m68k

import (
	"errors"
	"fmt"

	"perf/internal/ir"
	"perf/internal/machine"
)

// exception is one of the processor's exceptions. There is no operating system to handle it, so it ends the run.
type exception struct {
	vector  uint32
	message string
}

func (e *exception) Error() string { return e.message }

const (
	vectorAddressError = 3
	vectorIllegal      = 4
	vectorZeroDivide   = 5
	vectorBounds       = 6
	vectorOverflow     = 7
	vectorPrivilege    = 8
	vectorLineA        = 10
	vectorLineF        = 11
	vectorTraps        = 32
)

func privileged(lift func(*lifter)) func(*lifter) {
	return func(l *lifter) {
		inUserMode := l.CompareConst(ir.Equal, 4, l.AndConst(l.Get(system), supervisor), 0)
		l.FailIf(inUserMode, &exception{vectorPrivilege, "privilege violation: this instruction needs supervisor mode"})
		lift(l)
	}
}

// stop waits for an interrupt, and there are none.
func (l *lifter) stop() {
	l.writeStatus(statusRegister, l.readSource())
	l.Fail(machine.Halt(0))
}

func (l *lifter) checkBounds() {
	_, x, bound := l.operands()
	outside := l.Or(l.CompareConst(ir.Less, 2, x, 0), l.Compare(ir.Greater, 2, x, bound))
	l.FailIf(outside, &exception{vectorBounds, "chk failed: the register is negative or above its bound"})
	l.setFlags(x, l.Const(0))
}

func (l *lifter) trapOnOverflow() {
	l.FailIf(l.Get(flagV), &exception{vectorOverflow, "trapv failed: the last operation overflowed"})
}

func (l *lifter) trap() {
	const palmTrap, palmCalls = 15, 0xa
	message := fmt.Sprintf("trap #%d has no handler: there is no operating system here, so end the program with rts", l.source.value)
	if l.source.value == palmTrap {
		if call, err := l.fetch(l.next); err == nil && call>>12 == palmCalls {
			message = fmt.Sprintf("this is Palm OS call 0x%X, and there is no Palm OS here", call)
		}
	}
	l.Fail(&exception{vectorTraps + l.source.value, message})
}

func (l *lifter) illegal() {
	vector := uint32(vectorIllegal)
	switch l.word >> 12 {
	case 0xa:
		vector = vectorLineA
	case 0xf:
		vector = vectorLineF
	}
	l.Fail(&exception{vector, fmt.Sprintf("illegal instruction %#04x: did the program run into data?", l.word)})
}

// explain rewords a fault of memory as a 68000 programmer knows it.
func explain(fault error) error {
	access, ok := errors.AsType[*machine.AccessError](fault)
	if !ok {
		return fault
	}
	switch {
	case access.Problem == machine.Misaligned && access.Access == machine.Execute:
		return &exception{vectorAddressError, fmt.Sprintf("address error: jump to the odd address %#x", access.Address)}
	case access.Problem == machine.Misaligned:
		return &exception{vectorAddressError, fmt.Sprintf(
			"address error: a word or long at the odd address %#x (is an .even missing?)", access.Address)}
	case access.Problem == machine.Unmapped && access.Access != machine.Execute && access.Address < libraryBase:
		return fmt.Errorf("%w (a null pointer, or a number that lacks its #?)", fault)
	default:
		return fault
	}
}
