package arm64

import (
	"unsafe"

	"perf/internal/core/machine"
	"perf/jit/internal/codegen"
)

// Offsets for enter_arm64.s.
//
//nolint:unused // only the assembly uses them
const (
	fuelAt       = codegen.FuelAt
	savedAt      = codegen.SavedAt
	rowAt        = codegen.RowAt
	countersAt   = codegen.CountersAt
	attributesAt = unsafe.Offsetof(machine.State{}.Attributes)
	memoryAt     = machine.MemoryStart
)

// Enter runs native code until it leaves, and returns the number that it left with.
//
//go:noescape
func Enter(code uintptr, state *machine.State) uint32
