package m68k

import (
	"perf/internal/core/ir"
	"perf/internal/guest/m68k/encode"
)

// setFlags sets N, Z, V and C as for x-y. With y = 0 that is what moves and logic do.
func (l *lifter) setFlags(x, y ir.Value) {
	l.Put(flagN, l.Compare(ir.Negative, l.size, x, y))
	l.Put(flagZ, l.Compare(ir.Equal, l.size, x, y))
	l.setOverflowAndCarry(x, y)
}

func (l *lifter) setOverflowAndCarry(x, y ir.Value) {
	l.Put(flagV, l.Compare(ir.Overflow, l.size, x, y))
	l.Put(flagC, l.Compare(ir.Below, l.size, x, y))
}

// result stores a value and sets the flags from it.
func (l *lifter) result(to place, v ir.Value) {
	l.setFlags(v, l.Const(0))
	l.write(to, v) // last, for when it is the flags that are written
}

func (l *lifter) signOf(v ir.Value) ir.Value { return l.Bit(v, l.bits()-1) }

const never = 1 // the condition "f"

// holds tests the instruction's condition. Each even one is the opposite of the next.
func (l *lifter) holds() ir.Value {
	var odd ir.Value
	switch encode.Conditions[l.condition()|1] {
	case "f":
		odd = l.Const(0)
	case "ls":
		odd = l.Or(l.Get(flagC), l.Get(flagZ))
	case "cs":
		odd = l.Get(flagC)
	case "eq":
		odd = l.Get(flagZ)
	case "vs":
		odd = l.Get(flagV)
	case "mi":
		odd = l.Get(flagN)
	case "lt":
		odd = l.Xor(l.Get(flagN), l.Get(flagV))
	case "le":
		odd = l.Or(l.Xor(l.Get(flagN), l.Get(flagV)), l.Get(flagZ))
	}
	if l.condition()%2 == 0 {
		return l.Not(odd)
	}
	return odd
}

func (l *lifter) packFlags() ir.Value {
	packed := l.Get(flagC)
	for flag := flagV; flag <= flagX; flag++ {
		packed = l.Or(packed, l.Shl(l.Get(flag), l.Const(uint32(flag-flagC))))
	}
	return packed
}

// writeStatus writes the condition codes or the whole status register.
func (l *lifter) writeStatus(which mode, v ir.Value) {
	for flag := flagC; flag <= flagX; flag++ {
		l.Put(flag, l.Bit(v, uint32(flag-flagC)))
	}
	if which == statusRegister {
		// Only the supervisor gets here, so the stacks change places just when this leaves that mode.
		stays, own, other := l.AndConst(v, supervisor), l.Get(sp), l.Get(otherStack)
		l.Put(sp, l.Select(stays, own, other))
		l.Put(otherStack, l.Select(stays, other, own))
		l.Put(system, l.AndConst(v, systemBits))
	}
}
