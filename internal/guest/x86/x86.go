// Package x86 is the 32-bit x86 guest: MASM programs written for the Irvine32 library.
//
// The instruction set is in isa, the assembler in masm, floating point in x87 and the library in irvine.
// This package lifts instructions, and times them by the tables in clocks.go.
package x86

import (
	"embed"

	"perf/internal/analysis/rewrite"
	"perf/internal/asm"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/x86/irvine"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/masm"
	"perf/internal/guest/x86/reg"
	"perf/internal/guest/x86/rules"
	"perf/internal/guest/x86/x87"
	"perf/internal/source"
)

// Guest is the x86.
type Guest struct{}

//go:embed starter
var starter embed.FS

var info = guest.Info{
	Name:           "x86",
	Title:          "x86 (32-bit MASM)",
	Dialects:       []string{"masm"},
	Models:         []string{"80486", "80386"},
	Sources:        []string{".asm"},
	Headers:        []string{".inc"},
	TakesArguments: true,
	Starter:        starter,
	Notation:       notation,

	Revisions: map[string]int{"80486": 1},
}

// Info describes the guest.
func (Guest) Info() *guest.Info { return &info }

// Rules returns the rewrites that advice may propose.
func (Guest) Rules(string) *rewrite.Rules { return rules.All }

// Recognize counts the lines that can only be x86 code for MASM.
func (Guest) Recognize(src *source.File) int { return masm.Recognize(src) }

// Assemble links the sources with the Irvine32 library.
func (Guest) Assemble(sources []*source.File, _ guest.Options, log *source.Log) (*asm.Program, error) {
	return masm.Assemble(sources, irvine.Library(), log), nil
}

// Disassemble shows an instruction as MASM reads it.
func (Guest) Disassemble(code []byte, address uint32) string {
	if inst, ok := isa.Decode(code, address); ok {
		return inst.String()
	}
	return "(not an instruction)"
}

// The memory map, after that of a small program under Windows.
const (
	stackBase  = 0x000A0000
	stackTop   = 0x001A0000
	initialESP = 0x0019FF74
	initialEBP = 0x0019FF80 // programs that never set up a frame keep their variables below it
	imageBase  = 0x00400000
	firstData  = 0x00406000
	pageSize   = 0x1000

	// libraryData is how far a program can run past its last variable, where the real library keeps its own.
	libraryData = 0x1000
	hostReturn  = 0x77000000
)

// Boot starts the program as Windows does, but with 0 in every register except ESP and EBP.
func (Guest) Boot(program *asm.Program, options guest.Options) (*guest.System, error) {
	p := &processor{program: program, model: models[options.Model], fpu: x87.New()}
	data, lastVariable, end := dataExtent(program)
	segments := []machine.Segment{
		{Base: imageBase, Size: end - imageBase},
		{Base: stackBase, Size: stackTop - stackBase},
		{Base: irvine.HeapBase, Size: irvine.HeapSize},
	}
	var landings []byte
	if p.model == i386 {
		landings = landingCosts(program, data)
		segments = append(segments, machine.Segment{Base: landingsBase, Size: uint32(len(landings)), Uncached: true})
	}
	m, err := machine.New(machine.Config{Registers: reg.Table, Segments: segments, Program: program})
	if err != nil {
		return nil, err
	}
	p.m, p.runtime, p.landings, m.Processor = m, irvine.New(m, p.fpu), landings, p
	if landings != nil {
		m.Protect(landingsBase, uint32(len(landings)), "there is no memory to write here")
		err = m.Poke(landingsBase, landings)
	}
	m.Protect(imageBase, data-imageBase, "the code and the constants before .data cannot be changed")
	m.ReturnTo(hostReturn)
	m.Regs[reg.ESP] = initialESP + 4
	if program.HasEntry {
		m.Regs[reg.EBP] = initialEBP
	}
	s := &guest.System{Machine: m, Convention: convention(m), Model: options.Model, Seed: p.runtime.Seed}
	s.PassArguments = p.runtime.PassArguments
	s.Hertz = irvine.Hertz
	s.Floats = p.floats
	s.Unowned = guest.Extent{Address: lastVariable, Size: end - lastVariable}
	if program.HasEntry && err == nil {
		_, err = s.Convention.Call(program.Entry, nil)
	}
	return s, err
}

// dataExtent returns the part of a program's image that may be written, and where its own variables end.
func dataExtent(program *asm.Program) (start, used, end uint32) {
	roundUp := func(address uint32) uint32 { return (address + pageSize - 1) &^ (pageSize - 1) }
	start = firstData
	for _, section := range program.Sections {
		last := section.Address + uint32(len(section.Bytes))
		switch {
		case section.Code:
			start = max(start, roundUp(last+1))
		case section.Name == masm.ConstSection:
			start = max(start, roundUp(last))
		}
		used = max(used, last)
	}
	used = max(start, used)
	return start, used, roundUp(used + libraryData)
}
