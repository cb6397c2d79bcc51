package machine

import "perf/internal/core/ir"

// Besides counting stores (heat.go), there are four ways to hook into a run.
// Take the first that will do, since each slows more of it than the one before.
//
//	Decorate  changes instructions as they are lifted, and runs at the engines' speed
//	Probe     calls Go before one instruction, which then takes the slow path
//	Watch     calls Go on stores to a range of memory, which then take the slow path (memory.go)
//	Observe   calls Go after every instruction, while the engines stand idle (observe.go)

// Decorator adds to instructions as they are lifted. What it adds costs no cycles.
type Decorator interface {
	Before(b *ir.Builder, at ir.Key)
	After(b *ir.Builder, at ir.Key)
}

// Decorate installs a decorator. Call it before the first run.
func (m *Machine) Decorate(decorator Decorator) { m.decorators = append(m.decorators, decorator) }

// Probe calls visit whenever the instruction at an address is about to run. An error ends the run there.
// Call it before the first run.
func (m *Machine) Probe(address uint32, visit func() error) {
	m.probes[address] = append(m.probes[address], visit)
}

// Unprobe ends all the probes of an address. A probe may call it.
func (m *Machine) Unprobe(address uint32) {
	delete(m.probes, address)
	m.stale = true
}
