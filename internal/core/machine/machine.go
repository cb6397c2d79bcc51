// Package machine is a guest computer, whatever its processor: registers, memory, console, budget and counts.
//
// It owns everything that must be the same on every engine. Engines only run regions of IR, and hand back
// whatever is not plain: a fault, a device, a helper, the last cycles of a budget. The machine then runs
// that one instruction itself, from unoptimised IR. That is the slow path.
package machine

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/pages"
)

// Processor is the part of a machine that a guest supplies.
type Processor interface {
	// Lift decodes the instruction at a key, reading it with [Machine.Fetch], and writes what it does.
	// The result may depend on nothing but those bytes and the key, and it may be asked for code that never runs.
	// An error means that there is no instruction here, and is blamed on the one that led here.
	// An illegal instruction is instead one that fails.
	Lift(b *ir.Builder, at ir.Key) error

	// Recover sees every fault. It returns the fault, perhaps in better words or as a [Halt], or else nil and
	// the key of a handler; the instruction then counts as run. An error from Lift cannot be handled.
	Recover(at ir.Key, fault error) (handler ir.Key, err error)
}

// Stateful is a processor with state outside registers and memory, such as a heap pointer or open files.
type Stateful interface {
	// Snapshot returns a function that brings that state back to what it is now, any number of times.
	Snapshot() (restore func())
}

// Config describes a machine.
type Config struct {
	Registers []ir.Register
	Segments  []Segment
	BigEndian bool

	// AddressMask gives the address lines that exist; 0 means all 32.
	AddressMask uint32

	// Unit is the bytes for each address of the guest's; 0 means 1.
	// Keys and programs count in that unit. Memory always counts in bytes.
	Unit uint32

	// UncountedTraps says that an instruction whose fault a handler takes counts as none, though it keeps its cycles.
	UncountedTraps bool

	// Program is loaded, and says which code is the library's. It may be nil.
	Program *asm.Program
}

// Machine is one guest computer. It is for one goroutine at a time, and must be closed.
type Machine struct {
	*Memory
	Processor Processor // set by the guest before the first run
	Console   *Console
	Files     *Files

	// Regs are the registers. Helpers and hosts read and write them freely, but for the fuel.
	Regs *[ir.Regs]uint32

	config Config
	state  *State
	pc     ir.Key
	last   *ir.Instruction // the one that led to pc, if an engine or the slow path has just handed over

	clock
	code
	calls
	counting
	stepper
	patches
	observation
	caching
	snapshot *snapshot
}

// New makes a machine with its program loaded and every register 0.
func New(config Config) (*Machine, error) {
	config.Unit = max(config.Unit, 1)
	memory := layOut(config)
	arena, err := pages.Map(memory.arenaSize())
	if err != nil {
		return nil, fmt.Errorf("cannot get memory for the guest: %w", err)
	}
	memory.arena = arena
	state := (*State)(unsafe.Pointer(unsafe.SliceData(arena)))
	m := &Machine{
		Memory:  memory,
		Console: &Console{},
		Files:   &Files{},
		Regs:    (*[ir.Regs]uint32)(state.Slots[:]),
		config:  config,
		state:   state,
		code:    newCode(),
		calls:   newCalls(),
	}
	m.startClock()
	state.Attributes = memory.distance
	state.Frames[0].ReturnTo = math.MaxUint32 // where no guest has code
	memory.fill()
	if config.Program != nil {
		for _, section := range config.Program.Sections {
			if err := m.Poke(section.Address*config.Unit, section.Bytes); err != nil {
				return nil, errors.Join(fmt.Errorf("the program's %s does not fit in memory: %w", section.Name, err), m.Close())
			}
		}
	}
	return m, nil
}

// Close frees the machine's memory and compiled code. Take its [Machine.Contexts] first.
func (m *Machine) Close() error {
	err := pages.Unmap(m.arena)
	for _, engine := range m.tiers {
		err = errors.Join(err, engine.Close())
	}
	m.arena, m.state, m.Regs, m.tiers = nil, nil, nil, nil
	return err
}

// Config returns what the machine was made from.
func (m *Machine) Config() *Config { return &m.config }

// PC returns where the machine is: during a helper, at its instruction.
func (m *Machine) PC() ir.Key { return m.pc }

// Start makes the next run begin at a key, as a function of its own at the bottom of the call stack.
func (m *Machine) Start(at ir.Key) {
	m.pc, m.last = at, nil
	m.state.Depth = 0
	m.switchTo(m.callee(nil, nil, at.PC))
}
