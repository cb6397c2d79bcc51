package machine

import (
	"math/bits"

	"perf/internal/core/opt"
)

// heatCells is the most that stores can be counted for: a display of 2,048 by 2,048.
const heatCells = 1 << 22

// CountStores counts the stores that begin in each of some cells, whose size is a power of two. Engines do so
// at their own speed. Call it before the first run. The counts that it returns are the machine's, until Close.
func (m *Machine) CountStores(address uint32, cells int, cellBytes uint32) []uint32 {
	m.heat = m.state.Heat[:min(cells, heatCells)]
	m.heated = opt.Cells{Base: address, Count: uint32(len(m.heat)), Shift: uint32(bits.TrailingZeros32(cellBytes)), BusMask: m.mask}
	return m.heat
}

// countStore is the slow path's Heat operation.
func (m *Memory) countStore(address uint32) {
	if cell := (address - m.heated.Base) >> m.heated.Shift; cell < m.heated.Count {
		m.heat[cell]++
	}
}
