package amd64

import (
	"unsafe"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"

	"perf/internal/ir"
	"perf/internal/limits"
	"perf/internal/machine"
	"perf/jit/internal/codegen"
)

// The layout of the machine's state, as the Go compiler has it.
const (
	depthAt     = uint32(unsafe.Offsetof(machine.State{}.Depth))
	countersAt  = uint32(unsafe.Offsetof(machine.State{}.Counters))
	framesAt    = uint32(unsafe.Offsetof(machine.State{}.Frames))
	transfersAt = uint32(unsafe.Offsetof(machine.State{}.Transfers))

	frameSize       = int16(unsafe.Sizeof(machine.Frame{}))
	frameReturnAt   = framesAt + uint32(unsafe.Offsetof(machine.Frame{}.ReturnTo))
	frameRowAt      = framesAt + uint32(unsafe.Offsetof(machine.Frame{}.Row))
	transferWords   = uint32(unsafe.Sizeof(machine.Transfer{})) / 8
	transferKeyAt   = transfersAt + uint32(unsafe.Offsetof(machine.Transfer{}.Key))
	transferCodeAt  = transfersAt + uint32(unsafe.Offsetof(machine.Transfer{}.Code))
	transferCountAt = transfersAt + uint32(unsafe.Offsetof(machine.Transfer{}.Count))
	transferRowAt   = transfersAt + uint32(unsafe.Offsetof(machine.Transfer{}.Row))
)

// Registers that are free once an exit has made its writes.
const (
	key   = x86.REG_DX
	code  = x86.REG_BX
	depth = x86.REG_SI
)

func inRow(place uint32) obj.Addr { return indexed(arena, row, 8, countersAt+8*place) }

func (h *host) Count(counter uint32, amount codegen.Location) {
	place := inRow(counter)
	if amount == (codegen.Location{Place: codegen.Constant, N: 1}) {
		h.emit(x86.AINCQ, nothing, place)
	} else {
		h.emit(x86.AADDQ, h.inRegister(amount, ax), place)
	}
}

func (h *host) Leave(id uint32) {
	h.quiet(x86.AMOVL, imm(id), reg(ax))
	h.quiet(obj.ARET, nothing, nothing)
}

func transferField(offset uint32) obj.Addr { return indexed(arena, ax, 8, offset) }
func frameField(offset uint32) obj.Addr    { return indexed(arena, depth, frameSize, offset) }

// Transfer is the cached case of the machine's own transfer. It changes nothing until it knows that it can go.
func (h *host) Transfer(exit *ir.Exit, id uint32) {
	giveUp := h.NewLabel()
	h.findTransfer(exit, giveUp)
	h.quiet(x86.AMOVQ, transferField(transferCodeAt), reg(code))
	h.emit(x86.ATESTQ, reg(code), reg(code))
	h.branch(x86.AJEQ, giveUp)
	switch exit.Transfer {
	case ir.Call:
		h.pushFrame(exit.Path.Last.Next, giveUp)
	case ir.Return:
		h.popFrame(giveUp)
	default:
	}
	if exit.Transfer == ir.Call || exit.Transfer == ir.Jump && exit.Target != ir.None {
		h.emit(x86.AINCQ, nothing, transferField(transferCountAt))
	}
	h.quiet(obj.AJMP, nothing, reg(code))
	h.cold = append(h.cold, func() {
		h.Bind(giveUp)
		h.Leave(id)
	})
}

// findTransfer leaves the target in cx, and in ax the transfer's distance into the table, in words.
func (h *host) findTransfer(exit *ir.Exit, missing codegen.Label) {
	target := codegen.Location{Place: codegen.Constant, N: exit.To.PC}
	if exit.Target != ir.None {
		target = codegen.Target
	}
	h.fetch(cx, target)
	h.quiet(x86.ALEAL, memory(row, exit.Counter), reg(key))
	h.quiet(x86.ALEAL, indexed(key, cx, 1, 0), reg(ax))
	h.emit(x86.AIMULL, imm(machine.HashFactor), reg(ax))
	h.emit(x86.ASHRL, imm(32-machine.TransferBits), reg(ax))
	h.quiet(x86.ALEAL, indexed(x86.REG_NONE, ax, int16(transferWords), 0), reg(ax))
	h.emit(x86.ASHLQ, imm(32), reg(key))
	h.emit(x86.AORQ, reg(cx), reg(key))

	probe, other := h.NewLabel(), h.NewLabel()
	h.Bind(probe)
	h.emit(x86.ACMPQ, transferField(transferKeyAt), reg(key))
	h.branch(x86.AJNE, other)
	h.cold = append(h.cold, func() {
		h.Bind(other)
		h.emit(x86.ACMPQ, transferField(transferKeyAt), imm(0))
		h.branch(x86.AJEQ, missing)
		h.emit(x86.AADDL, imm(transferWords), reg(ax))
		h.emit(x86.AANDL, imm(machine.TransferSlots*transferWords-1), reg(ax))
		h.Jump(probe)
	})
}

func (h *host) pushFrame(returnTo uint32, full codegen.Label) {
	h.quiet(x86.AMOVL, memory(arena, depthAt), reg(depth))
	h.emit(x86.AINCL, nothing, reg(depth))
	h.emit(x86.ACMPL, reg(depth), imm(limits.CallDepth))
	h.branch(x86.AJEQ, full)
	h.quiet(x86.AMOVL, reg(depth), memory(arena, depthAt))
	h.quiet(x86.AMOVL, imm(returnTo), frameField(frameReturnAt))
	h.quiet(x86.AMOVL, reg(row), frameField(frameRowAt))
	h.quiet(x86.AMOVL, transferField(transferRowAt), reg(row))
}

func (h *host) popFrame(mismatch codegen.Label) {
	h.quiet(x86.AMOVL, memory(arena, depthAt), reg(depth))
	h.emit(x86.ACMPL, frameField(frameReturnAt), reg(cx))
	h.branch(x86.AJNE, mismatch)
	h.quiet(x86.AMOVL, frameField(frameRowAt), reg(cx))
	h.emit(x86.ACMPL, transferField(transferRowAt), reg(cx))
	h.branch(x86.AJNE, mismatch)
	h.quiet(x86.AMOVL, reg(cx), reg(row))
	h.emit(x86.ADECL, nothing, reg(depth))
	h.quiet(x86.AMOVL, reg(depth), memory(arena, depthAt))
}
