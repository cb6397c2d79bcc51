package amd64

import (
	"unsafe"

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
func Supported() bool { return features()&popcnt != 0 }

// features returns ECX of CPUID's leaf 1, since package cpu does not know MOVBE.
func features() uint32

const movbe, popcnt = 1 << 22, 1 << 23

func init() { hasMOVBE = features()&movbe != 0 && movbePass.On }

// Enter runs native code until it leaves, and returns the number that it left with.
//
//go:noescape
func Enter(code uintptr, state *machine.State) uint32
