package check

import "perf/internal/core/ir"

const everyBit = ^uint32(0)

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
	address  uint32 // of unset memory
	reported bool
}

func (t taint) within(mask uint32) taint {
	t.bits &= mask
	if t.bits == 0 {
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

func (b *bytes) clean() bool { return b[0].bits|b[1].bits|b[2].bits|b[3].bits == 0 }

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
