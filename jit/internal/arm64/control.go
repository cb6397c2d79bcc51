package arm64

import (
	"math/bits"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/arm64"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/jit/internal/codegen"
)

// Registers that are free once an exit has made its writes.
const (
	target   = arm64.REG_R4
	key      = arm64.REG_R5
	hash     = arm64.REG_R6
	transfer = arm64.REG_R7 // the address of a machine.Transfer
	code     = arm64.REG_R8
)

func log2(size uint32) uint32 { return uint32(bits.TrailingZeros32(size)) }

func (h *host) Count(counter uint32, amount codegen.Location) {
	h.increase(counters, 8*counter, h.operand(amount))
}

// increase adds to a 64-bit counter.
func (h *host) increase(base int16, offset uint32, amount obj.Addr) {
	counter := h.reach(8, base, offset)
	h.emit(arm64.AMOVD, counter, reg(x))
	h.apply(arm64.AADD, x, x, amount)
	h.emit(arm64.AMOVD, reg(x), counter)
}

func (h *host) Leave(id uint32) {
	h.constant(x, id)
	h.emit(obj.ARET, obj.Addr{}, reg(arm64.REGLINK))
}

func (h *host) Link(exit *ir.Exit, giveUp codegen.Label) {
	h.load(8, code, state, codegen.LinksAt+8*exit.Link)
	h.branchOn(arm64.ACBZ, code, giveUp)
	if exit.Transfer == ir.Call {
		calleeRow := 8 * (exit.Counter + machine.CalleeRow)
		h.load(4, x, counters, calleeRow)
		h.branchOn(arm64.ACBZW, x, giveUp)
		h.jumpIfStackIsFull(giveUp)
		h.pushFrame(exit.Path.Last.Next, counters, calleeRow)
	}
	h.emit(obj.AJMP, obj.Addr{}, obj.Addr{Type: obj.TYPE_MEM, Reg: code})
}

func (h *host) Transfer(exit *ir.Exit, giveUp codegen.Label) {
	h.findTransfer(exit, giveUp)
	h.load(8, code, transfer, codegen.TransferCode)
	h.branchOn(arm64.ACBZ, code, giveUp)
	if exit.Transfer == ir.Call {
		h.jumpIfStackIsFull(giveUp)
		h.pushFrame(exit.Path.Last.Next, transfer, codegen.TransferThen)
	}
	if exit.Transfer == ir.Return {
		h.loadFunctionAbove(reg(target), giveUp)
		h.load(4, z, transfer, codegen.TransferThen)
		h.test(arm64.ACMPW, y, reg(z))
		h.Branch(arm64.ABNE, giveUp)
		h.popFrame()
	} else {
		h.increase(transfer, codegen.TransferCount, imm(1))
	}
	h.emit(obj.AJMP, obj.Addr{}, obj.Addr{Type: obj.TYPE_MEM, Reg: code})
}

// findTransfer sets target and transfer.
func (h *host) findTransfer(exit *ir.Exit, missing codegen.Label) {
	h.fetch(target, codegen.TargetOf(exit))
	if exit.Transfer == ir.Return {
		h.constant(key, exit.Link)
	} else {
		h.apply(arm64.AADDW, key, row, imm(exit.Counter))
	}
	h.apply(arm64.AADDW, hash, key, reg(target))
	h.constant(x, machine.HashFactor)
	h.apply(arm64.AMULW, hash, hash, reg(x))
	h.apply(arm64.ALSRW, hash, hash, imm(32-machine.TransferBits))
	h.apply(arm64.AORR, key, target, shifted(key, 32))
	h.apply(arm64.AADD, y, state, imm(codegen.TransfersAt))

	probe, other := h.NewLabel(), h.NewLabel()
	h.Bind(probe)
	h.apply(arm64.AADD, transfer, y, shifted(hash, log2(codegen.TransferSize)))
	h.load(8, x, transfer, codegen.TransferKey)
	h.test(arm64.ACMP, x, reg(key))
	h.Branch(arm64.ABNE, other)
	h.Cold(func() {
		h.Bind(other)
		h.branchOn(arm64.ACBZ, x, missing)
		h.apply(arm64.AADDW, hash, hash, imm(1))
		h.apply(arm64.AANDW, hash, hash, imm(machine.TransferSlots-1))
		h.Jump(probe)
	})
}
