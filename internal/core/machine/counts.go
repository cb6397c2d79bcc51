package machine

import (
	"iter"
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

// Counts is what each instruction did.
type Counts map[*ir.Site]*Count

type counting struct {
	rowsEnd uint32
	flushed Totals // all that is no longer, or never was, in a row
}

// pathRuns is how often a path has run. Thousands of contexts can have the same paths,
// so these are multiplied out into each instruction's count only on demand, and after they have been summed.
type pathRuns struct {
	path *ir.Path
	runs uint64
}

// Contexts returns every calling context with its counts up to date, callers before their callees.
func (m *Machine) Contexts() []*Context {
	m.flushCounters()
	return m.contexts
}

// Counts returns what each instruction did in this context. The machine goes on adding to them.
func (c *Context) Counts() Counts {
	c.multiplyOut()
	return c.counts
}

func (c *Context) multiplyOut() {
	for _, each := range c.paths {
		c.counts.addPath(each.path, each.runs)
	}
	clear(c.paths)
	c.paths = c.paths[:0]
}

// Sum adds up the counts of some contexts, and changes none of them.
func Sum(contexts ...*Context) Counts {
	sum, paths := Counts{}, map[*ir.Path]uint64{}
	for _, context := range contexts {
		for site, count := range context.counts {
			sum.of(site).add(count)
		}
		for _, each := range context.paths {
			paths[each.path] += each.runs
		}
	}
	for path, runs := range paths {
		sum.addPath(path, runs)
	}
	return sum
}

// Copy returns a context's counts as they stand, which the machine's further running will not change.
func (c *Context) Copy() *Context {
	copied := *c
	copied.paths = slices.Clone(c.paths)
	copied.counts = Sum(&Context{counts: c.counts})
	copied.function = nil // which would keep all the compiled code alive
	return &copied
}

// Work returns the sum of a context's counts.
func (c *Context) Work() (totals Totals, misses outcome.Misses) {
	for site, count := range c.counts {
		totals.add(site.Library, count.Instructions, count.Cycles)
		misses.Add(count.Misses)
	}
	for _, each := range c.paths {
		totals.addPath(each.path, each.runs)
	}
	return totals, misses
}

// Callees returns how often each of a context's instructions called each context.
func (c *Context) Callees() iter.Seq2[*ir.Site, map[*Context]uint64] {
	return func(yield func(*ir.Site, map[*Context]uint64) bool) {
		for site, count := range c.counts {
			if count.Callees != nil && !yield(site, count.Callees) {
				return
			}
		}
	}
}

func (t *Totals) addPath(path *ir.Path, runs uint64) {
	t.add(path.Last.Library, runs*uint64(path.Instructions), runs*uint64(path.Cycles))
}

func (m *Machine) countPath(context *Context, path *ir.Path, runs uint64) {
	if path == nil {
		return
	}
	m.flushed.addPath(path, runs)
	if len(context.paths) > 2*int(context.function.capacity) { // they have begun to repeat
		context.multiplyOut()
	}
	context.paths = append(context.paths, pathRuns{path, runs})
}

func (m *Machine) countInstruction(in *ir.Instruction, taken bool) {
	m.context.counts.addInstruction(in, taken, 1)
	m.flushed.add(in.Library, uint64(in.Counts[ir.Bit(taken)]), uint64(in.Fixed(taken)))
}

func (m *Machine) countCycles(context *Context, site *ir.Site, spent Spent) {
	if spent.Cycles > 0 {
		context.counts.of(site).spend(spent)
		m.flushed.add(site.Library, 0, spent.Cycles)
	}
}

func (c *Context) countCalls(site *ir.Site, callee *Context, n uint64) {
	c.counts.of(site).addCalls(callee, n)
	callee.Calls += n
}

func (c Counts) of(site *ir.Site) *Count {
	count := c[site]
	if count == nil {
		count = &Count{}
		c[site] = count
	}
	return count
}

func (c Counts) addPath(path *ir.Path, runs uint64) {
	for ; path != nil; path = path.Before {
		c.addInstruction(path.Last, path.Taken, runs)
	}
}

// addInstruction records all that is known of n runs from their outcome alone.
func (c Counts) addInstruction(in *ir.Instruction, taken bool, n uint64) {
	count := c.of(in.Site)
	count.Instructions += n * uint64(in.Counts[ir.Bit(taken)])
	for _, cost := range in.Costs {
		if cost.Applies(taken) {
			count.spend(Spent{cost.Cause, n * uint64(cost.Cycles)})
		}
	}
	if in.Issue != nil {
		count.variant(in).Runs[ir.Bit(taken)] += n
	}
	if in.Prediction != ir.NotPredicted {
		count.Predicted += n
	}
	if in.Prediction.Wrong(taken) {
		count.Mispredicted += n
	}
	if !taken || in.Transfer == ir.Call {
		count.Onward += n
	} else if to, fixed := in.FixedTarget(); fixed && in.Transfer == ir.Jump {
		count.addJumps(to.PC, n)
	}
}

func (c *Count) add(other *Count) {
	c.Instructions += other.Instructions
	c.Onward += other.Onward
	c.Predicted += other.Predicted
	c.Mispredicted += other.Mispredicted
	c.Misses.Add(other.Misses)
	for _, spent := range other.Spent {
		c.spend(spent)
	}
	for target, n := range other.Jumps {
		c.addJumps(target, n)
	}
	for callee, n := range other.Callees {
		c.addCalls(callee, n)
	}
	for _, each := range other.Variants {
		runs := &c.variant(each.Instruction).Runs
		runs[0] += each.Runs[0]
		runs[1] += each.Runs[1]
	}
}

func (c *Count) spend(spent Spent) {
	c.Cycles += spent.Cycles
	if i := slices.IndexFunc(c.Spent, func(s Spent) bool { return s.Cause == spent.Cause }); i >= 0 {
		c.Spent[i].Cycles += spent.Cycles
	} else {
		c.Spent = append(c.Spent, spent)
	}
}

func (c *Count) variant(in *ir.Instruction) *Variant {
	i := slices.IndexFunc(c.Variants, func(v Variant) bool { return v.Mode == in.Mode })
	if i < 0 {
		i = len(c.Variants)
		c.Variants = append(c.Variants, Variant{Instruction: in})
	}
	return &c.Variants[i]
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
}
