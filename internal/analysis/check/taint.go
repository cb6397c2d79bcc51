package check

import "perf/internal/core/ir"

// taint says which bits of a value the program has no right to rely on, and why.
// Copying such bits is harmless, which is what lets a subroutine save a register that nobody set.
type taint struct {
	bits    uint32
	origin  *origin
	readAt  uint32 // the user's instruction that took them from their origin
	wasRead bool
	whole   bool // none of what was read had been set
	worked  bool // arithmetic has been done on them, so this is no mere copy
}

// origin is one occasion on which a place came to hold nothing reliable. It is reported at most once.
type origin struct {
	rule     string
	reg      ir.Reg
	call     uint32 // across which a scratch register was lost
	reported bool
}

func (t taint) within(mask uint32) taint {
	if t.bits &= mask; t.bits == 0 {
		return taint{}
	}
	return t
}

// or joins two taints. Where both have bits, the first is the one blamed.
func (t taint) or(other taint) taint {
	if t.bits == 0 {
		return other
	}
	t.bits, t.worked = t.bits|other.bits, t.worked || other.worked
	return t
}

// bytes holds the taints of a register, each in its place in the word. Its parts may have different histories.
type bytes [4]taint

func (b *bytes) get(offset, size uint8) taint {
	var t taint
	for _, part := range b[offset : offset+size] {
		t = t.or(part)
	}
	t.bits >>= 8 * offset
	return t
}

func (b *bytes) put(offset, size uint8, t taint) {
	t.bits <<= 8 * offset
	for i := offset; i < offset+size; i++ {
		b[i] = t.within(0xff << (8 * i))
	}
}

// operand is a value, with the bits of it that might as well have been anything.
type operand struct{ value, unset uint32 }

const everyBit = ^uint32(0)

// unsetBits returns the bits of an operation's result that depend on unset ones. same says that a and b are one value.
func unsetBits(op *ir.Op, a, b, c operand, same bool) uint32 {
	either := a.unset | b.unset
	switch {
	case same && (op.Code == ir.Sub || op.Code == ir.Xor || op.Code == ir.Compare):
		return 0
	case same && op.Code == ir.Add:
		return a.unset << 1
	case isCopy(op, a, b):
		return either
	}
	switch op.Code {
	case ir.And:
		return either & (a.unset | a.value) & (b.unset | b.value)
	case ir.Or:
		return either & (a.unset | ^a.value) & (b.unset | ^b.value)
	case ir.Xor:
		return either
	case ir.Mul:
		if a == (operand{}) || b == (operand{}) {
			return 0
		}
		return either | -either
	case ir.Add, ir.Sub:
		return either | -either // a carry goes only upward
	case ir.Shl, ir.Shr, ir.Sar, ir.RotateLeft:
		if b.unset&31 == 0 {
			return op.Eval(a.unset, b.value, 0)
		}
	case ir.ZeroExtend, ir.SignExtend, ir.Insert:
		return op.Eval(a.unset, b.unset, 0)
	case ir.Compare:
		return ir.Bit(!decided(op, a, b))
	case ir.Select:
		if a.unset == 0 {
			return op.Eval(a.value, b.unset, c.unset)
		}
		return b.unset | c.unset | (b.value ^ c.value)
	}
	return everyBit
}

// isCopy knows the addition of 0, which is how the LC-3 and MIPS move a register.
func isCopy(op *ir.Op, a, b operand) bool {
	return op.Code == ir.Add && a == operand{} || (op.Code == ir.Add || op.Code == ir.Sub) && b == operand{}
}

// decided reports whether a comparison comes out the same at all the extremes of its unset bits.
func decided(op *ir.Op, a, b operand) bool {
	mask := ir.Mask(op.Size)
	unset := (a.unset | b.unset) & mask
	if op.Cond == ir.Equal || op.Cond == ir.NotEqual {
		return unset == 0 || (a.value^b.value)&mask&^unset != 0
	}
	sign := mask ^ mask>>1
	extremes := [...]uint32{0, everyBit, sign, ^sign}
	holds := op.Cond.Holds(op.Size, a.value, b.value)
	for _, x := range extremes {
		for _, y := range extremes {
			if op.Cond.Holds(op.Size, a.value&^a.unset|x&a.unset, b.value&^b.unset|y&b.unset) != holds {
				return false
			}
		}
	}
	return true
}
