package machine

import (
	"errors"
	"fmt"
	"os"

	"perf/internal/debug"
	"perf/internal/ir"
	"perf/internal/limits"
	"perf/internal/opt"
)

// Engine compiles regions for one machine.
type Engine interface {
	Shape() opt.Shape

	// Compile may return ErrFull.
	Compile(region *ir.Region) (Code, error)

	// Flush forgets everything compiled.
	Flush()

	Close() error
}

// ErrFull asks the machine to flush all compiled code and try again.
var ErrFull = errors.New("no room for more compiled code")

// Code is a compiled region.
type Code interface {
	// Run needs at least the region's Worst in fuel. It may go on into other native code through State.Transfers.
	// It returns the exit at which it could not, with that exit's writes made, its counter (if any) raised
	// and its Target (if any) in the State. The transfer itself is left to the machine.
	Run() *ir.Exit

	// Native returns the address that other native code may jump to, or 0.
	Native() uintptr
}

// code is the cache of lifted and compiled code.
type code struct {
	// Verify checks all IR as it is made, and panics at a mistake. Tests set it.
	Verify bool

	// SlowSteps counts the instructions that no engine ran.
	SlowSteps uint64

	tiers      []Engine
	promoteAt  int
	overflows  int // of the cache of lifted instructions, since the machine was made
	credit     int // runs of unpromoted code, less the price of what has been promoted
	decorators []Decorator
	probes     map[uint32][]func() error

	lifted  map[ir.Key]*ir.Instruction
	sites   map[ir.Site]*ir.Site
	fetched []extent
	entries []*entry
}

func newCode() code {
	return code{
		probes: map[uint32][]func() error{},
		lifted: map[ir.Key]*ir.Instruction{},
		sites:  map[ir.Site]*ir.Site{},
	}
}

// entry is a place at which control arrives. Code shared by two functions has an entry for each,
// because counters are numbered by function.
type entry struct {
	key   ir.Key
	index uint32
	code  Code // nil if the instruction here needs the slow path
	worst int32
	tier  int // the next to use
	due   int // runs until then; negative for never
}

// Use sets the engines. Code starts on the first, and moves to the next after promoteAt runs,
// which should be about what compiling a block costs. Compiling never gets far ahead of the time that it saves.
// With none, every instruction takes the slow path.
func (m *Machine) Use(promoteAt int, tiers ...Engine) { m.promoteAt, m.tiers = promoteAt, tiers }

func (m *Machine) entryAt(key ir.Key) *entry {
	function := m.context.function
	e := function.entries[key]
	if e == nil {
		e = &entry{key: key, index: uint32(len(m.entries))}
		function.entries[key], m.entries = e, append(m.entries, e)
	}
	return e
}

// compile moves an entry to its next tier.
func (m *Machine) compile(e *entry) error {
	if e.tier > 0 && m.credit < 0 {
		e.due = m.promoteAt
		return nil
	}
	e.due = -1
	if e.tier == len(m.tiers) || m.compilable(e.key) == nil {
		return nil
	}
	engine := m.tiers[e.tier]
	source := opt.Source{
		Registers:   m.config.Registers,
		Instruction: m.compilable,
		Targets:     func(at uint32) []uint32 { return m.targets[at] },
		Compiled: func(at ir.Key) bool {
			other := m.context.function.entries[at]
			return other != nil && other.tier > e.tier
		},
	}
	region := opt.Translate(source, m.context.Function, e.key, engine.Shape())
	if m.Verify {
		if err := region.Verify(); err != nil {
			return fmt.Errorf("%w\n%s", err, region)
		}
	}
	if err := m.assignCounters(region); err != nil {
		return err
	}
	if debug.ShowIR {
		fmt.Fprintf(os.Stderr, "%s\n", region)
	}
	code, err := engine.Compile(region)
	if err != nil {
		return err
	}
	if e.tier > 0 {
		m.credit -= m.promoteAt * len(region.Blocks)
	}
	e.code, e.worst = code, int32(region.Worst)
	if e.tier++; e.tier < len(m.tiers) {
		e.due = m.promoteAt
	}
	return nil
}

// flush forgets all code, keeping its counts.
func (m *Machine) flush() {
	if len(m.lifted) > limits.CachedInstructions {
		m.overflows++
	}
	m.settle()
	m.resetRows()
	for _, function := range m.functions {
		clear(function.entries)
	}
	m.entries = m.entries[:0]
	clear(m.lifted)
	m.unmarkCode()
	for _, engine := range m.tiers {
		engine.Flush()
	}
}

// GuessValues runs a block in the mind from the present state, so that an engine can tell
// which window each access is likely to use.
func (m *Machine) GuessValues(block *ir.Block) []uint32 {
	values := make([]uint32, len(block.Ops))
	for v := range block.Ops {
		op := &block.Ops[v]
		a, b, c := values[op.Args[0]], values[op.Args[1]], values[op.Args[2]]
		switch {
		case op.Code == ir.Const:
			values[v] = op.Imm
		case op.Code == ir.Get:
			values[v] = m.Regs[op.Imm]
		case op.Code == ir.Load:
			values[v] = m.Decode(m.Peek(a+op.Imm, uint32(op.Size)))
		case op.Code.Computes():
			values[v] = op.Eval(a, b, c)
		}
	}
	return values
}
