package amd64

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/sys/limits"
	"perf/jit/internal/codegen"
)

const transferWords = codegen.TransferSize / 8

// Registers that are free once an exit has made its writes.
const (
	key   = x86.REG_DX
	code  = x86.REG_BX
	depth = x86.REG_SI
)

func inRow(place uint32) obj.Addr { return indexed(arena, row, 8, codegen.CountersAt+8*place) }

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

func transferField(offset uint32) obj.Addr { return indexed(arena, ax, 8, codegen.TransfersAt+offset) }
func frameField(offset uint32) obj.Addr    { return indexed(arena, depth, codegen.FrameSize, offset) }

func (h *host) Link(exit *ir.Exit, giveUp codegen.Label) {
	h.loadCode(memory(arena, codegen.LinksAt+8*exit.Link), giveUp)
	if exit.Transfer == ir.Call {
		h.quiet(x86.AMOVL, inRow(exit.Counter+machine.CalleeRow), reg(cx))
		h.emit(x86.ATESTL, reg(cx), reg(cx))
		h.Branch(x86.AJEQ, giveUp)
		h.pushFrame(exit.Path.Last.Next, reg(cx), giveUp)
	}
	h.quiet(obj.AJMP, nothing, reg(code))
}

func (h *host) Transfer(exit *ir.Exit, giveUp codegen.Label) {
	h.findTransfer(exit, giveUp)
	h.loadCode(transferField(codegen.TransferCode), giveUp)
	if exit.Transfer == ir.Call {
		h.pushFrame(exit.Path.Last.Next, transferField(codegen.TransferThen), giveUp)
	}
	if exit.Transfer == ir.Return {
		h.popFrame(giveUp)
	} else {
		h.emit(x86.AINCQ, nothing, transferField(codegen.TransferCount))
	}
	h.quiet(obj.AJMP, nothing, reg(code))
}

func (h *host) loadCode(from obj.Addr, missing codegen.Label) {
	h.quiet(x86.AMOVQ, from, reg(code))
	h.emit(x86.ATESTQ, reg(code), reg(code))
	h.Branch(x86.AJEQ, missing)
}

// findTransfer leaves the target in cx, and in ax the transfer's distance into the table, in words.
func (h *host) findTransfer(exit *ir.Exit, missing codegen.Label) {
	h.fetch(cx, codegen.TargetOf(exit))
	if exit.Transfer == ir.Return {
		h.quiet(x86.AMOVL, imm(exit.Link), reg(key))
	} else {
		h.quiet(x86.ALEAL, memory(row, exit.Counter), reg(key))
	}
	h.quiet(x86.ALEAL, indexed(key, cx, 1, 0), reg(ax))
	h.emit(x86.AIMULL, imm(machine.HashFactor), reg(ax))
	h.emit(x86.ASHRL, imm(32-machine.TransferBits), reg(ax))
	h.quiet(x86.ALEAL, indexed(x86.REG_NONE, ax, transferWords, 0), reg(ax))
	h.emit(x86.ASHLQ, imm(32), reg(key))
	h.emit(x86.AORQ, reg(cx), reg(key))

	probe, other := h.NewLabel(), h.NewLabel()
	h.Bind(probe)
	h.emit(x86.ACMPQ, transferField(codegen.TransferKey), reg(key))
	h.Branch(x86.AJNE, other)
	h.Cold(func() {
		h.Bind(other)
		h.emit(x86.ACMPQ, transferField(codegen.TransferKey), imm(0))
		h.Branch(x86.AJEQ, missing)
		h.emit(x86.AADDL, imm(transferWords), reg(ax))
		h.emit(x86.AANDL, imm(machine.TransferSlots*transferWords-1), reg(ax))
		h.Jump(probe)
	})
}

func (h *host) pushFrame(returnTo uint32, calleeRow obj.Addr, full codegen.Label) {
	h.quiet(x86.AMOVL, memory(arena, codegen.DepthAt), reg(depth))
	h.emit(x86.AINCL, nothing, reg(depth))
	h.emit(x86.ACMPL, reg(depth), imm(limits.CallDepth))
	h.Branch(x86.AJEQ, full)
	h.quiet(x86.AMOVL, reg(depth), memory(arena, codegen.DepthAt))
	h.quiet(x86.AMOVL, imm(returnTo), frameField(codegen.FrameReturnAt))
	h.quiet(x86.AMOVL, reg(row), frameField(codegen.FrameRowAt))
	h.quiet(x86.AMOVL, calleeRow, reg(row))
}

func (h *host) popFrame(mismatch codegen.Label) {
	h.quiet(x86.AMOVL, memory(arena, codegen.DepthAt), reg(depth))
	h.emit(x86.ACMPL, frameField(codegen.FrameReturnAt), reg(cx))
	h.Branch(x86.AJNE, mismatch)
	h.quiet(x86.AMOVL, frameField(codegen.FrameRowAt), reg(cx))
	h.quiet(x86.AMOVL, transferField(codegen.TransferThen), reg(ax))
	h.emit(x86.ACMPL, indexed(arena, cx, 8, codegen.FunctionAt), reg(ax))
	h.Branch(x86.AJNE, mismatch)
	h.quiet(x86.AMOVL, reg(cx), reg(row))
	h.emit(x86.ADECL, nothing, reg(depth))
	h.quiet(x86.AMOVL, reg(depth), memory(arena, codegen.DepthAt))
}
