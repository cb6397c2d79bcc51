// Package jit compiles regions of IR to the host's machine code.
//
// Native code never calls Go. It runs from region to region until it meets something new or unusual,
// or its fuel runs low, and then returns the number of the exit at which it stopped.
package jit

import (
	"errors"
	"sync"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/opt"
	"perf/jit/internal/codegen"
)

type hostBackend struct {
	supported bool
	newHost   func(*machine.Machine) codegen.Host
	enter     func(code uintptr, state *machine.State) uint32
}

var refusal = sync.OnceValue(func() error {
	if !backend.supported {
		return nil
	}
	var trial codeMemory
	_, err := trial.add([]byte{0})
	return errors.Join(err, trial.close())
})

// Available reports whether there is a back end for this processor, and the system lets us run what it makes.
func Available() bool { return backend.supported && Refusal() == nil }

// Refusal returns the system's answer if there is a back end, but no executable memory for it.
func Refusal() error { return refusal() }

type engine struct {
	machine    *machine.Machine
	host       codegen.Host // made on first use, which a short run never comes to
	memory     codeMemory
	departures []codegen.Departure
}

// New returns a JIT for a machine. It must be Available.
func New(m *machine.Machine) machine.Engine { return &engine{machine: m} }

func (*engine) Shape() opt.Shape { return opt.Loops }
func (e *engine) Close() error   { return e.memory.close() }

func (e *engine) Flush() {
	e.memory.used = 0
	e.departures = nil
}

func (e *engine) Compile(region *ir.Region) (machine.Code, error) {
	if e.host == nil {
		e.host = backend.newHost(e.machine)
	}
	text, departures, err := codegen.Generate(e.host, e.machine, region, e.departures)
	if err != nil {
		return nil, err
	}
	address, err := e.memory.add(text)
	if err != nil {
		return nil, err
	}
	e.departures = departures
	return &code{e, address}, nil
}

type code struct {
	*engine
	address uintptr
}

func (c *code) Native() uintptr { return c.address }

func (c *code) Run() *ir.Exit {
	state := c.machine.State()
	departure := &c.departures[backend.enter(c.address, state)]
	if departure.Block != nil {
		values := c.machine.ValuesFor(departure.Block)
		departure.Read(state, values)
		c.machine.Rebuild(departure.Block, departure.Exit, values)
	}
	return departure.Exit
}
