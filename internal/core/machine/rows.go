package machine

import "perf/internal/core/ir"

// Engines count in rows of State.Counters: one row for each context, and one place in it
// for each exit and tally of its function's code.

// counter says what a place in a row counts: departures by an exit, or cycles of a tally.
type counter struct {
	exit  *ir.Exit
	tally *ir.Tally

	// What one count is worth, so that totals need follow no pointer.
	library              bool
	instructions, cycles uint32
}

func exitCounter(exit *ir.Exit) counter {
	if exit.Path == nil {
		return counter{exit: exit}
	}
	return counter{exit, nil, exit.Path.Last.Library, exit.Path.Instructions, exit.Path.Cycles}
}

const shortestRow = 16

// A row starts with its context's index in the lower half of a word, and its function's entry in the upper.
// A guessed call has two more places after its counter.
const (
	CalleeRow = 1 // the row to switch to; 0 until the machine has made that call once
	CallCount = 2
)

// counted identifies what a counter counts, so that copies of the same code share one and rows stay short.
// A block always goes the likely way, so a path is known by its first instruction, its length and where it leads.
type counted struct {
	first    *ir.Instruction
	length   int
	transfer ir.Transfer
	to       ir.Key
	guessed  bool

	site  *ir.Site // of a tally
	cause ir.Cause
}

func countedBy(exit *ir.Exit) counted {
	c := counted{transfer: exit.Transfer, to: exit.To, guessed: exit.Guessed}
	for path := exit.Path; path != nil; path = path.Before {
		c.first, c.length = path.Last, c.length+1
	}
	return c
}

// guessKey names a guessed call by the counter of the exit that is taken if it is wrong.
type guessKey struct{ counter, target uint32 }

func (m *Machine) assignCounters(region *ir.Region) error {
	full := false
	assign := func(in uint32, what counted, counters ...counter) uint32 {
		f := m.function(in)
		if f.places[what] == 0 && !full {
			needed := uint32(len(f.counters) + len(counters))
			full = needed > f.capacity && !m.growRows(f, 2*f.capacity)
			if !full {
				f.places[what], f.counters = uint32(len(f.counters)), append(f.counters, counters...)
			}
		}
		return f.places[what]
	}
	for _, block := range region.Blocks {
		for _, exit := range block.Exits {
			if exit.Guessed && exit.Transfer == ir.Call {
				exit.Counter = assign(block.Function, countedBy(exit), exitCounter(exit), counter{}, counter{})
			} else if !exit.Rare() {
				exit.Counter = assign(block.Function, countedBy(exit), exitCounter(exit))
			}
			for _, guess := range exit.Guesses {
				guesses, key := m.function(block.Function).guesses, guessKey{exit.Counter, guess.To.PC}
				if exit.Transfer == ir.Call && guesses[key] == 0 {
					m.clearTransfers() // the call must be resolved once more, to give the guess its row
					guesses[key] = guess.Counter
				}
			}
		}
	}
	for i := range region.Tallies {
		t := &region.Tallies[i]
		t.Counter = assign(t.Function, counted{site: t.Site, cause: t.Cause}, counter{tally: t, library: t.Site.Library, cycles: 1})
	}
	if full {
		return ErrFull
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
		m.flushCounters()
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

// resetRows gives every context an empty row of the least size. The counts must have been flushed.
func (m *Machine) resetRows() {
	m.eachRowInUse(func(row *uint32) { *row = m.contextOf(*row).index })
	clear(m.state.Counters[:m.rowsEnd+1])
	m.rowsEnd = 0
	for _, f := range m.functions {
		f.counters, f.capacity = f.counters[:1], shortestRow
		clear(f.places)
		clear(f.guesses)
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
