package machine

import (
	"perf/internal/core/ir"
	"perf/internal/sys/limits"
)

// An exit finds where it leads in one of three ways. Only the last depends on the calling context,
// so a program with thousands of those still has few things to look up.
//
//	a known address      its Link is that entry's index, in State.Links too; a call finds its row at CalleeRow
//	a return             State.Transfers, by its Link, which stands for its mode, and the address
//	any other computed   State.Transfers, by its counter in this context's row and the address

// cachedTransfer is what the machine needs to know of a used place in State.Transfers.
type cachedTransfer struct {
	*Transfer
	from *Context
	exit *ir.Exit
}

// linkedCall is a call's counter in one context's row.
type linkedCall struct {
	from    *Context
	counter uint32
}

func (m *Machine) calleeRow(call linkedCall) *uint64 {
	return &m.state.Counters[call.from.row+call.counter+CalleeRow]
}

// guessKey names a guess at a computed call by the counter of the exit that is taken if it is wrong.
type guessKey struct{ counter, target uint32 }

// link sets the Link of every exit that leaves a region. Their counters must have been assigned.
func (m *Machine) link(region *ir.Region) error {
	for _, block := range region.Blocks {
		f := m.function(block.Function)
		for _, exit := range block.Exits {
			switch {
			case exit.Block != nil || exit.Rare():
			case exit.Transfer == ir.Return:
				exit.Link = m.returnLink(exit.To.Mode)
			case exit.Target != ir.None:
				m.noteGuesses(f, exit)
			case exit.Transfer != ir.FallThrough && m.admit(exit.Path.Last, exit.To.PC) != nil:
			case exit.Transfer == ir.Call:
				exit.Link = m.entryIn(m.function(exit.To.PC), exit.To).index
			default:
				exit.Link = m.entryIn(f, exit.To).index
			}
		}
	}
	if len(m.entries) > linkSlots {
		return ErrFull
	}
	return nil
}

// returnLink numbers the modes in which returns arrive, beyond any place of a counter.
func (m *Machine) returnLink(mode uint32) uint32 {
	if m.returnLinks[mode] == 0 {
		m.returnLinks[mode] = counterWords + uint32(len(m.returnLinks))
	}
	return m.returnLinks[mode]
}

func (m *Machine) noteGuesses(f *function, exit *ir.Exit) {
	for _, guess := range exit.Guesses {
		if key := (guessKey{exit.Counter, guess.To.PC}); guess.CallsKnown() && f.guesses[key] == 0 {
			f.guesses[key] = guess.Counter
			m.clearTransfers() // the call must be resolved once more, to give the guess its row
		}
	}
}

// transfer completes an exit's jump, call or return to m.pc. All but resolve is what native code does inline.
func (m *Machine) transfer(exit *ir.Exit) (*entry, *Stop) {
	switch {
	case exit.Transfer == ir.Return:
		return m.transferBack(exit)
	case exit.Target != ir.None:
		return m.transferComputed(exit)
	case exit.Link == 0:
		return m.resolve(exit)
	case exit.Transfer == ir.Call:
		row := uint32(*m.calleeRow(linkedCall{m.context, exit.Counter}))
		if row == 0 || m.stackIsFull() {
			return m.resolve(exit)
		}
		m.push(m.last.Next)
		m.switchTo(m.contextOf(row))
	}
	return m.entries[exit.Link], nil
}

func (m *Machine) stackIsFull() bool { return m.state.Depth == limits.CallDepth-1 }

func (m *Machine) transferBack(exit *ir.Exit) (*entry, *Stop) {
	t, _ := m.findTransfer(exit.Link)
	top := m.state.Frames[m.state.Depth]
	if t.Key == 0 || top.ReturnTo != m.pc.PC || m.contextOf(top.Row).Function != t.Then {
		return m.resolve(exit)
	}
	m.state.Depth--
	m.switchTo(m.contextOf(top.Row))
	return m.arrive(t), nil
}

