// Package arm64 selects AArch64 instructions for the JIT. It uses only those of Armv8.0.
package arm64

import (
	"github.com/twitchyliquid64/golang-asm/obj/arm64"

	"perf/internal/core/machine"
	"perf/jit/internal/codegen"
	"perf/jit/internal/goasm"
)

// The fixed registers. enter_arm64.s knows them too, and the order of allocatable.
// Others are not ours: R18 is the system's, R27 the encoder's, and R28 to R30 are Go's.
const (
	state      = arm64.REG_R26 // the machine's State
	memory     = arm64.REG_R25 // the arena from machine.MemoryStart on
	attributes = arm64.REG_R24 // likewise, for the bytes' attributes
	row        = arm64.REG_R23 // State.Row
	counters   = arm64.REG_R22 // the address of that row

	x   = arm64.REG_R0 // scratch
	y   = arm64.REG_R1 // scratch, and codegen.Spare
	z   = arm64.REG_R2 // scratch
	far = arm64.REG_R3 // scratch, for an offset that no instruction can hold

	zero = arm64.REGZERO
)

// Every value is kept with its upper 32 bits clear, so that any can serve as an index.
var allocatable = [...]int16{
	codegen.FuelRegister: arm64.REG_R21,
	arm64.REG_R20, arm64.REG_R19, arm64.REG_R17, arm64.REG_R16, arm64.REG_R15, arm64.REG_R14, arm64.REG_R13, arm64.REG_R12,
	arm64.REG_R11, arm64.REG_R10, arm64.REG_R9, arm64.REG_R8, arm64.REG_R7, arm64.REG_R6, arm64.REG_R5, arm64.REG_R4,
}

var newAssembler = goasm.For(&arm64.Linkarm64)

type host struct {
	*goasm.Assembler
	bigEndian bool
	busMask   uint32
}

// New returns a code generator for one machine.
func New(m *machine.Machine) codegen.Host {
	return &host{Assembler: newAssembler(), bigEndian: m.Config().BigEndian, busMask: m.OnBus(^uint32(0))}
}

func (*host) Registers() int { return len(allocatable) }

// registerOf returns the location's own register, or else scratch.
func registerOf(l codegen.Location, scratch int16) int16 {
	switch {
	case l.Place != codegen.InRegister:
		return scratch
	case l.N == codegen.Spare:
		return y
	default:
		return allocatable[l.N]
	}
}

// fetch copies a location to a register.
func (h *host) fetch(r int16, from codegen.Location) {
	switch {
	case from.Place == codegen.Constant:
		h.constant(r, from.N)
	case from.InMemory():
		h.load(4, r, state, 4*from.N)
	case registerOf(from, r) != r:
		h.emit(arm64.AMOVWU, reg(registerOf(from, r)), reg(r))
	}
}

// inRegister returns the location's register, or fetches it to scratch.
func (h *host) inRegister(l codegen.Location, scratch int16) int16 {
	r := registerOf(l, scratch)
	h.fetch(r, l)
	return r
}

// deliver moves a result from the register in which it was made.
func (h *host) deliver(to codegen.Location, from int16) {
	if to.InMemory() {
		h.storeWord(from, state, 4*to.N)
	} else if r := registerOf(to, from); r != from {
		h.emit(arm64.AMOVWU, reg(from), reg(r))
	}
	h.Overwrote(to)
}

func (h *host) Move(to, from codegen.Location) {
	h.deliver(to, h.inRegister(from, registerOf(to, x)))
}
