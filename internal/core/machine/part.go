package machine

import (
	"maps"
	"slices"

	"perf/internal/core/ir"
)

// Part is what a machine counts during some stretches of its runs, such as a lab's measured cases.
// It takes away all the counts at the start of a stretch and adds them at its end, so nothing is done in between.
type Part struct {
	copies map[*Context]*Context
	order  []*Context // of the copies, callers first
}

// Resume starts a stretch. The machine must be between runs.
func (p *Part) Resume(m *Machine) { p.add(m, ^uint64(0)) }

// Pause ends it.
func (p *Part) Pause(m *Machine) { p.add(m, 1) }

// Contexts returns the counts of the stretches that have ended, without their variants.
func (p *Part) Contexts() []*Context {
	isZero := func(_ uint32, n uint64) bool { return n == 0 }
	for _, context := range p.order {
		maps.DeleteFunc(context.counts, func(_ *ir.Site, count *Count) bool {
			count.Spent = slices.DeleteFunc(count.Spent, func(s Spent) bool { return s.Cycles == 0 })
			maps.DeleteFunc(count.Jumps, isZero)
			maps.DeleteFunc(count.Callees, func(_ *Context, n uint64) bool { return n == 0 })
			return count.Work == Work{}
		})
	}
	return p.order
}

// add adds the machine's counts times a sign, in arithmetic that wraps round.
func (p *Part) add(m *Machine, sign uint64) {
	if p.copies == nil {
		p.copies = map[*Context]*Context{}
	}
	contexts := m.Contexts()
	for _, context := range contexts {
		if p.copies[context] == nil {
			p.copies[context] = &Context{
				Function: context.Function, Parent: p.copies[context.Parent], CalledAt: context.CalledAt,
				counts: Counts{},
			}
			p.order = append(p.order, p.copies[context])
		}
	}
	for _, context := range contexts {
		sum := p.copies[context]
		sum.Calls += sign * context.Calls
		for site, count := range context.Counts() {
			p.addCount(sum.counts.of(site), count, sign)
		}
	}
}

func (p *Part) addCount(sum, count *Count, sign uint64) {
	sum.addTimes(count, sign)
	for callee, n := range count.Callees {
		sum.addCalls(p.copies[callee], sign*n)
	}
}
