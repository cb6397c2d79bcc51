package mips

import (
	"fmt"
	"maps"
	"strconv"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/java"
	"perf/internal/ir"
	"perf/internal/machine"
)

// The machine's registers are those of package isa, and then these.
const (
	badAddress = ir.Reg(isa.Registers + iota)
	status
	cause
	exceptionPC
	delayedTarget // of a jr or jalr, during its delay slot
	mayInterrupt  // a device has been told to
	nextLook      // when the devices are next asked
)

// controlRegisters are those of coprocessor 0, by number.
var controlRegisters = map[uint32]ir.Reg{8: badAddress, 12: status, 13: cause, 14: exceptionPC}

var registers = func() []ir.Register {
	var list []ir.Register
	for r := range isa.Register(isa.Registers) {
		register := ir.Register{Name: r.String()}
		switch {
		case r < isa.HI:
			register.Aliases = []string{register.Name[1:], "$" + strconv.Itoa(int(r))}
		case r >= isa.Flag0:
			register.Kind = ir.Flag
		case r >= isa.F0:
			register.Aliases = []string{register.Name[1:]}
		}
		list = append(list, register)
	}
	return append(list,
		ir.Register{Name: "vaddr"}, ir.Register{Name: "status"}, ir.Register{Name: "cause"}, ir.Register{Name: "epc"},
		ir.Register{Name: "delayed target", Kind: ir.Hidden},
		ir.Register{Name: "may interrupt", Kind: ir.Hidden},
		ir.Register{Name: "next look", Kind: ir.Time})
}()

func registerSet(list ...isa.Register) ir.RegSet {
	var set ir.RegSet
	for _, r := range list {
		set.Add(ir.Reg(r), 0, 4)
	}
	return set
}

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
	files      [descriptors]descriptor
	restOfLine string // what followed a lone CR
	hasRest    bool
}

// Snapshot implements [machine.Stateful].
func (p *processor) Snapshot() (restore func()) {
	saved := p.runState
	saved.generators = maps.Clone(p.generators)
	return func() {
		p.runState = saved
		p.generators = maps.Clone(saved.generators)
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

// returnAddress is where a subroutine that the host called goes back to. No code can lie there.
const returnAddress = isa.TextBase - 4

const registerArguments = 4

// convention is o32 as courses teach it: four arguments in registers, and the rest above room for those four.
func (p *processor) convention() *guest.Convention {
	c := &guest.Convention{
		Name: "o32", StackPointer: ir.Reg(isa.SP), KeepsStack: true, Result: ir.Reg(isa.V0), WordBytes: 4,
		Fixed:   []ir.Reg{ir.Reg(isa.GP)},
		Preset:  []ir.Reg{ir.Reg(isa.SP), badAddress, status, cause, exceptionPC},
		Results: []ir.Reg{ir.Reg(isa.V0), ir.Reg(isa.V0 + 1), ir.Reg(isa.A0), ir.Reg(isa.A1), ir.Reg(f0), ir.Reg(f0 + 1), ir.Reg(f0 + 2), ir.Reg(f0 + 3)},
		Link:    []ir.Reg{ir.Reg(isa.RA)},
		Call:    p.call,
		Argument: func(b *ir.Builder, _ []uint8, index int) ir.Value {
			if index < registerArguments {
				return b.Get(ir.Reg(isa.A0) + ir.Reg(index))
			}
			return b.Load(4, 4, b.AddConst(b.Get(ir.Reg(isa.SP)), int32(4*index)))
		},
	}
	for r := isa.AT; int(r) < isa.Registers; r++ {
		switch {
		case r == isa.SP:
		case r >= isa.S0 && r <= isa.S7, r == isa.GP, r == isa.FP, r >= isa.F0+20 && r < isa.Flag0:
			c.Preserved = append(c.Preserved, ir.Reg(r))
		default:
			c.Scratch = append(c.Scratch, ir.Reg(r))
		}
	}
	return c
}

func (p *processor) call(entry uint32, arguments []guest.Argument) (stack uint32, err error) {
	regs := p.m.Regs
	if len(arguments) > registerArguments {
		regs[isa.SP] -= 4 * uint32(len(arguments))
	}
	for i, argument := range arguments {
		if i < registerArguments {
			p.m.Give(ir.Reg(isa.A0)+ir.Reg(i), argument.Value)
		} else if err := p.m.Store(regs[isa.SP]+4*uint32(i), 4, argument.Value); err != nil {
			return 0, fmt.Errorf("cannot pass argument %d: %w", i+1, err)
		}
	}
	p.m.Give(ir.Reg(isa.RA), returnAddress)
	p.start(entry)
	return regs[isa.SP], nil
}
