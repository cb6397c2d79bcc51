package x86

import (
	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
)

// parity is 1 if the low byte has an even number of ones.
func (l *lifter) parity(result ir.Value) ir.Value {
	return l.AndConst(l.Complement(l.OnesCount(l.ZeroExtend(1, result))), 1)
}

// describeResult sets the flags that depend on the result alone.
func (l *lifter) describeResult(size uint8, result ir.Value) {
	l.Put(reg.ZF, l.isZero(size, result))
	l.Put(reg.SF, l.CompareConst(ir.Negative, size, result, 0))
	l.Put(reg.PF, l.parity(result))
}

// halfCarry is the carry or borrow at bit 4 when x and y gave result.
func (l *lifter) halfCarry(x, y, result ir.Value) ir.Value {
	return l.Bit(l.Xor(l.Xor(x, y), result), 4)
}

func (l *lifter) holds(cond isa.Cond) ir.Value {
	var v ir.Value
	switch cond &^ 1 {
	case isa.Overflow:
		v = l.Get(reg.OF)
	case isa.Below:
		v = l.Get(reg.CF)
	case isa.Equal:
		v = l.Get(reg.ZF)
	case isa.BelowOrEqual:
		v = l.Or(l.Get(reg.CF), l.Get(reg.ZF))
	case isa.Sign:
		v = l.Get(reg.SF)
	case isa.Parity:
		v = l.Get(reg.PF)
	case isa.Less:
		v = l.Xor(l.Get(reg.SF), l.Get(reg.OF))
	default:
		v = l.Or(l.Get(reg.ZF), l.Xor(l.Get(reg.SF), l.Get(reg.OF)))
	}
	if cond&1 != 0 {
		return l.Not(v)
	}
	return v
}

func (l *lifter) packFlags(flags []reg.FlagBit) ir.Value {
	packed := l.Const(reg.FixedFlags)
	for _, flag := range flags {
		packed = l.Or(packed, l.shl(l.Get(flag.Reg), flag.Bit))
	}
	return packed
}

func (l *lifter) unpackFlags(flags []reg.FlagBit, packed ir.Value) {
	for _, flag := range flags {
		l.Put(flag.Reg, l.Bit(packed, flag.Bit))
	}
}

func setting(flag ir.Reg, to uint32) func(*lifter) {
	return func(l *lifter) { l.Put(flag, l.Const(to)) }
}
