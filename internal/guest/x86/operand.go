package x86

import (
	"errors"
	"math/bits"

	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
)

// The selectors that Windows gives a 32-bit program.
const (
	codeSelector = 0x23
	dataSelector = 0x2B
)

var errSegment = errors.New("a 32-bit program must leave the segment registers alone: setting them belongs to 16-bit DOS programs")

// memory returns the operand that is in memory, or nil.
func (l *lifter) memory() *isa.Operand {
	for i := range l.Args {
		if l.Args[i].Kind == isa.Memory {
			return &l.Args[i]
		}
	}
	return nil
}

// part finds an 8, 16 or 32-bit register within the machine's.
func part(o isa.Operand) (whole ir.Reg, offset, size uint8) {
	if o.Size == 1 {
		return ir.Reg(o.Reg & 3), uint8(o.Reg >> 2), 1
	}
	return ir.Reg(o.Reg), 0, uint8(o.Size)
}

// get reads a general register.
func (l *lifter) get(r isa.Reg, size uint8) ir.Value { return l.read(isa.R(r, int(size))) }

// set writes a general register.
func (l *lifter) set(r isa.Reg, size uint8, v ir.Value) { l.write(isa.R(r, int(size)), v) }

// read gives an operand zero-extended.
func (l *lifter) read(o isa.Operand) ir.Value {
	switch o.Kind {
	case isa.Register:
		whole, offset, size := part(o)
		l.stalled = l.stalled || l.mode.wrotePartOf(whole, size)
		return l.GetPart(whole, offset, size)
	case isa.Memory:
		return l.Load(uint8(o.Size), 1, l.operandAddress())
	case isa.Segment:
		if o.Reg == isa.CS {
			return l.Const(codeSelector)
		}
		return l.Const(dataSelector)
	case isa.Immediate:
		if o.Size > 0 {
			return l.Const(uint32(o.Value) & ir.Mask(uint8(o.Size)))
		}
	case isa.Target, isa.Float:
	}
	return l.Const(uint32(o.Value))
}

func (l *lifter) write(o isa.Operand, v ir.Value) {
	switch o.Kind {
	case isa.Register:
		whole, offset, size := part(o)
		l.leaves = l.leaves.writing(whole, size)
		l.PutPart(whole, offset, size, v)
	case isa.Memory:
		l.Store(uint8(o.Size), 1, l.operandAddress(), v)
	default:
		l.FailIf(l.CompareConst(ir.NotEqual, 2, v, dataSelector), errSegment)
	}
}

// operandAddress is the address of the memory operand, as it was when first asked for.
func (l *lifter) operandAddress() ir.Value {
	if l.address == ir.None {
		o := l.memory()
		l.address = l.effectiveAddress(*o)
		if o.Base == isa.NoReg && o.Index == isa.NoReg {
			l.chargeAlignmentAt(uint32(o.Value), o.Size)
		} else {
			l.chargeAlignment(l.address, o.Size)
		}
	}
	return l.address
}

func (l *lifter) effectiveAddress(o isa.Operand) ir.Value {
	address := l.Const(0)
	if o.Base != isa.NoReg {
		address = l.get(o.Base, 4)
	}
	if o.Index != isa.NoReg {
		address = l.Add(address, l.shl(l.get(o.Index, 4), uint32(bits.TrailingZeros8(o.Scale))))
	}
	return l.AddConst(address, int32(o.Value))
}

// load reads memory that an instruction implies.
func (l *lifter) load(size uint8, address ir.Value) ir.Value {
	l.chargeAlignment(address, int(size))
	return l.Load(size, 1, address)
}

func (l *lifter) store(size uint8, address, v ir.Value) {
	l.chargeAlignment(address, int(size))
	l.Store(size, 1, address, v)
}

func (l *lifter) shl(x ir.Value, count uint32) ir.Value { return l.Shl(x, l.Const(count)) }
func (l *lifter) shr(x ir.Value, count uint32) ir.Value { return l.Shr(x, l.Const(count)) }

// signOf fills all 32 bits with the sign of x's low size bytes.
func (l *lifter) signOf(size uint8, x ir.Value) ir.Value {
	return l.Sar(l.SignExtend(size, x), l.Const(31))
}

func (l *lifter) isZero(size uint8, x ir.Value) ir.Value { return l.CompareConst(ir.Equal, size, x, 0) }

func (l *lifter) isNonzero(size uint8, x ir.Value) ir.Value {
	return l.CompareConst(ir.NotEqual, size, x, 0)
}
