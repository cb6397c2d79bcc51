// Package riscv is RV32IMFD as RARS 1.6, Venus and Ripes run it, with the cycles of the textbook processors.
//
// The instruction set is one table in package isa, each tool's forms are in assembler, and exact floating point is in fpu.
// What RARS has from MARS is in ../mars.
package riscv

import (
	"embed"
	"encoding/binary"
	"fmt"

	"perf/internal/analysis/rewrite"
	"perf/internal/asm"
	"perf/internal/core/timing"
	"perf/internal/guest"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/riscv/assembler"
	"perf/internal/guest/riscv/isa"
	"perf/internal/guest/riscv/rules"
	"perf/internal/source"
)

// Guest is RISC-V.
type Guest struct{}

//go:embed starter
var starter embed.FS

var info = guest.Info{
	Name:     "riscv",
	Title:    "RISC-V",
	Dialects: []string{assembler.RARS, assembler.Venus, assembler.Ripes},
	Models:   timing.Models,
	Sources:  []string{".asm", ".s"},
	Starter:  starter,
	Settings: service.SettingList,

	TakesArguments: true,
}

// Info describes the guest.
func (Guest) Info() *guest.Info { return &info }

// Rules returns the rewrites that advice may propose.
func (Guest) Rules(string) *rewrite.Rules { return rules.All }

// Recognize counts the lines that can only be RISC-V code.
func (Guest) Recognize(src *source.File) int { return assembler.Recognize(src) }

// Assemble lays the sources out in the order given, and the library after them. Unless a dialect is named, the text tells it.
func (Guest) Assemble(sources []*source.File, options guest.Options, log *source.Log) (*asm.Program, error) {
	dialect := options.Dialect
	if dialect == "" {
		dialect = assembler.Candidates(sources)[0]
	}
	s := guest.SettingReader{Values: options.Settings}
	chosen := readOptions(&s, dialect)
	if s.Err != nil {
		return nil, s.Err
	}
	return assembler.Assemble(sources, chosen, log), nil
}

func readOptions(s *guest.SettingReader, dialect string) assembler.Options {
	options := assembler.Options{Dialect: dialect, StartAtMain: s.IsOn(service.MainSetting), Map: service.ReadMemoryMap(s)}
	if dialect == assembler.RARS {
		return options
	}
	for _, name := range []string{service.MapSetting, service.BitmapSetting, service.TerminalSetting} {
		if s.Values[name] != "" {
			s.Failf("--%s belongs to RARS, and this program is for %s", name, assembler.Tool(dialect))
		}
	}
	return options
}

// Boot starts at the entry, with the registers that the program's tool sets.
func (Guest) Boot(program *asm.Program, options guest.Options) (*guest.System, error) {
	s := guest.SettingReader{Values: options.Settings}
	model, title := s.Pipeline(options.Model, false)
	p := newProcessor(program, model, readOptions(&s, program.Dialect).Memory())
	segments, display := p.layOut(&s)
	if s.Err != nil {
		return nil, s.Err
	}
	if err := p.boot(segments); err != nil {
		return nil, err
	}
	system := &guest.System{
		Machine: p.m, Convention: p.convention(), Model: title, Display: display, Services: p.services, Floats: p.floats,
		Seed: func(seed uint64) { p.host.Seed = seed }, PassArguments: p.passArguments,
		Warnings: func() []*source.Diagnostic { return p.warnings },
	}
	if p.dialect == assembler.Ripes {
		system.Farewell = ripesFarewell(0)
	}
	return system, nil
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
