package x86

import (
	"errors"
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
)

// target reads where a jump or a call goes.
func (l *lifter) target() ir.Value {
	target := l.read(l.Args[0])
	if l.Args[0].Kind == isa.Target {
		l.chargeLandingAt(ir.Always, uint32(l.Args[0].Value))
	} else {
		l.chargeLanding(target)
	}
	return target
}

func (l *lifter) branchIf(condition ir.Value) {
	l.chargeLandingAt(ir.IfTaken, uint32(l.Args[0].Value))
	l.BranchIf(condition, uint32(l.Args[0].Value))
}

func (l *lifter) jump()   { l.Jump(l.target()) }
func (l *lifter) jumpIf() { l.branchIf(l.holds(l.Cond)) }

func jumpIfNoCount(size uint8) func(*lifter) {
	return func(l *lifter) { l.branchIf(l.isZero(size, l.get(isa.ECX, size))) }
}

// countDown decrements ECX, and reports whether any count is left.
func (l *lifter) countDown() ir.Value {
	count := l.AddConst(l.get(isa.ECX, 4), -1)
	l.set(isa.ECX, 4, count)
	return l.isNonzero(4, count)
}

func (l *lifter) loop() {
	again := l.countDown()
	switch l.Op {
	case "loope":
		again = l.And(again, l.holds(isa.Equal))
	case "loopne":
		again = l.And(again, l.holds(isa.Equal.Not()))
	}
	l.chargeLandingAt(ir.IfNotTaken, l.next())
	l.branchIf(again)
}

func (l *lifter) call() {
	target := l.target()
	l.push(4, l.Const(l.next()))
	l.Call(target)
}

func (l *lifter) ret() {
	target := l.Load(4, 1, l.Get(reg.ESP))
	l.chargeStackAlignment(l.Get(reg.ESP), 4, 0)
	l.chargeLanding(target)
	if l.p.runtime.Lift(l.Builder, l.pc) {
		// Failing here, with the call still on the stack, blames that call rather than the library.
		l.FailIf(l.CompareConst(ir.Equal, 4, target, l.p.codeEnd()), errPastTheEnd)
	}
	popped := int32(4)
	if len(l.Args) > 0 {
		popped += int32(l.Args[0].Value)
	}
	l.Put(reg.ESP, l.AddConst(l.Get(reg.ESP), popped))
	l.Return(target)
}

func (l *lifter) enter() {
	outer, levels := l.get(isa.EBP, 4), int32(l.Args[1].Value&31)
	frame, saved := l.AddConst(l.Get(reg.ESP), -4), []ir.Value{outer}
	for level := int32(1); level < levels; level++ {
		saved = append(saved, l.Load(4, 1, l.AddConst(outer, -4*level)))
	}
	if levels > 0 {
		saved = append(saved, frame)
	}
	l.push(4, saved...)
	l.set(isa.EBP, 4, frame)
	l.Put(reg.ESP, l.AddConst(l.Get(reg.ESP), -int32(l.Args[0].Value)))
}

func (l *lifter) leave() {
	l.Put(reg.ESP, l.get(isa.EBP, 4))
	l.set(isa.EBP, 4, l.pop(4))
}

// refuse ends the run at an instruction that Windows would not let a program run either.
func (l *lifter) refuse() {
	const breakpoint = 3
	switch {
	case l.Op == "int" && l.Args[0].Value == breakpoint:
		l.Fail(errors.New("int 3 is a breakpoint, and there is no debugger to stop in"))
	case l.Op == "int":
		l.Fail(fmt.Errorf("int %Xh asks for a service of DOS, the BIOS or Linux, which a Windows program cannot do: call the Irvine32 library instead", l.Args[0].Value))
	default:
		l.Fail(fmt.Errorf("a program may not run %s: only the operating system can", l.Op))
	}
}
