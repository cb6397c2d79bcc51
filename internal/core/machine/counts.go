package machine

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/outcome"
)

// Work is an amount of execution.
type Work = outcome.Work

// Totals is work divided by whose code did it.
type Totals struct{ Own, Library Work }

func (t *Totals) add(library bool, instructions, cycles uint64) {
	work := &t.Own
	if library {
		work = &t.Library
	}
	work.Instructions += instructions
	work.Cycles += cycles
}

// Since returns the work done after an earlier reading.
func (t Totals) Since(earlier Totals) Totals {
	return Totals{Own: workSince(t.Own, earlier.Own), Library: workSince(t.Library, earlier.Library)}
}

func workSince(now, earlier Work) Work {
	return Work{Instructions: now.Instructions - earlier.Instructions, Cycles: now.Cycles - earlier.Cycles}
}

// Count is what one instruction did in one context.
type Count struct {
	Work
	Spent   []Spent // its cycles by cause, in no fixed order
	Onward  uint64  // times that control went on to the next instruction, directly or after a call
	Jumps   map[uint32]uint64
	Callees map[*Context]uint64

	Misses                  outcome.Misses
	Predicted, Mispredicted uint64

	// Variants are the modes in which it ran, if it went through a pipeline.
	Variants []Variant
}

// Variant is an instruction in one mode, and how often it was not taken and taken.
type Variant struct {
	*ir.Instruction
	Runs [2]uint64
}

// Spent is cycles and their cause.
type Spent struct {
	Cause  ir.Cause
	Cycles uint64
}

type counts struct {
	rowsEnd uint32
	flushed Totals // all that is no longer, or never was, in a row
	rare    map[rarePath]uint64
}

type rarePath struct {
	context *Context
	path    *ir.Path
}

// Totals returns all the work since the machine was made. It is cheap enough to ask after every case.
func (m *Machine) Totals() Totals {
	totals := m.flushed
	for _, context := range m.contexts {
		counters := context.function.counters
		for i, n := range m.state.Counters[context.row:][:len(counters)] {
			if c := &counters[i]; n != 0 {
				totals.add(c.library, n*uint64(c.instructions), n*uint64(c.cycles))
			}
		}
	}
	for rare, n := range m.rare {
		totals.add(rare.path.Last.Library, n*uint64(rare.path.Instructions), n*uint64(rare.path.Cycles))
	}
	return totals
}

// Contexts returns every calling context with its counts up to date, callers before their callees.
func (m *Machine) Contexts() []*Context {
	m.flushCounters()
	return m.contexts
}

func (m *Machine) eachCounted(visit func(*Context, counter, *uint64)) {
	for _, context := range m.contexts {
		counters := context.function.counters
		row := m.state.Counters[context.row:][:len(counters)]
		for i := 1; i < len(row); i++ {
			if row[i] != 0 && counters[i] != (counter{}) {
				visit(context, counters[i], &row[i])
			}
		}
	}
}

// flushCounters multiplies out the counters into each instruction's count, and zeroes them.
func (m *Machine) flushCounters() {
	m.clearTransfers()
	m.flushPorts()
	m.eachCounted(func(context *Context, c counter, n *uint64) {
		if c.tally != nil {
			m.countCycles(context, c.tally.Site, Spent{c.tally.Cause, *n})
		} else if m.countPath(context, c.exit.Path, *n); c.exit.Guessed && c.exit.Transfer == ir.Jump {
			context.count(c.exit.Path.Last.Site).addJumps(c.exit.To.PC, *n)
		}
		*n = 0
	})
	for rare, n := range m.rare {
		m.countPath(rare.context, rare.path, n)
	}
	m.rare = nil
}

func (m *Machine) countRare(path *ir.Path) {
	if path == nil {
		return
	}
	if m.rare == nil {
		m.rare = map[rarePath]uint64{}
	}
	m.rare[rarePath{m.context, path}]++
}

func (m *Machine) countPath(context *Context, path *ir.Path, n uint64) {
	for ; path != nil; path = path.Before {
		m.countInstruction(context, path.Last, path.Taken, n)
	}
}

// countInstruction records all that is known of n runs from their outcome alone.
func (m *Machine) countInstruction(context *Context, in *ir.Instruction, taken bool, n uint64) {
	count := context.count(in.Site)
	instructions := n * uint64(in.Counts[ir.Bit(taken)])
	count.Instructions += instructions
	m.flushed.add(in.Library, instructions, n*uint64(in.Fixed(taken)))
	for _, cost := range in.Costs {
		if cost.Applies(taken) {
			count.spend(Spent{cost.Cause, n * uint64(cost.Cycles)})
		}
	}
	if in.Issue != nil {
		count.addIssues(in, taken, n)
	}
	if !taken || in.Transfer == ir.Call {
		count.Onward += n
	} else if to, fixed := in.FixedTarget(); fixed && in.Transfer == ir.Jump {
		count.addJumps(to.PC, n)
	}
}

func (m *Machine) countCycles(context *Context, site *ir.Site, spent Spent) {
	if spent.Cycles > 0 {
		context.count(site).spend(spent)
		m.flushed.add(site.Library, 0, spent.Cycles)
	}
}

func (c *Context) count(site *ir.Site) *Count {
	count := c.Counts[site]
	if count == nil {
		count = &Count{}
		c.Counts[site] = count
	}
	return count
}

func (c *Count) spend(spent Spent) {
	c.Cycles += spent.Cycles
	if i := slices.IndexFunc(c.Spent, func(s Spent) bool { return s.Cause == spent.Cause }); i >= 0 {
		c.Spent[i].Cycles += spent.Cycles
	} else {
		c.Spent = append(c.Spent, spent)
	}
}

func (c *Count) addIssues(in *ir.Instruction, taken bool, n uint64) {
	i := slices.IndexFunc(c.Variants, func(v Variant) bool { return v.Mode == in.Mode })
	if i < 0 {
		i = len(c.Variants)
		c.Variants = append(c.Variants, Variant{Instruction: in})
	}
	c.Variants[i].Runs[ir.Bit(taken)] += n
	if in.Prediction != ir.NotPredicted {
		c.Predicted += n
	}
	if in.Prediction.Wrong(taken) {
		c.Mispredicted += n
	}
}

func (c *Count) addJumps(target uint32, n uint64) {
	if c.Jumps == nil {
		c.Jumps = map[uint32]uint64{}
	}
	c.Jumps[target] += n
}

func (c *Count) addCalls(callee *Context, n uint64) {
	if c.Callees == nil {
		c.Callees = map[*Context]uint64{}
	}
	c.Callees[callee] += n
	callee.Calls += n
}
