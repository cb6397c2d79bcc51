package codegen

import (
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

// Read fetches the values that the exit needs, from where native code left them.
func (d *Departure) Read(state *machine.State, values []uint32) {
	for _, each := range d.values {
		slot := each.at.N
		if each.at.Place == InRegister {
			slot += SavedRegisters
		}
		values[each.value] = state.Slots[slot]
	}
}
