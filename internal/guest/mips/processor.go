package mips

import (
	"maps"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/java"
)

// processor is MARS's machine: the lifter's surroundings and the services' state.
type processor struct {
	m          *machine.Machine
	program    *asm.Program
	farTargets map[uint32]uint32
	model      model
	modes      *modes
	spim       bool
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
	generators map[uint32]java.Random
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

func (p *processor) segments(withTerminal bool) []machine.Segment {
	const codeOnly = "that is code, which MARS lets no program read or write"
	devices := []machine.Segment{
		{Base: isa.DeviceBase, Size: terminalSize, Device: terminal{p}},
		{Base: isa.DeviceBase + terminalSize, Size: isa.DeviceSize - terminalSize},
	}
	if !withTerminal {
		devices = []machine.Segment{{Base: isa.DeviceBase, Size: isa.DeviceSize}}
	}
	return append([]machine.Segment{
		{Base: isa.ExternBase, Size: isa.SegmentSize},
		{Base: isa.StackBase, Size: isa.SegmentSize},
		{Base: isa.KernelDataBase, Size: isa.SegmentSize},
		{Base: isa.TextBase, Size: isa.SegmentSize, CodeOnly: codeOnly},
		{Base: isa.KernelTextBase, Size: isa.SegmentSize, CodeOnly: codeOnly},
	}, devices...)
}

// start begins a run with an empty pipeline.
func (p *processor) start(entry uint32) {
	p.m.Start(ir.Key{PC: entry, Mode: p.modes.number(mode{scoreboard: scoreboard{empty: true}})})
}
