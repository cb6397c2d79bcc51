// Package amd64 selects x86-64 instructions for the JIT.
package amd64

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"

	"perf/internal/core/machine"
	"perf/internal/core/switches"
	"perf/jit/internal/codegen"
	"perf/jit/internal/goasm"
)

// The fixed registers. enter_amd64.s knows them too, and the order of allocatable.
const (
	arena = x86.REG_R15 // the machine's State, and all that follows it
	row   = x86.REG_R14 // State.Row
	ax    = x86.REG_AX  // scratch
	cx    = x86.REG_CX  // scratch, and codegen.Spare
)

var allocatable = [...]int16{
	codegen.FuelRegister: x86.REG_R13,
	x86.REG_R12, x86.REG_R11, x86.REG_R10, x86.REG_R9, x86.REG_R8, x86.REG_BP, x86.REG_DI, x86.REG_SI, x86.REG_DX, x86.REG_BX,
}

// extensions are instructions that some processors lack.
type extensions struct{ movbe, lzcnt bool }

var (
	has            extensions
	extensionsPass = switches.NewPass("extensions")
)

var newAssembler = goasm.For(&x86.Linkamd64)

type host struct {
	*goasm.Assembler
	extensions
	bigEndian  bool
	busMask    uint32
	attributes uint32
}

// New returns a code generator for one machine.
func New(m *machine.Machine) codegen.Host {
	h := &host{Assembler: newAssembler(), bigEndian: m.Config().BigEndian, busMask: m.OnBus(^uint32(0)), attributes: m.State().Attributes}
	if extensionsPass.On {
		h.extensions = has
	}
	return h
}

func (*host) Registers() int { return len(allocatable) }

// operand is a location as it stands. Only the low byte of a flag's slot may be used through it.
func operand(l codegen.Location) obj.Addr {
	switch {
	case l.Place == codegen.Constant:
		return imm(l.N)
	case l.InMemory():
		return memory(arena, 4*l.N)
	case l.N == codegen.Spare:
		return reg(cx)
	default:
		return reg(allocatable[l.N])
	}
}

// fetch copies a location to a register, keeping the processor's flags.
func (h *host) fetch(r int16, from codegen.Location) {
	if source := operand(from); from.Place == codegen.InFlagSlot {
		h.quiet(x86.AMOVBLZX, source, reg(r)) // a wider load would wait for the byte's store to complete
	} else if source != reg(r) {
		h.quiet(x86.AMOVL, source, reg(r))
	}
}

// inRegister returns the location's register, or fetches it to scratch.
func (h *host) inRegister(l codegen.Location, scratch int16) obj.Addr {
	if l.Place == codegen.InRegister {
		return operand(l)
	}
	h.fetch(scratch, l)
	return reg(scratch)
}

// readable returns a register, word of memory or constant with the location's value. It may overwrite CX.
func (h *host) readable(l codegen.Location) obj.Addr {
	if l.Place == codegen.InFlagSlot {
		return h.inRegister(l, cx)
	}
	return operand(l)
}

// notConstant is readable, for instructions that take no immediate.
func (h *host) notConstant(l codegen.Location, scratch int16) obj.Addr {
	if l.Place == codegen.InSlot {
		return operand(l)
	}
	return h.inRegister(l, scratch)
}

// workspace is the register in which to make a result: its own, unless that holds something still to be read.
func workspace(to codegen.Location, unread ...codegen.Location) int16 {
	for _, l := range unread {
		if l == to {
			return ax
		}
	}
	if to.Place == codegen.InRegister {
		return operand(to).Reg
	}
	return ax
}

// deliver moves a result from its workspace.
func (h *host) deliver(to codegen.Location, from int16) {
	if operand(to) != reg(from) {
		h.quiet(x86.AMOVL, reg(from), operand(to))
	}
	h.Overwrote(to)
}

func (h *host) Move(to, from codegen.Location) {
	if from.Place == codegen.Constant || from.Place == codegen.InRegister {
		h.quiet(x86.AMOVL, operand(from), operand(to))
		h.Overwrote(to)
		return
	}
	work := workspace(to)
	h.fetch(work, from)
	h.deliver(to, work)
}
