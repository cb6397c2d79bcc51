package x86

import (
	"errors"

	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
)

// operation computes a result from two operands, and sets the flags.
type operation func(l *lifter, x, y ir.Value) ir.Value

func storing(op operation) func(*lifter) {
	return func(l *lifter) { l.write(l.Args[0], op(l, l.read(l.Args[0]), l.read(l.Args[1]))) }
}

func discarding(op operation) func(*lifter) {
	return func(l *lifter) { op(l, l.read(l.Args[0]), l.read(l.Args[1])) }
}

func stepping(op operation) func(*lifter) {
	return func(l *lifter) { l.write(l.Args[0], op(l, l.read(l.Args[0]), l.Const(1))) }
}

func (l *lifter) addKeepingCarry(x, y ir.Value) ir.Value {
	result := l.Add(x, y)
	l.describeResult(l.size, result)
	l.Put(reg.AF, l.halfCarry(x, y, result))
	l.Put(reg.OF, l.Compare(ir.Overflow, l.size, result, y))
	return result
}

func (l *lifter) sum(x, y ir.Value) ir.Value {
	result := l.addKeepingCarry(x, y)
	l.Put(reg.CF, l.Compare(ir.Below, l.size, result, y))
	return result
}

func (l *lifter) subtractKeepingCarry(x, y ir.Value) ir.Value {
	result := l.Sub(x, y)
	l.Put(reg.ZF, l.Compare(ir.Equal, l.size, x, y))
	l.Put(reg.SF, l.Compare(ir.Negative, l.size, x, y))
	l.Put(reg.OF, l.Compare(ir.Overflow, l.size, x, y))
	l.Put(reg.PF, l.parity(result))
	l.Put(reg.AF, l.halfCarry(x, y, result))
	return result
}

func (l *lifter) difference(x, y ir.Value) ir.Value {
	l.Put(reg.CF, l.Compare(ir.Below, l.size, x, y))
	return l.subtractKeepingCarry(x, y)
}

func (l *lifter) sumWithCarry(x, y ir.Value) ir.Value {
	carry := l.Get(reg.CF)
	result := l.Add(l.Add(x, y), carry)
	l.describeResult(l.size, result)
	l.Put(reg.AF, l.halfCarry(x, y, result))
	l.Put(reg.OF, l.Bit(l.And(l.Xor(x, result), l.Xor(y, result)), l.bits()-1))
	l.Put(reg.CF, l.Or(l.Compare(ir.Below, l.size, result, y), l.And(carry, l.Compare(ir.Equal, l.size, result, y))))
	return result
}

func (l *lifter) differenceWithBorrow(x, y ir.Value) ir.Value {
	borrow := l.Get(reg.CF)
	result := l.Sub(l.Sub(x, y), borrow)
	l.describeResult(l.size, result)
	l.Put(reg.AF, l.halfCarry(x, y, result))
	l.Put(reg.OF, l.Bit(l.And(l.Xor(x, y), l.Xor(x, result)), l.bits()-1))
	l.Put(reg.CF, l.Or(l.Compare(ir.Below, l.size, x, y), l.And(borrow, l.Compare(ir.Equal, l.size, x, y))))
	return result
}

func (l *lifter) negate()     { l.write(l.Args[0], l.difference(l.Const(0), l.read(l.Args[0]))) }
func (l *lifter) complement() { l.write(l.Args[0], l.Complement(l.read(l.Args[0]))) }

func (l *lifter) exchangeAndAdd() {
	x, y := l.read(l.Args[0]), l.read(l.Args[1])
	l.write(l.Args[1], x)
	l.write(l.Args[0], l.sum(x, y))
}

func (l *lifter) compareAndExchange() {
	found, offered := l.read(l.Args[0]), l.read(l.Args[1])
	l.difference(l.get(isa.EAX, l.size), found)
	l.set(isa.EAX, l.size, found)
	l.write(l.Args[0], l.Select(l.Get(reg.ZF), offered, found))
}

func logical(combine func(b *ir.Builder, x, y ir.Value) ir.Value) operation {
	return func(l *lifter, x, y ir.Value) ir.Value {
		result := combine(l.Builder, x, y)
		l.describeResult(l.size, result)
		l.clearFlags(reg.CF, reg.OF, reg.AF)
		return result
	}
}

func (l *lifter) clearFlags(flags ...ir.Reg) {
	for _, flag := range flags {
		l.Put(flag, l.Const(0))
	}
}

// lowDigitOverflows is the first question of every decimal adjustment.
func (l *lifter) lowDigitOverflows(al ir.Value) ir.Value {
	return l.Or(l.Get(reg.AF), l.CompareConst(ir.Above, 1, l.AndConst(al, 15), 9))
}

// adjustPacked is DAA or DAS, as sign is 1 or -1.
func adjustPacked(sign int32) func(*lifter) {
	return func(l *lifter) {
		al := l.get(isa.EAX, 1)
		low, high := l.lowDigitOverflows(al), l.Or(l.Get(reg.CF), l.CompareConst(ir.Above, 1, al, 0x99))
		partly := l.Add(al, l.Mul(low, l.Const(uint32(6*sign))))
		result := l.Add(partly, l.Mul(high, l.Const(uint32(0x60*sign))))
		l.set(isa.EAX, 1, result)
		l.describeResult(1, result)
		l.clearFlags(reg.OF)
		l.Put(reg.AF, low)
		l.Put(reg.CF, l.Or(high, l.Bit(partly, 8)))
	}
}

// adjustUnpacked is AAA or AAS, as sign is 1 or -1.
func adjustUnpacked(sign int32) func(*lifter) {
	return func(l *lifter) {
		ax := l.get(isa.EAX, 2)
		carry := l.lowDigitOverflows(ax)
		l.set(isa.EAX, 2, l.AndConst(l.Add(ax, l.Mul(carry, l.Const(uint32(0x106*sign)))), 0xFF0F))
		l.Put(reg.AF, carry)
		l.Put(reg.CF, carry)
	}
}

func (l *lifter) numberBase() uint32 {
	if len(l.Args) == 0 {
		return 10
	}
	return uint32(l.Args[0].Value)
}

func (l *lifter) splitDigits() {
	if l.numberBase() == 0 {
		l.Fail(errors.New("division by zero"))
	}
	high, low := l.Div(l.get(isa.EAX, 1), l.Const(l.numberBase()))
	l.setDigits(l.Or(l.shl(high, 8), low))
}

func (l *lifter) joinDigits() {
	l.setDigits(l.ZeroExtend(1, l.Add(l.get(isa.EAX, 1), l.Mul(l.read(ah), l.Const(l.numberBase())))))
}

func (l *lifter) setDigits(ax ir.Value) {
	l.set(isa.EAX, 2, ax)
	l.describeResult(1, ax)
	l.clearFlags(reg.CF, reg.OF, reg.AF)
}
