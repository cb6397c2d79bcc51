package machine

import "perf/internal/ir"

// Engines count in rows of State.Counters: one row for each context, and one place in it
// for each exit and tally of its function's code.

// counter says what a place in a row counts: departures by an exit, or cycles of a tally.
type counter struct {
	exit  *ir.Exit
	tally *ir.Tally
}

const shortestRow = 16

// A row starts with its context's index in the lower half of a word, and its function's entry in the upper.
// A guessed call has two more places after its counter.
const (
	CalleeRow = 1 // the row to switch to; 0 until the machine has made that call once
	CallCount = 2
)

func (m *Machine) assignCounters(region *ir.Region) error {
	added := map[*function][]counter{}
	assign := func(in uint32, counters ...counter) uint32 {
		f := m.function(in)
		first := len(f.counters) + len(added[f])
		added[f] = append(added[f], counters...)
		return uint32(first)
	}
	for _, block := range region.Blocks {
		for _, exit := range block.Exits {
			if exit.Guessed && exit.Transfer == ir.Call {
				exit.Counter = assign(block.Function, counter{exit: exit}, counter{}, counter{})
			} else if !exit.Rare() {
				exit.Counter = assign(block.Function, counter{exit: exit})
			}
		}
	}
	for i := range region.Tallies {
		region.Tallies[i].Counter = assign(region.Tallies[i].Function, counter{tally: &region.Tallies[i]})
	}
	for f, counters := range added {
		if needed := uint32(len(f.counters) + len(counters)); needed > f.capacity && !m.growRows(f, max(needed, 2*f.capacity)) {
			return ErrFull
		}
		f.counters = append(f.counters, counters...)
	}
	return nil
}

func (m *Machine) hasRoom(words uint32) bool { return m.rowsEnd+words < counterWords }

func (m *Machine) newRow(context *Context) uint32 {
	row := m.rowsEnd + 1 // row 0 belongs to no context
	m.rowsEnd += context.function.capacity
	m.state.Counters[row] = uint64(context.Function)<<32 | uint64(context.index)
	return row
}

func (m *Machine) addRow(context *Context) {
	f := context.function
	if !m.hasRoom(f.capacity) {
		m.settle()
		m.resetRows()
		m.stale = true // the code's counters are gone
	}
	context.row = m.newRow(context)
	m.contexts, f.contexts = append(m.contexts, context), append(f.contexts, context)
}

func (m *Machine) growRows(f *function, capacity uint32) bool {
	if !m.hasRoom(capacity * uint32(len(f.contexts))) {
		return false
	}
	m.clearTransfers()
	old := f.capacity
	f.capacity = capacity
	for _, context := range f.contexts {
		row := m.newRow(context)
		copy(m.state.Counters[row:], m.state.Counters[context.row:][:old])
		context.row = row
	}
	m.eachRowInUse(func(row *uint32) { *row = m.contextOf(*row).row })
	return true
}

// resetRows gives every context an empty row of the least size. The counts must have been settled.
func (m *Machine) resetRows() {
	m.eachRowInUse(func(row *uint32) { *row = m.contextOf(*row).index })
	clear(m.state.Counters[:m.rowsEnd+1])
	m.rowsEnd = 0
	for _, f := range m.functions {
		f.counters, f.capacity = f.counters[:1], shortestRow
	}
	for _, context := range m.contexts {
		context.row = m.newRow(context)
	}
	m.eachRowInUse(func(row *uint32) { *row = m.contexts[*row].row })
}

func (m *Machine) eachRowInUse(visit func(row *uint32)) {
	visit(&m.state.Row)
	for depth := range m.state.Depth {
		visit(&m.state.Frames[depth+1].Row)
	}
}
