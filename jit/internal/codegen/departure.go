package codegen

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// Departure is what Go must know when native code leaves by an exit.
type Departure struct {
	Exit *ir.Exit

	// Block is set if the exit's writes are left to Go, which keeps rare exits down to two instructions.
	Block  *ir.Block
	values []found
}

type found struct {
	value ir.Value
	at    Location
}

// Read returns a value that the exit needs, from where native code left it.
func (d *Departure) Read(state *machine.State, v ir.Value) uint32 {
	at := d.values[slices.IndexFunc(d.values, func(f found) bool { return f.value == v })].at
	if at.Place == InRegister {
		return state.Slots[SavedRegisters+at.N]
	}
	return state.Slots[at.N]
}
