package x86

import (
	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
)

// A shift moves x by a count from 1 to 31. Intel defines OF only for a count of 1; here it is that of the last step.
type shift func(l *lifter, x, count ir.Value) ir.Value

// shifting adds the rule that a count of 0 changes nothing, not even the flags.
func shifting(move shift) func(*lifter) {
	return func(l *lifter) {
		given := l.Args[len(l.Args)-1]
		x, count := l.read(l.Args[0]), l.AndConst(l.read(given), 31)
		if given.Kind == isa.Immediate && given.Value&31 != 0 {
			l.write(l.Args[0], move(l, x, count))
			return
		}
		before := make([]ir.Value, len(reg.Status))
		for i, flag := range reg.Status {
			before[i] = l.Get(flag)
		}
		result := move(l, x, count)
		for i, flag := range reg.Status {
			l.Put(flag, l.Select(count, l.Get(flag), before[i]))
		}
		l.write(l.Args[0], l.Select(count, result, x))
	}
}

func (l *lifter) topBit(x ir.Value) ir.Value { return l.Bit(x, l.bits()-1) }

// shifted sets the flags of a shift, given the operand as it was one step before the end.
func (l *lifter) shifted(nearly, result, carry ir.Value) ir.Value {
	l.describeResult(l.size, result)
	l.clearFlags(reg.AF)
	l.Put(reg.CF, carry)
	l.Put(reg.OF, l.topBit(l.Xor(nearly, result)))
	return result
}

func (l *lifter) shiftLeft(x, count ir.Value) ir.Value {
	nearly := l.Shl(x, l.AddConst(count, -1))
	return l.shifted(nearly, l.Shl(x, count), l.topBit(nearly))
}

func (l *lifter) shiftRight(x, count ir.Value) ir.Value {
	nearly := l.Shr(x, l.AddConst(count, -1))
	return l.shifted(nearly, l.Shr(x, count), l.Bit(nearly, 0))
}

func (l *lifter) shiftRightSigned(x, count ir.Value) ir.Value {
	x = l.SignExtend(l.size, x)
	nearly := l.Sar(x, l.AddConst(count, -1))
	return l.shifted(nearly, l.Sar(x, count), l.Bit(nearly, 0))
}

// funnel returns the upper 32 bits of high:low shifted left by 0 to 31.
func (l *lifter) funnel(high, low, count ir.Value) ir.Value {
	return l.Or(l.Shl(high, count), l.Shr(l.shr(low, 1), l.Complement(count)))
}

func (l *lifter) shiftLeftDouble(x, count ir.Value) ir.Value {
	incoming := l.shl(l.read(l.Args[1]), 32-l.bits())
	nearly := l.funnel(x, incoming, l.AddConst(count, -1))
	return l.shifted(nearly, l.funnel(x, incoming, count), l.topBit(nearly))
}

func (l *lifter) shiftRightDouble(x, count ir.Value) ir.Value {
	incoming := l.read(l.Args[1])
	if l.size == 2 {
		return l.shiftRight(l.Or(l.shl(incoming, 16), x), count)
	}
	by := func(n ir.Value) ir.Value { return l.Or(l.Shr(x, n), l.Shl(l.shl(incoming, 1), l.Complement(n))) }
	nearly := by(l.AddConst(count, -1))
	return l.shifted(nearly, by(count), l.Bit(nearly, 0))
}

// rotated turns the operand left by any count.
func (l *lifter) rotated(x, count ir.Value) ir.Value {
	copies := map[uint8]uint32{1: 0x01010101, 2: 0x00010001, 4: 1}[l.size]
	return l.RotateLeft(l.Mul(x, l.Const(copies)), count)
}

func (l *lifter) turnedLeft(result, carry ir.Value) ir.Value {
	l.Put(reg.CF, carry)
	l.Put(reg.OF, l.Xor(l.topBit(result), carry))
	return result
}

func (l *lifter) turnedRight(result, carry ir.Value) ir.Value {
	l.Put(reg.CF, carry)
	l.Put(reg.OF, l.topBit(l.Xor(result, l.shl(result, 1))))
	return result
}

func (l *lifter) rotateLeft(x, count ir.Value) ir.Value {
	result := l.rotated(x, count)
	return l.turnedLeft(result, l.Bit(result, 0))
}

func (l *lifter) rotateRight(x, count ir.Value) ir.Value {
	result := l.rotated(x, l.Neg(count))
	return l.turnedRight(result, l.topBit(result))
}

// ringCount reduces a count to less than one turn of the operand and the carry together.
func (l *lifter) ringCount(count ir.Value) ir.Value {
	if l.size < 4 {
		_, count = l.Div(count, l.Const(l.bits()+1))
	}
	return count
}

func (l *lifter) rotateLeftThroughCarry(x, count ir.Value) ir.Value {
	count, carry := l.ringCount(count), l.Get(reg.CF)
	wrapped := l.Shr(x, l.Sub(l.Const(l.bits()), count)) // its lowest bit is the new carry
	result := l.Or(l.Or(l.Shl(x, count), l.Shl(carry, l.AddConst(count, -1))), l.shr(wrapped, 1))
	return l.turnedLeft(l.Select(count, result, x), l.Select(count, l.Bit(wrapped, 0), carry))
}

func (l *lifter) rotateRightThroughCarry(x, count ir.Value) ir.Value {
	count, carry := l.ringCount(count), l.Get(reg.CF)
	result := l.Or(l.Shr(x, count), l.Shl(l.Or(l.shl(x, 1), carry), l.Sub(l.Const(l.bits()), count)))
	return l.turnedRight(l.Select(count, result, x), l.Select(count, l.Bit(l.Shr(x, l.AddConst(count, -1)), 0), carry))
}

// testingBit copies a bit to CF, and then changes it if there is a change to make.
func testingBit(change func(b *ir.Builder, x, bit ir.Value) ir.Value) func(*lifter) {
	return func(l *lifter) {
		number := l.read(l.Args[1])
		if l.Args[0].Kind == isa.Memory && l.Args[1].Kind == isa.Register { // then the number reaches past the operand
			bytes := l.Sar(l.SignExtend(l.size, number), l.Const(3))
			l.address = l.Add(l.operandAddress(), l.AndConst(bytes, -uint32(l.size)))
		}
		x, number := l.read(l.Args[0]), l.AndConst(number, l.bits()-1)
		l.Put(reg.CF, l.Bit(l.Shr(x, number), 0))
		if change != nil {
			l.write(l.Args[0], change(l.Builder, x, l.Shl(l.Const(1), number)))
		}
	}
}

// scanBits leaves the destination alone if no bit is set, as processors do.
func (l *lifter) scanBits() {
	x := l.read(l.Args[1])
	found := l.Sub(l.Const(31), l.LeadingZeros(x))
	skipped := l.Sub(l.Const(l.bits()-1), found)
	if l.Op == "bsf" {
		found = l.OnesCount(l.And(l.AddConst(x, -1), l.Complement(x)))
		skipped = l.Select(x, found, l.Const(l.bits()))
	}
	l.chargeSkipped(skipped)
	l.write(l.Args[0], l.Select(x, found, l.GetPart(part(l.Args[0]))))
	l.Put(reg.ZF, l.isZero(l.size, x))
}