func (m *Machine) transferComputed(exit *ir.Exit) (*entry, *Stop) {
	t, _ := m.findTransfer(m.state.Row + exit.Counter)
	if t.Key == 0 || exit.Transfer == ir.Call && m.stackIsFull() {
		return m.resolve(exit)
	}
	t.Count++
	if exit.Transfer == ir.Call {
		m.push(m.last.Next)
	}
	m.switchTo(m.contextOf(t.Then))
	return m.arrive(t), nil
}

// arrive returns a transfer's entry, and lets native code go there if it now can.
func (m *Machine) arrive(t *Transfer) *entry {
	e := m.entries[t.entry]
	t.Code = e.native
	return e
}

// findTransfer returns the place, used or empty, for going from somewhere to m.pc.
func (m *Machine) findTransfer(from uint32) (t *Transfer, key uint64) {
	key = uint64(from)<<32 | uint64(m.pc.PC)
	for i := TransferHash(from, m.pc.PC); ; i++ {
		if t := &m.state.Transfers[i%TransferSlots]; t.Key == key || t.Key == 0 {
			return t, key
		}
	}
}

// resolve makes a transfer by the general rules, and remembers it.
func (m *Machine) resolve(exit *ir.Exit) (*entry, *Stop) {
	from := m.context
	if exit.CallsKnown() {
		m.state.Counters[from.row+exit.Counter+resolvedCalls]++
	}
	repeatable, err := m.follow(exit.Transfer, exit.Path.Last, exit.Target != ir.None)
	if err != nil {
		return nil, m.stopBefore(err)
	}
	if !repeatable || m.stale {
		return nil, m.checkWork()
	}
	e := m.entryAt(m.pc)
	switch {
	case exit.CallsKnown():
		m.linkCall(linkedCall{from, exit.Counter})
	case exit.Transfer == ir.Return:
		m.cacheTransfer(from, exit, exit.Link, e).Then = m.context.Function
	default:
		m.cacheTransfer(from, exit, from.row+exit.Counter, e).Then = m.context.row
		from.function.inTransfers = true
		m.context.function.inTransfers = true
		if guess := from.function.guesses[guessKey{exit.Counter, m.pc.PC}]; guess != 0 {
			m.linkCall(linkedCall{from, guess})
		}
	}
	return e, nil
}

// linkCall gives a call the row that it has just led to, unless the limit on contexts kept it in another function's.
func (m *Machine) linkCall(call linkedCall) {
	if row := m.calleeRow(call); *row == 0 && m.context.Function == m.pc.PC {
		*row = uint64(m.context.row)
		m.context.function.linkedCalls = append(m.context.function.linkedCalls, call)
	}
}

func (m *Machine) cacheTransfer(context *Context, exit *ir.Exit, from uint32, to *entry) *Transfer {
	if len(m.cached) >= TransferSlots/2 {
		m.clearTransfers()
	}
	t, key := m.findTransfer(from)
	if t.Key == 0 {
		m.cached = append(m.cached, cachedTransfer{t, context, exit})
	}
	*t = Transfer{Key: key, Code: to.native, Count: t.Count, entry: to.index}
	return t
}

// flushTransfers moves the counts of computed calls and jumps to their contexts.
func (m *Machine) flushTransfers() {
	for _, t := range m.cached {
		site, target := t.exit.Path.Last.Site, uint32(t.Key)
		switch {
		case t.Count == 0:
		case t.exit.Transfer == ir.Call:
			t.from.countCalls(site, m.contextOf(t.Then), t.Count)
		case !m.isExit(target):
			t.from.counts.of(site).addJumps(target, t.Count)
		}
		t.Count = 0
	}
}

// clearTransfers empties State.Transfers, keeping its counts.
func (m *Machine) clearTransfers() {
	m.flushTransfers()
	for _, t := range m.cached {
		*t.Transfer = Transfer{}
	}
	m.cached = m.cached[:0]
}
