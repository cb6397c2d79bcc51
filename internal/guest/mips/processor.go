package mips

import (
	"maps"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/timing"
	"perf/internal/guest/mips/isa"
	"perf/internal/sys/javarand"
)

// processor is MARS's machine: the lifter's surroundings and the services' state.
type processor struct {
	m          *machine.Machine
	program    *asm.Program
	farTargets map[uint32]uint32
	model      *timing.Processor[transfer]
	spim       bool
	memory     *isa.MemoryMap
	openCode   bool // code is memory like any other
	hasHandler bool
	seed       uint64

	syscall, interrupt *ir.Helper

	runState
}

// runState is what a run changes outside registers and memory.
type runState struct {
	terminalState
	heap       uint32
	epoch      uint64 // the time of day at the start, once asked for
	generators map[uint32]javarand.Random
	files      machine.Handles
	restOfLine string // what followed a lone CR
	hasRest    bool
}

// Snapshot implements [machine.Stateful].
func (p *processor) Snapshot() (restore func()) {
	saved := p.runState
	saved.generators = maps.Clone(p.generators)
	saved.files = p.files.Clone()
	return func() {
		p.runState = saved
		p.generators = maps.Clone(saved.generators)
		p.files = saved.files.Clone()
	}
}

// segments lets the data cache see only the user's data and stack, as MARS's tool does.
func (p *processor) segments(withTerminal bool) []machine.Segment {
	codeOnly := "that is code, which a program may touch only with MARS's setting Self-modifying code: use --self-modifying"
	if p.openCode {
		codeOnly = ""
	}
	m := p.memory
	var segments []machine.Segment
	for _, data := range []isa.Range{m.Data, m.Stack, m.KernelData} {
		if data.Size > 0 {
			segments = append(segments, machine.Segment{Base: data.Base, Size: data.Size, Uncached: data == m.KernelData})
		}
	}
	for _, text := range []isa.Range{m.Text, m.KernelText} {
		segments = append(segments, machine.Segment{Base: text.Base, Size: text.Size, CodeOnly: codeOnly, Uncached: true})
	}
	if !withTerminal {
		return append(segments, machine.Segment{Base: m.Devices.Base, Size: m.Devices.Size, Uncached: true})
	}
	return append(segments,
		machine.Segment{Base: m.Devices.Base, Size: terminalSize, Device: terminal{p}},
		machine.Segment{Base: m.Devices.Base + terminalSize, Size: m.Devices.Size - terminalSize, Uncached: true})
}

// start begins a run with an empty pipeline.
func (p *processor) start(entry uint32) {
	p.m.Start(ir.Key{PC: entry, Mode: p.model.FirstMode()})
}
