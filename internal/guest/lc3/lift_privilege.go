package lc3

import (
	"perf/internal/core/ir"
	"perf/internal/guest/lc3/isa"
)

// This file lifts what differs most between the editions: protection, and the ways into and out of privileged mode.

const (
	pageShift    = 12
	modeBit      = 15 // of the PSR: set means privileged in PennSim, and user mode in the third edition
	priorityBits = 0x0700
)

var (
	refuseByMPR  = &ir.Helper{Name: ir.Failing, Run: forbiddenByMPR}
	refuseToUser = &ir.Helper{Name: ir.Failing, Run: forbiddenToUser}
)

// restricted is whether some memory is out of bounds.
func (l *lifter) restricted() ir.Value {
	if l.p.unprotected {
		return l.Const(0)
	}
	user := l.CompareConst(ir.Equal, 4, l.Get(privileged), 0)
	if l.p.edition == isa.Third {
		return user
	}
	return l.And(user, l.CompareConst(ir.NotEqual, wordBytes, l.Get(mpr), everyPage))
}

func (l *lifter) guard(address ir.Value) {
	switch {
	case l.mode != guarded:
	case l.p.edition == isa.Third:
		outside := l.CompareConst(ir.AboveOrEqual, 4, l.AddConst(address, -isa.UserBase), isa.DeviceBase-isa.UserBase)
		l.InvokeIf(outside, refuseToUser, address)
	default:
		// An address that is no 16-bit number finds a bit above the MPR's, and goes on to its own fault.
		closed := l.Shr(l.Xor(l.Get(mpr), l.Const(everyPage)), l.Shr(address, l.Const(pageShift)))
		l.InvokeIf(l.AndConst(closed, 1), refuseByMPR, address, l.Get(mpr))
	}
}

func (l *lifter) jumpToUser() {
	l.jump()
	l.Put(privileged, l.Const(0))
	l.goOnIn(undecided)
}

func (l *lifter) trap() {
	l.mode = unguarded
	l.goOnIn(unguarded)
	l.Call(l.load(l.Const(uint32(l.in.Vector()))))
	next := l.Const(l.in.Address + 1)
	switch l.p.edition {
	case isa.Third:
		l.enterSupervisor(next)
	case isa.Second:
		l.Put(r7, next)
		l.Put(privileged, l.Const(1))
	default:
		l.Put(r7, next)
	}
}

// enterSupervisor pushes the PSR and the address to resume at, on the supervisor's stack.
func (l *lifter) enterSupervisor(resume ir.Value) {
	status, wasPrivileged := l.status(), l.Get(privileged)
	l.fromUser = l.Not(wasPrivileged)
	l.swapStacksUnless(wasPrivileged)
	l.push(status)
	l.push(resume)
	l.Put(privileged, l.Const(1))
}

func (l *lifter) returnFromInterrupt() {
	l.FailIf(l.CompareConst(ir.Equal, 4, l.Get(privileged), 0), errUserRTI)
	l.goOnIn(undecided)
	target := l.pop()
	l.Return(target)
	if l.p.edition == isa.Second {
		// PennSim takes the PC and the PSR from the same word.
		l.setStatus(target, l.Bit(target, modeBit))
		return
	}
	status := l.pop()
	l.setStatus(status, l.Not(l.Bit(status, modeBit)))
	l.swapStacksUnless(l.Get(privileged))
}

// status is the third edition's PSR.
func (l *lifter) status() ir.Value {
	status := l.Or(l.Get(priority), l.Select(l.Get(privileged), l.Const(0), l.Const(1<<modeBit)))
	for flag := flagP; flag <= flagN; flag++ {
		status = l.Or(status, l.Shl(l.Get(flag), l.Const(uint32(flag-flagP))))
	}
	return status
}

func (l *lifter) setStatus(status, isPrivileged ir.Value) {
	for flag := flagP; flag <= flagN; flag++ {
		l.Put(flag, l.Bit(status, uint32(flag-flagP)))
	}
	l.Put(priority, l.AndConst(status, priorityBits))
	l.Put(privileged, isPrivileged)
}

func (l *lifter) swapStacksUnless(condition ir.Value) {
	own, other := l.Get(r6), l.Get(otherStack)
	l.Put(r6, l.Select(condition, own, other))
	l.Put(otherStack, l.Select(condition, other, own))
}

func (l *lifter) push(v ir.Value) {
	l.write(r6, l.AddConst(l.read(uint8(r6)), -1))
	l.store(l.read(uint8(r6)), v)
}

func (l *lifter) pop() ir.Value {
	top := l.read(uint8(r6))
	l.write(r6, l.AddConst(top, 1))
	return l.load(top)
}
