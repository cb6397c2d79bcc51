package ir

// Bits is what is known of a value. The zero Bits knows nothing.
//
// The optimiser and the flow analysis use it for bits that are the same on every run,
// and the checker for bits that do not depend on anything that the program left unset.
type Bits struct {
	known uint32
	ones  uint32 // those of the known bits that are 1
}

const everyBit = ^uint32(0)

// Exactly knows all of a value.
func Exactly(value uint32) Bits { return Bits{everyBit, value} }

// Partly knows a value, but for some bits.
func Partly(value, unknown uint32) Bits { return Bits{^unknown, value &^ unknown} }

// Unknown returns the bits that are not known.
func (b Bits) Unknown() uint32 { return ^b.known }

// Exact reports whether every bit is known.
func (b Bits) Exact() bool { return b.known == everyBit }

// Value returns the value, if all of it is known.
func (b Bits) Value() (uint32, bool) { return b.ones, b.Exact() }

// Most returns the bits that may be 1, which is also the largest that the value can be, unsigned.
func (b Bits) Most() uint32 { return b.ones | ^b.known }

// Part returns size bytes from an offset, zero-extended.
func (b Bits) Part(offset, size uint8) Bits {
	return Partly(b.ones>>(8*offset)&Mask(size), b.Unknown()>>(8*offset)&Mask(size))
}

// Insert replaces the size bytes at offset by the low ones of part.
func (b Bits) Insert(offset, size uint8, part Bits) Bits {
	return Bits{Inserted(b.known, offset, size, part.known), Inserted(b.ones, offset, size, part.ones)}
}

// Meet returns what is known of a value that may be either.
func (b Bits) Meet(other Bits) Bits {
	return Partly(b.ones, b.Unknown()|other.Unknown()|(b.ones^other.ones))
}

// Known returns what is known of the result of an operation that computes, from what is known of its arguments.
// An absent argument is exactly 0. Same says that a and b are one value, whatever that is.
func (op *Op) Known(a, b, c, d Bits, same bool) Bits {
	unknown := op.unknownBits(a, b, c, d, same)
	if unknown == everyBit {
		return Bits{}
	}
	// The known bits are alike for all arguments that fit, so any will do to find them.
	return Partly(op.Eval(a.ones, b.ones, c.ones, d.ones), unknown)
}

func (op *Op) unknownBits(a, b, c, d Bits, same bool) uint32 {
	either := a.Unknown() | b.Unknown()
	switch {
	case either|c.Unknown()|d.Unknown() == 0, same && (op.Code == Sub || op.Code == Xor || op.Code == Compare):
		return 0
	case same && op.Code == Add:
		return a.Unknown() << 1
	case op.Copies(a, b):
		return either
	}
	switch op.Code {
	case And:
		return either & a.Most() & b.Most()
	case Or:
		return either &^ (a.ones | b.ones)
	case Xor:
		return either
	case Mul:
		if a.Most() == 0 || b.Most() == 0 {
			return 0
		}
		return either | -either
	case Add, Sub:
		return either | -either // a carry goes only upward
	case Shl, Shr, Sar, RotateLeft:
		if b.Unknown()%32 == 0 {
			return op.Eval(a.Unknown(), b.ones, 0, 0)
		}
	case OnesCount, LeadingZeros:
		return 63 // the result is at most 32
	case ZeroExtend, SignExtend, Insert:
		return op.Eval(a.Unknown(), b.Unknown(), 0, 0)
	case Compare:
		return Bit(!op.Cond.decided(op.Size, a.Part(0, op.Size), b.Part(0, op.Size)))
	case Select:
		if a.Exact() {
			return op.Eval(a.ones, b.Unknown(), c.Unknown(), 0)
		}
		return b.Meet(c).Unknown()
	case Floating:
		if op.Float.Compares() {
			return 1
		}
	default:
	}
	return everyBit
}

// Copies reports whether the operation adds or subtracts 0, which is how some guests move a register.
func (op *Op) Copies(a, b Bits) bool {
	return op.Code == Add && a.Most() == 0 || (op.Code == Add || op.Code == Sub) && b.Most() == 0
}

// decided reports whether the condition has one answer for all values that fit a and b, which are size bytes wide.
func (c Cond) decided(size uint8, a, b Bits) bool {
	sign := uint32(1) << (8*size - 1)
	switch c &^ 1 {
	case Equal:
		return a.Exact() && b.Exact() || (a.ones^b.ones)&a.known&b.known != 0
	case Below, BelowOrEqual:
		return c.Holds(size, a.ones, b.Most()) == c.Holds(size, a.Most(), b.ones)
	default:
	}
	leastA, mostA := a.signedRange(size, sign)
	leastB, mostB := b.signedRange(size, sign)
	least, most := leastA-mostB, mostA-leastB // of the difference, before it wraps round
	switch c &^ 1 {
	case Less:
		return (least < 0) == (most < 0)
	case LessOrEqual:
		return (least <= 0) == (most <= 0)
	case Overflow:
		return (least+int64(sign))>>(8*size) == (most+int64(sign))>>(8*size)
	case Negative:
		return least>>(8*size-1) == most>>(8*size-1)
	default:
		return false
	}
}

func (b Bits) signedRange(size uint8, sign uint32) (least, most int64) {
	either := b.Unknown() & sign
	return int64(int32(Signed(size, b.ones|either))), int64(int32(Signed(size, b.Most()&^either)))
}
