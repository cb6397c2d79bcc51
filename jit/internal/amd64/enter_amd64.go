package amd64

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"perf/internal/ir"
	"perf/internal/machine"
	"perf/jit/internal/codegen"
)

// Offsets for enter_amd64.s.
const (
	fuelAt  = 4 * int(ir.Fuel)
	savedAt = 4 * codegen.SavedRegisters
	rowAt   = unsafe.Offsetof(machine.State{}.Row)
)

// Supported reports whether this processor has every instruction that we emit.
func Supported() bool { return cpu.X86.HasPOPCNT }

// Enter runs native code until it leaves, and returns the number that it left with.
//
//go:noescape
func Enter(code uintptr, state *machine.State) uint32
