// Package mips is MIPS32 as MARS 4.5 runs it, with the cycles of the textbook processors.
//
// The instruction set is one table in package isa, the assembler is mars, and what shows of MARS's Java is in java.
package mips

import (
	"embed"
	"encoding/binary"
	"fmt"

	"perf/internal/analysis/rewrite"
	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/timing"
	"perf/internal/guest"
	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/mars"
	"perf/internal/guest/mips/rules"
	"perf/internal/source"
	"perf/internal/sys/javarand"
)

// Guest is the MIPS.
type Guest struct{}

const spimDialect = "spim"

//go:embed starter
var starter embed.FS

var info = guest.Info{
	Name:     "mips",
	Title:    "MIPS",
	Dialects: []string{"mars", spimDialect},
	Models:   timing.Models,
	Sources:  []string{".asm", ".s", ".a", ".mips"},
	Starter:  starter,
	Settings: settingList,

	Revisions:      map[string]int{timing.Pipeline: 1},
	TakesArguments: true,
}

// Info describes the guest.
func (Guest) Info() *guest.Info { return &info }

// Rules returns the rewrites that advice may propose.
func (Guest) Rules(string) *rewrite.Rules { return rules.All }

// Recognize counts the lines that can only be MIPS code.
func (Guest) Recognize(src *source.File) int { return mars.Recognize(src) }

// Assemble lays the sources out in the order given, and the library after them.
func (Guest) Assemble(sources []*source.File, options guest.Options, log *source.Log) (*asm.Program, error) {
	s := guest.SettingReader{Values: options.Settings}
	chosen := mars.Options{SPIM: options.Dialect == spimDialect, DelayedBranch: s.IsOn("delayed-branching"), StartAtMain: s.IsOn("start-at-main")}
	chosen.Map = readMemoryMap(&s, options.Dialect)
	if s.Err != nil {
		return nil, s.Err
	}
	return mars.Assemble(sources, chosen, log), nil
}

// Boot starts at the entry with no return address, as MARS does.
func (Guest) Boot(program *asm.Program, options guest.Options) (*guest.System, error) {
	s := guest.SettingReader{Values: options.Settings}
	memory := readMemoryMap(&s, program.Dialect)
	model, title := s.Pipeline(options.Model, s.IsOn("delayed-branching"))
	model.HiLo = []ir.Reg{ir.Reg(isa.HI), ir.Reg(isa.LO)}
	p := &processor{
		memory:  memory,
		program: program, model: timing.NewProcessor[transfer](model), spim: program.Dialect == spimDialect,
		runState: runState{heap: memory.HeapBase, generators: map[uint32]javarand.Random{}},
	}
	p.openCode = s.IsOn("self-modifying") || p.spim
	display, mmio := readDisplay(&s, memory), s.Choice("mmio", "auto", "on", "off")
	if s.Err != nil {
		return nil, s.Err
	}
	const on, off = 1, 2
	p.attached = mmio == on
	withTerminal := mmio != off && (display == nil || display.Address-memory.Devices.Base >= terminalSize) // the bitmap may take its place
	m, err := machine.New(machine.Config{Registers: registers, Segments: p.segments(withTerminal), Program: program})
	if err != nil {
		return nil, err
	}
	p.m, m.Processor = m, p
	p.farTargets, _ = program.Private.(mars.FarTargets)
	p.syscall = services().Helper("syscall", p.serve)
	p.interrupt = &ir.Helper{Name: "interrupt", Run: p.lookAtDevices}
	_, p.hasHandler = p.instructionAt(memory.Handler())
	m.Regs[isa.GP], m.Regs[isa.SP], m.Regs[status] = memory.GlobalPointer, memory.StackPointer, initialStatus
	m.ReturnTo(hostReturn)
	p.start(program.Entry)
	return &guest.System{
		Machine: m, Convention: p.convention(), Model: title, Display: display, Floats: p.floats,
		Services: services(), Seed: func(seed uint64) { p.seed = seed }, PassArguments: p.passArguments,
	}, nil
}

// Disassemble shows a word as a basic instruction, or as data.
func (Guest) Disassemble(code []byte, address uint32) string {
	if len(code) < 4 {
		return fmt.Sprintf(".byte %#x", code)
	}
	word := binary.LittleEndian.Uint32(code)
	if in, ok := isa.Decode(word, address); ok {
		return in.String()
	}
	return fmt.Sprintf(".word 0x%08x", word)
}
