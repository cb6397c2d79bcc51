package amd64

import (
	"math/bits"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/jit/internal/codegen"
)

var swappingMoves = [5]obj.As{2: x86.AMOVBEWW, 4: x86.AMOVBELL}

func (h *host) Load(op *ir.Op, to, address codegen.Location, windows []machine.Window, slow codegen.Label) {
	work := workspace(to)
	if at := h.locate(op, address, windows, slow); h.bigEndian && op.Size == 4 && h.movbe {
		h.quiet(x86.AMOVBELL, at, reg(work))
	} else {
		h.quiet(zeroExtends[op.Size], at, reg(work))
		h.swap(op.Size, work)
	}
	h.deliver(to, work)
}

func (h *host) Store(op *ir.Op, address, value codegen.Location, windows []machine.Window, slow codegen.Label) {
	at := h.locate(op, address, windows, slow)
	if op.Code == ir.Store {
		attributes := at
		attributes.Offset += int64(h.attributes)
		h.emit(compares[op.Size], attributes, imm(machine.AllPlain&ir.Mask(op.Size)))
		h.Branch(x86.AJNE, slow)
	}

	source := reg(cx)
	switch swapped := h.bigEndian && op.Size > 1; {
	case value.Place == codegen.Constant && swapped:
		source = imm(bits.ReverseBytes32(value.N) >> (32 - 8*op.Size))
	case value.Place == codegen.Constant:
		source = imm(value.N)
	case swapped && h.movbe:
		h.quiet(swappingMoves[op.Size], h.inRegister(value, cx), at)
		return
	case swapped:
		h.fetch(cx, value)
		h.swap(op.Size, cx)
	default:
		source = h.inRegister(value, cx)
	}
	h.quiet(moves[op.Size], narrowed(op.Size, source), at)
}

func (h *host) Locate(op *ir.Op, to, address codegen.Location, windows []machine.Window, slow codegen.Label) {
	work := workspace(to)
	h.quiet(x86.ALEAL, memory(ax, uint32(h.locate(op, address, windows, slow).Offset)), reg(work))
	h.deliver(to, work)
}

func (h *host) swap(size uint8, r int16) {
	if h.bigEndian && size == 4 {
		h.quiet(x86.ABSWAPL, nothing, reg(r))
	} else if h.bigEndian && size == 2 {
		h.emit(x86.AROLW, imm(8), reg(r))
	}
}

// locate checks an access by arithmetic alone, and returns its place in the arena. It may use both scratch registers,
// and the result may need ax.
func (h *host) locate(op *ir.Op, address codegen.Location, windows []machine.Window, slow codegen.Label) obj.Addr {
	if op.Offset == 0 {
		return indexed(arena, h.inRegister(address, ax).Reg, 1, op.Imm)
	}
	likely := windows[0]
	if address.Place == codegen.Constant {
		if place, ok := codegen.ConstantPlace(op, (address.N+op.Imm)&h.busMask, windows); ok {
			return memory(arena, place)
		}
		h.Jump(slow)
		return memory(arena, likely.Offset)
	}

	h.quiet(x86.ALEAL, memory(h.inRegister(address, ax).Reg, op.Imm-likely.Base), reg(ax))
	if likely.Size-1 == h.busMask {
		h.emit(x86.AANDL, imm(h.busMask), reg(ax))
	}
	if len(windows) == 1 {
		codegen.CheckWindow(h, op, ax, likely, slow)
	} else {
		h.checkWithFallbacks(op, windows, slow)
	}
	return indexed(arena, ax, 1, likely.Offset)
}

func (h *host) checkWithFallbacks(op *ir.Op, windows []machine.Window, slow codegen.Label) {
	likely, elsewhere, found := windows[0], h.NewLabel(), h.NewLabel()
	codegen.CheckWindow(h, op, ax, likely, elsewhere)
	h.Bind(found)
	h.Cold(func() {
		for _, w := range windows[1:] {
			h.Bind(elsewhere)
			elsewhere = h.NewLabel()
			h.quiet(x86.ALEAL, memory(ax, likely.Base-w.Base), reg(cx))
			codegen.CheckWindow(h, op, cx, w, elsewhere)
			h.quiet(x86.ALEAQ, memory(cx, w.Offset-likely.Offset), reg(ax))
			h.Jump(found)
		}
		h.Bind(elsewhere)
		h.Jump(slow)
	})
}

func (h *host) BranchIfAnySet(register int16, mask uint32, to codegen.Label) {
	h.emit(x86.ATESTL, imm(mask), reg(register))
	h.Branch(x86.AJNE, to)
}

func (h *host) BranchIfAbove(register int16, limit uint32, to codegen.Label) {
	h.emit(x86.ACMPL, reg(register), imm(limit))
	h.Branch(x86.AJHI, to)
}

func (h *host) Log(end codegen.Location, offset uint32, address, port codegen.Location) {
	record := h.inRegister(end, ax).Reg
	write := func(field uint32, value obj.Addr) {
		h.quiet(x86.AMOVL, value, indexed(arena, record, 1, codegen.LogAt+offset+field))
	}
	write(codegen.LogAddress, h.storable(address))
	write(codegen.LogPort, h.storable(port))
	write(codegen.LogRow, reg(row))
}

// storable returns a register or a constant with the location's value. It may overwrite CX.
func (h *host) storable(l codegen.Location) obj.Addr {
	if l.Place == codegen.Constant {
		return operand(l)
	}
	return h.inRegister(l, cx)
}

func (h *host) Heat(cell codegen.Location, count uint32) {
	index, outside := h.inRegister(cell, ax).Reg, h.NewLabel()
	h.BranchIfAbove(index, count-1, outside)
	h.emit(x86.AINCL, nothing, indexed(arena, index, 4, codegen.HeatAt))
	h.Bind(outside)
}
