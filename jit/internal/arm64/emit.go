package arm64

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/arm64"

	"perf/jit/internal/codegen"
	"perf/jit/internal/goasm"
)

// By size in bytes.
var (
	loads  = [9]obj.As{1: arm64.AMOVBU, 2: arm64.AMOVHU, 4: arm64.AMOVWU, 8: arm64.AMOVD}
	stores = [9]obj.As{1: arm64.AMOVB, 2: arm64.AMOVH, 4: arm64.AMOVW, 8: arm64.AMOVD}
)

// emit emits an instruction with one source.
func (h *host) emit(as obj.As, from, to obj.Addr) { h.instruction(as, from, obj.REG_NONE, to) }

// apply emits to = left op right. The encoder builds a constant that does not fit in a register of its own.
func (h *host) apply(as obj.As, to, left int16, right obj.Addr) {
	h.instruction(as, right, left, reg(to))
}

// applyThree is apply, for an instruction with a third source.
func (h *host) applyThree(as obj.As, to, left int16, right, third obj.Addr) {
	h.instruction(as, right, left, reg(to)).RestArgs = []obj.Addr{third}
}

// test emits a comparison. Nothing else that we emit changes the processor's flags.
func (h *host) test(as obj.As, left int16, right obj.Addr) {
	h.Compared = goasm.Comparison{}
	h.instruction(as, right, left, obj.Addr{})
}

func (h *host) instruction(as obj.As, from obj.Addr, middle int16, to obj.Addr) *obj.Prog {
	p := h.Add(as, from, to)
	p.Reg = middle
	// The encoder mistakes the constant 0 for R0, and a 32-bit mask for a 64-bit one, unless this has rewritten them.
	arm64.Linkarm64.Progedit(p.Ctxt, p, nil)
	return p
}

// constant sets a register. The encoder looks for a pattern of bits in all 64 of a number, and so makes
// nonsense of some, such as 0xf000000f, unless both halves are alike.
func (h *host) constant(r int16, n uint32) {
	h.emit(arm64.AMOVW, obj.Addr{Type: obj.TYPE_CONST, Offset: int64(n)<<32 | int64(n)}, reg(r))
}

// branchOn emits a branch that tests a register, such as CBZ.
func (h *host) branchOn(as obj.As, r int16, to codegen.Label) { h.Branch(as, to).From = reg(r) }

// choose emits to = condition ? then : otherwise.
func (h *host) choose(condition, to, then, otherwise int16) {
	h.applyThree(arm64.ACSELW, to, then, reg(condition), reg(otherwise))
}

// plus returns a register that holds r+n: r itself, or else x.
func (h *host) plus(r int16, n uint32) int16 {
	if n == 0 {
		return r
	}
	h.apply(arm64.AADDW, x, r, imm(n))
	return x
}

func (h *host) load(size uint8, r, base int16, offset uint32) {
	h.emit(loads[size], h.reach(size, base, offset), reg(r))
}

func (h *host) storeWord(r, base int16, offset uint32) {
	h.emit(stores[4], reg(r), h.reach(4, base, offset))
}

// reach returns the operand for an aligned field at any distance from a base. Left to itself,
// the encoder would load a long offset from a pool of constants.
func (h *host) reach(size uint8, base int16, offset uint32) obj.Addr {
	const span = 1 << 12 // of an instruction's offset, in units of the size
	if near := offset % (span * uint32(size)); near != offset {
		h.apply(arm64.AADD, far, base, imm(offset-near))
		base, offset = far, near
	}
	return obj.Addr{Type: obj.TYPE_MEM, Reg: base, Offset: int64(offset)}
}

func reg(r int16) obj.Addr { return obj.Addr{Type: obj.TYPE_REG, Reg: r} }

func imm(v uint32) obj.Addr { return obj.Addr{Type: obj.TYPE_CONST, Offset: int64(int32(v))} }

func shifted(r int16, left uint32) obj.Addr {
	return obj.Addr{Type: obj.TYPE_SHIFT, Offset: int64(r&31)<<16 | arm64.SHIFT_LL | int64(left)<<10}
}

func indexed(base, index int16) obj.Addr {
	return obj.Addr{Type: obj.TYPE_MEM, Reg: base, Index: index}
}
