package machine

import "perf/internal/core/ir"

type snapshot struct {
	regs    [ir.Regs]uint32
	pc      ir.Key
	restore func()
}

// Snapshot remembers the registers, memory and place of the machine, for Reset.
func (m *Machine) Snapshot() {
	m.snapshot = &snapshot{regs: *m.Regs, pc: m.pc, restore: func() {}}
	if stateful, ok := m.Processor.(Stateful); ok {
		m.snapshot.restore = stateful.Snapshot()
	}
	m.startJournal()
}

// Reset returns to the snapshot, with the clock at 0, cold caches and predictor, a fresh console and no files written.
// It restores only what was touched. Compiled code and counts are kept.
func (m *Machine) Reset() {
	m.rollBack()
	*m.Regs, m.given = m.snapshot.regs, ir.RegSet{}
	m.startClock()
	if m.caches != nil {
		m.caches.Empty()
	}
	if m.predicts {
		clear(m.state.Table[:])
	}
	m.Console.reset()
	m.Files.reset()
	m.Allow(0)
	m.snapshot.restore()
	m.Start(m.snapshot.pc)
}
