package amd64

import (
	"perf/internal/core/machine"
	"perf/jit/internal/codegen"
)

// Offsets for enter_amd64.s.
//
//nolint:unused // only the assembly uses them
const (
	fuelAt  = codegen.FuelAt
	savedAt = codegen.SavedAt
	rowAt   = codegen.RowAt
)

// Supported reports whether this processor has every instruction that we emit.
func Supported() bool { return features(basic)&popcnt != 0 }

// features returns ECX of a leaf of CPUID. Package cpu knows neither MOVBE nor LZCNT.
func features(leaf uint32) uint32

const (
	basic, extended = 1, 0x80000001

	movbe, popcnt = 1 << 22, 1 << 23 // of the basic leaf
	lzcnt         = 1 << 5           // of the extended one
)

func init() {
	has.movbe, has.lzcnt = features(basic)&movbe != 0, features(extended)&lzcnt != 0
}

// Enter runs native code until it leaves, and returns the number that it left with.
//
//go:noescape
func Enter(code uintptr, state *machine.State) uint32
