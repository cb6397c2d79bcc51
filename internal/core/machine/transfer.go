package machine

import (
	"perf/internal/core/ir"
	"perf/internal/sys/limits"
)

// cachedTransfer is what the machine needs to know of a used place in State.Transfers.
type cachedTransfer struct {
	*Transfer
	from *Context
	exit *ir.Exit
}

// transfer completes an exit's jump, call or return to m.pc. The cached case is what native code does inline.
func (m *Machine) transfer(exit *ir.Exit) (*entry, *Stop) {
	state := m.state
	t, _ := m.findTransfer(state.Row + exit.Counter)
	top := &state.Frames[state.Depth]
	switch {
	case t.Key == 0:
		return m.resolve(exit)
	case exit.Transfer == ir.Return:
		if *top != (Frame{m.pc.PC, t.Row}) {
			return m.resolve(exit)
		}
		state.Depth--
	case exit.Transfer == ir.Call:
		if state.Depth == limits.CallDepth-1 {
			return m.resolve(exit)
		}
		state.Depth++
		state.Frames[state.Depth] = Frame{m.last.Next, state.Row}
		t.Count++
	case exit.Target != ir.None:
		t.Count++
	}
	m.switchTo(m.contextOf(t.Row))
	e := m.entries[t.entry]
	if e.due < 0 && e.code != nil {
		t.Code = uint64(e.code.Native())
	}
	return e, nil
}

// findTransfer returns the place, used or empty, for going from an exit's counter to m.pc.
func (m *Machine) findTransfer(counter uint32) (t *Transfer, key uint64) {
	key = uint64(counter)<<32 | uint64(m.pc.PC)
	for i := TransferHash(counter, m.pc.PC); ; i++ {
		if t := &m.state.Transfers[i%TransferSlots]; t.Key == key || t.Key == 0 {
			return t, key
		}
	}
}

// resolve makes a transfer by the general rules, and caches it.
func (m *Machine) resolve(exit *ir.Exit) (*entry, *Stop) {
	from := m.context
	repeatable := true
	if exit.Transfer != ir.FallThrough {
		var err error
		if repeatable, err = m.follow(exit.Transfer, exit.Path.Last, exit.Target != ir.None); err != nil {
			return nil, m.stopBefore(err)
		}
	}
	if !repeatable || m.stale {
		return nil, m.checkWork()
	}
	if len(m.cached) >= TransferSlots/2 {
		m.clearTransfers()
	}
	t, key := m.findTransfer(from.row + exit.Counter)
	if t.Key == 0 {
		m.cached = append(m.cached, cachedTransfer{t, from, exit})
	}
	if guess := from.function.guesses[guessKey{exit.Counter, m.pc.PC}]; guess != 0 && m.context.Function == m.pc.PC {
		m.state.Counters[from.row+guess+CalleeRow] = uint64(m.context.row)
	}
	e := m.entryAt(m.pc)
	*t = Transfer{Key: key, Count: t.Count, Row: m.context.row, entry: e.index}
	return e, nil
}

// clearTransfers empties the cache, keeping its counts.
func (m *Machine) clearTransfers() {
	for _, t := range m.cached {
		target := uint32(t.Key)
		if guess := t.from.function.guesses[guessKey{t.exit.Counter, target}]; guess != 0 {
			places := m.state.Counters[t.from.row+guess:]
			t.Count += places[CallCount]
			places[CalleeRow], places[CallCount] = 0, 0
		}
		if t.Count > 0 && t.exit.Transfer == ir.Call {
			t.from.count(t.exit.Path.Last.Site).addCalls(m.contextOf(t.Row), t.Count)
		} else if t.Count > 0 && !m.isExit(target) {
			t.from.count(t.exit.Path.Last.Site).addJumps(target, t.Count)
		}
		*t.Transfer = Transfer{}
	}
	m.cached = m.cached[:0]
}
