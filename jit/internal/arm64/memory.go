package arm64

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/arm64"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/jit/internal/codegen"
)

// A place is here the distance from machine.MemoryStart, so that one index serves both a byte and its attribute.

var swaps = [5]obj.As{2: arm64.AREV16W, 4: arm64.AREVW}

func (h *host) Load(op *ir.Op, to, address codegen.Location, windows []machine.Window, slow codegen.Label) {
	work := registerOf(to, x)
	h.emit(loads[op.Size], indexed(memory, h.locate(op, address, windows, slow)), reg(work))
	h.deliver(to, h.inGuestOrder(op.Size, work, work))
}

func (h *host) Store(op *ir.Op, address, value codegen.Location, windows []machine.Window, slow codegen.Label) {
	place := h.locate(op, address, windows, slow)
	if op.Code == ir.Store {
		h.emit(loads[op.Size], indexed(attributes, place), reg(y))
		h.test(arm64.ACMPW, y, imm(machine.AllPlain&ir.Mask(op.Size)))
		h.Branch(arm64.ABNE, slow)
	}
	h.emit(stores[op.Size], reg(h.inGuestOrder(op.Size, y, h.inRegister(value, y))), indexed(memory, place))
}

func (h *host) Locate(op *ir.Op, to, address codegen.Location, windows []machine.Window, slow codegen.Label) {
	h.deliver(to, h.locate(op, address, windows, slow))
}

// inGuestOrder returns a register with r's low bytes in the guest's order: r itself, or else to.
func (h *host) inGuestOrder(size uint8, to, r int16) int16 {
	if !h.bigEndian || size == 1 {
		return r
	}
	h.emit(swaps[size], reg(r), reg(to))
	return to
}

// locate checks an access by arithmetic alone, and returns a register with its place. That is never y.
func (h *host) locate(op *ir.Op, address codegen.Location, windows []machine.Window, slow codegen.Label) int16 {
	if op.Offset == 0 {
		return h.plus(h.inRegister(address, x), op.Imm)
	}
	if address.Place == codegen.Constant {
		if place, ok := codegen.ConstantPlace(op, (address.N+op.Imm)&h.busMask, windows); ok {
			h.constant(x, place-machine.MemoryStart)
		} else {
			h.Jump(slow)
		}
		return x
	}

	likely := windows[0]
	offset := h.plus(h.inRegister(address, x), op.Imm-likely.Base)
	if likely.Size-1 == h.busMask {
		h.apply(arm64.AANDW, x, offset, imm(h.busMask))
		offset = x
	}
	if len(windows) == 1 {
		codegen.CheckWindow(h, op, offset, likely, slow)
		return h.plus(offset, likely.Offset-machine.MemoryStart)
	}
	h.locateAmong(op, offset, windows, slow)
	return x
}

// locateAmong takes an offset into the first window, which may lie in another, and leaves its place in x.
func (h *host) locateAmong(op *ir.Op, offset int16, windows []machine.Window, slow codegen.Label) {
	likely, elsewhere, found := windows[0], h.NewLabel(), h.NewLabel()
	codegen.CheckWindow(h, op, offset, likely, elsewhere)
	if place := h.plus(offset, likely.Offset-machine.MemoryStart); place != x {
		h.emit(arm64.AMOVWU, reg(place), reg(x))
	}
	h.Bind(found)
	h.Cold(func() {
		for _, w := range windows[1:] {
			h.Bind(elsewhere)
			elsewhere = h.NewLabel()
			h.apply(arm64.AADDW, y, offset, imm(likely.Base-w.Base))
			codegen.CheckWindow(h, op, y, w, elsewhere)
			h.apply(arm64.AADDW, x, y, imm(w.Offset-machine.MemoryStart))
			h.Jump(found)
		}
		h.Bind(elsewhere)
		h.Jump(slow)
	})
}

func (h *host) BranchIfAnySet(register int16, mask uint32, to codegen.Label) {
	h.test(arm64.ATSTW, register, imm(mask))
	h.Branch(arm64.ABNE, to)
}

func (h *host) BranchIfAbove(register int16, limit uint32, to codegen.Label) {
	h.test(arm64.ACMPW, register, imm(limit))
	h.Branch(arm64.ABHI, to)
}

func (h *host) Log(end codegen.Location, offset uint32, address, port codegen.Location) {
	h.apply(arm64.AADD, x, state, reg(h.inRegister(end, x)))
	offset += codegen.LogAt
	h.storeWord(h.inRegister(address, z), x, offset+codegen.LogAddress)
	h.storeWord(h.inRegister(port, z), x, offset+codegen.LogPort)
	h.storeWord(row, x, offset+codegen.LogRow)
}

func (h *host) Heat(cell codegen.Location, count uint32) {
	index, outside := h.inRegister(cell, x), h.NewLabel()
	h.BranchIfAbove(index, count-1, outside)
	h.apply(arm64.AADD, y, state, shifted(index, 2))
	word := h.reach(4, y, codegen.HeatAt)
	h.emit(arm64.AMOVWU, word, reg(x))
	h.apply(arm64.AADDW, x, x, imm(1))
	h.emit(arm64.AMOVWU, reg(x), word)
	h.Bind(outside)
}
