package machine

import (
	"perf/internal/core/ir"
	"perf/internal/core/outcome"
	"perf/internal/core/timing"
)

// touching is the slow path's list of what the instruction in hand has accessed. The caches see it only when that retires.
type touching struct {
	touches  []touch
	gathered int  // how many of the instruction's own accesses are in the list
	admitted bool // a helper has run, so that the budget can no longer refuse the instruction
	stalls   [outcome.Levels]uint64
}

// touch is count accesses by one accessor, each just after the last. A service makes long runs of those.
type touch struct {
	port, address, count uint32
}

func (t *touching) beginTouches() {
	t.touches = t.touches[:0]
	t.gathered = 0
	t.admitted = false
}

// gather lists the instruction's own accesses, up to an operation that has not run yet.
func (m *Machine) gather(in *ir.Instruction, next int) {
	for ; m.gathered < len(in.Accesses) && int(in.Accesses[m.gathered].After) < next; m.gathered++ {
		access := &in.Accesses[m.gathered]
		if access.Unless != ir.None && int(access.Unless) < next && m.values[access.Unless] != 0 {
			continue
		}
		address := m.values[access.Address]
		if access.Kind == ir.Fetching {
			address = in.Ops[access.Address].Imm
		}
		m.touches = append(m.touches, touch{access.Port, address, 1})
	}
}

// admitAccesses refuses an instruction whose misses so far, with some other cycles, would pass the budget.
// What a helper touches is not known until it has run, so its misses alone may pass it.
func (m *Machine) admitAccesses(in *ir.Instruction, next int, cycles uint32) error {
	m.gather(in, next)
	if m.admitted || m.affords(cycles+in.Reserve) {
		return nil
	}
	scratch := m.caches.Scratch()
	var ignored timing.Tally
	for _, t := range m.touches {
		a, address := &m.accessors[t.port], t.address&m.mask
		if m.cachedSegment(a.kind, address) != nil {
			cycles += scratch.Levels[m.caches.Ports[t.port].Level()].Access(address, uint32(a.size), a.kind == ir.Writing, &ignored)
		}
	}
	if !m.affords(cycles) {
		return errBudget
	}
	return nil
}

// runTouching runs a helper, and lists the memory that it touches.
func (m *Machine) runTouching(in *ir.Instruction, call *ir.HelperCall) (uint32, error) {
	m.admitted = m.admitted || call.Helper.Name != ir.Failing
	if cache := m.caches.Levels[outcome.DCache]; cache != nil && cache.Services {
		m.touched = func(kind ir.AccessKind, address uint32, size uint8) {
			m.noteTouch(accessorKey{in.Site, kind, size, -1}, address)
		}
		defer func() { m.touched = nil }()
	}
	return m.runHelper(call)
}

func (m *Machine) noteTouch(key accessorKey, address uint32) {
	if len(m.touches) > 0 {
		last := &m.touches[len(m.touches)-1]
		if m.accessors[last.port].accessorKey == key && last.address+last.count*uint32(key.size) == address {
			last.count++
			return
		}
	}
	m.touches = append(m.touches, touch{m.portOf(key), address, 1})
}

// keepOnlyFetch is for an instruction that faults into a handler: it was fetched, and did nothing more.
func (m *Machine) keepOnlyFetch(in *ir.Instruction) {
	m.beginTouches()
	m.gather(in, 1)
	m.gathered = len(in.Accesses)
}

// retireAccesses makes the listed accesses, and takes their stalls from the fuel.
func (m *Machine) retireAccesses() {
	m.stalls = [outcome.Levels]uint64{}
	observed := len(m.observers) > 0 // and so the engines are idle, and each tally is of this instruction alone
	var stalled uint64
	for _, t := range m.touches {
		size := uint32(m.accessors[t.port].size)
		for i := range t.count {
			stalled += uint64(m.access(t.port, (t.address+i*size)&m.mask, m.context))
		}
		if observed {
			for level, cycles := range m.flushPort(t.port).Stalls {
				m.stalls[level] += cycles
			}
		}
	}
	m.burn(stalled)
}
