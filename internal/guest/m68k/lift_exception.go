package m68k

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/m68k/tasks"
)

// raise pushes a frame on the supervisor's stack and calls the handler. A vector that was never set is odd.
func (l *lifter) raise(e *exception, resume uint32) {
	if !l.vectored {
		l.Fail(e)
		return
	}
	handler := l.load(4, l.Const(4*e.vector))
	l.FailIf(l.AndConst(handler, 1), e)
	l.enterHandler(handler, resume)
}

func (l *lifter) enterHandler(handler ir.Value, resume uint32) {
	const frameSize = 6
	inSupervisor, own, other := l.AndConst(l.Get(system), supervisor), l.Get(sp), l.Get(otherStack)
	top := l.AddConst(l.Select(inSupervisor, own, other), -frameSize)
	l.store(2, top, l.Or(l.Get(system), l.packFlags()))
	l.store(4, l.AddConst(top, 2), l.Const(resume))
	l.Put(sp, top)
	l.Put(otherStack, l.Select(inSupervisor, other, own))
	l.Put(system, l.Or(l.AndConst(l.Get(system), systemBits&^tracing), l.Const(supervisor)))
	l.Call(handler)
}

// raiseIf leaves the exception to a variant of the instruction, so that the usual one stays plain.
func (l *lifter) raiseIf(condition ir.Value, e *exception) {
	if l.vectored {
		l.retryIf(condition, raising)
	} else {
		l.FailIf(condition, e)
	}
}

// raiseOwn is that variant.
func (l *lifter) raiseOwn() {
	switch l.name {
	case "chk":
		plusOperands(checkedExceptionCycles)(l)
		_, x, bound := l.operands()
		foundAtOnce := l.Or(l.Compare(ir.Greater, 2, x, bound), l.Compare(ir.Negative, 2, bound, x))
		l.chargeTwoEach(causeSigns, l.Not(foundAtOnce), 1)
		l.setFlags(x, l.Const(0))
		l.raise(errBounds, l.next)
	case "divu", "divs":
		plusOperands(checkedExceptionCycles)(l)
		l.readSource()
		l.Put(flagC, l.Const(0))
		l.raise(errZeroDivide, l.next)
	case "trapv":
		flat(exceptionCycles)(l)
		l.raise(errOverflow, l.next)
	default:
		flat(exceptionCycles)(l)
		l.raise(errPrivilege, l.afterRefusal())
	}
}

// afterRefusal is where RTE goes after a privilege violation, or an instruction of line A or F.
// A 68000 tries the instruction again. EASy68K goes on at its second word, and courses' handlers count on that.
func (l *lifter) afterRefusal() uint32 {
	if l.skipsRefused {
		return l.address + 2
	}
	return l.address
}

func privileged(lift func(*lifter)) func(*lifter) {
	return func(l *lifter) {
		l.raiseIf(l.CompareConst(ir.Equal, 4, l.AndConst(l.Get(system), supervisor), 0), errPrivilege)
		lift(l)
	}
}

// stop waits for an interrupt. If none can come, it ends the program.
func (l *lifter) stop() {
	l.writeStatus(statusRegister, l.readSource())
	if l.listening == 0 {
		l.Fail(machine.Halt(0))
		return
	}
	l.Invoke(l.interrupts.stop)
	l.stayStopped()
}

func (l *lifter) checkBounds() {
	_, x, bound := l.operands()
	outside := l.Or(l.CompareConst(ir.Less, 2, x, 0), l.Compare(ir.Greater, 2, x, bound))
	l.raiseIf(outside, errBounds)
	l.setFlags(x, l.Const(0))
}

func (l *lifter) trapOnOverflow() { l.raiseIf(l.Get(flagV), errOverflow) }

// systemTrap calls the operating system, on a Palm and in EASy68K.
const systemTrap = 15

func (l *lifter) trap() {
	const palmCalls = 0xa
	number := l.source.value
	message := fmt.Sprintf("trap #%d has no handler: there is no operating system here, so end the program with rts", number)
	switch {
	case l.tasks != nil && number == systemTrap:
		tasks.Services().Invoke(l.Builder, l.tasks)
		return
	case l.tasks != nil:
		message = fmt.Sprintf("trap #%d has no handler at $%X: EASy68K's own tasks are trap #15", number, 4*(vectorTraps+number))
	case number == systemTrap:
		if call, err := l.fetch(l.next); err == nil && call>>12 == palmCalls {
			message = fmt.Sprintf("this is Palm OS call 0x%X, and there is no Palm OS here", call)
		}
	}
	l.raise(&exception{vectorTraps + number, message}, l.next)
}

// simhalt is each word of EASy68K's SIMHALT, and also of its untouched memory.
const simhalt = 0xffff

const illegalWord = 0x4afc

func (l *lifter) illegal() {
	if l.tasks != nil && l.word == simhalt {
		l.Fail(machine.Halt(0))
		l.Waive()
		return
	}
	if l.endsAtIllegal && l.word == illegalWord {
		l.Fail(machine.Halt(0))
		l.Waive()
		return
	}
	vector, resume := uint32(vectorIllegal), l.address
	switch l.word >> 12 {
	case 0xa:
		vector, resume = vectorLineA, l.afterRefusal()
	case 0xf:
		vector, resume = vectorLineF, l.afterRefusal()
	}
	l.raise(&exception{vector, fmt.Sprintf("illegal instruction %#04x: did the program run into data?", l.word)}, resume)
}
