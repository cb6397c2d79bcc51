// Package lc3 is the LC-3 guest: PennSim's machine, the second edition's, and the third's as lc3tools and complx have it.
//
// The instruction set is one table in package isa, and the operating system is LC-3 code in the folder os.
package lc3

import (
	"embed"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"perf/internal/analysis/rewrite"
	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/lc3/assembler"
	"perf/internal/guest/lc3/isa"
	"perf/internal/guest/lc3/rules"
	"perf/internal/source"
)

// Guest is the LC-3.
type Guest struct {
	colorado bool // opcode 1101 is PUSH and POP, and not PennSim's MUL
}

const (
	osSetting        = "os"
	latencySetting   = "memory-latency"
	privilegeSetting = "ignore-privilege"
)

//go:embed starter
var starter embed.FS

var info = guest.Info{
	Name:     "lc3",
	Title:    "LC-3",
	Dialects: []string{assembler.PennSim.Name, assembler.LC3Tools.Name, assembler.Textbook.Name, assembler.Complx.Name, assembler.Colorado.Name},
	Models:   []string{textbookModel, pennSimModel, thirdEditionModel},
	Sources:  []string{".asm"},
	Starter:  starter,
	Notation: notation,
	Settings: []guest.Setting{
		{Name: latencySetting, Usage: "the `cycles` that each access to memory takes in the " + textbookModel + " models (default 1)"},
		{Name: privilegeSetting, Switch: true, Usage: "let user mode touch all of memory, as lc3tools's setting of that name does"},
		{Name: osSetting, Usage: "a course's operating system, as an .obj or .asm `FILE`, to boot in place of ours"},
	},
	ObjectFiles: []string{assembler.ObjectFile, assembler.SymbolFile},
}

// Info describes the guest.
func (Guest) Info() *guest.Info { return &info }

// Rules returns the rewrites that advice may propose.
func (Guest) Rules(string) *rewrite.Rules { return rules.All }

// Recognize counts the lines that can only be LC-3 code.
func (Guest) Recognize(src *source.File) int { return assembler.Recognize(src) }

// Assemble assembles each source alone, and loads them in order: the operating system, the library's, the user's.
func (Guest) Assemble(sources []*source.File, options guest.Options, log *source.Log) (*asm.Program, error) {
	dialect := assembler.Named(options.Dialect)
	var course *source.File
	if path := options.Settings[osSetting]; path != "" {
		var err error
		if course, err = openSystem(path); err != nil {
			return nil, err
		}
		sources = append([]*source.File{course}, sources...)
	}
	var library, own []*assembler.Unit
	for _, src := range sources {
		switch unit := dialect.Assemble(src, log); {
		case unit == nil:
		case src == course && !isSystem(unit):
			return nil, fmt.Errorf("--%s: %s is not an operating system: it must hold the trap vectors, and code at x0200", osSetting, course.Name)
		case src.Library:
			library = append(library, unit)
		default:
			own = append(own, unit)
		}
	}
	if log.Failed() {
		return nil, nil
	}
	units := slices.Concat(library, own)
	boots := slices.ContainsFunc(units, isSystem)
	if !boots {
		units = slices.Insert(units, 0, ownSystems[dialect]())
	}
	program := assembler.Link(units)
	program.Dialect = dialect.Name
	program.Entry, program.HasEntry = entryOf(program, dialect)
	if boots {
		program.Entry, program.HasEntry = isa.ResetAddress, true
	}
	return program, nil
}

// entryOf finds where the user's code starts. PennSim's systems go to x3000 whatever was loaded;
// a program that lies elsewhere is started by hand there, and at its first word here.
func entryOf(program *asm.Program, dialect *assembler.Dialect) (entry uint32, found bool) {
	for _, section := range program.Sections {
		if section.Library {
			continue
		}
		if dialect != assembler.LC3Tools && isa.UserBase-section.Address < uint32(len(section.Bytes)/wordBytes) {
			return isa.UserBase, true
		}
		if section.Code && (!found || isHandler(program, entry)) {
			entry, found = section.Address, true
		}
	}
	return entry, found
}

// isHandler reports whether the user's files put an address in the table of traps or that of interrupts.
func isHandler(program *asm.Program, address uint32) bool {
	e := evidence{Program: program}
	return slices.ContainsFunc(program.Spans, func(span asm.Span) bool {
		return span.Address < isa.ResetAddress && !span.Code && !span.Pos.Source.Library && uint32(e.word(span.Address)) == address
	})
}

// WriteObject returns the .obj and .sym files that PennSim would write for the user's source.
func (Guest) WriteObject(program *asm.Program) map[string][]byte { return assembler.Write(program) }

const wordBytes = 2

// haltBanner is lc3tools' banner, which our system for the third edition prints too.
const haltBanner = "\n\n--- Halting the LC-3 ---\n\n"

// bannerOf is the banner that a dialect's HALT prints, if it prints one. That of lc3sim has a small h.
func bannerOf(dialect *assembler.Dialect) string {
	if dialect.Edition&isa.Book != 0 {
		return strings.Replace(haltBanner, "H", "h", 1)
	}
	return haltBanner
}

// Boot makes a machine as the operating system hands it to a program, or at its reset if the system is not ours.
func (Guest) Boot(program *asm.Program, options guest.Options) (*guest.System, error) {
	model, title, err := chooseModel(options)
	if err != nil {
		return nil, err
	}
	settings := guest.SettingReader{Values: options.Settings}
	dialect := assembler.Named(program.Dialect)
	p := &processor{program: program, edition: dialect.Edition, model: model}
	p.unprotected = settings.IsOn(privilegeSetting) || dialect != assembler.PennSim && dialect != assembler.LC3Tools
	if settings.Err != nil {
		return nil, settings.Err
	}
	p.firstHalt = sync.OnceValue(func() uint32 { return firstHalt(program) })
	p.look = &ir.Helper{Name: "keyboard", Run: p.lookAtKeyboard, Writes: ir.Set(request, nextLook)}
	p.Machine, err = machine.New(machine.Config{
		Registers: registers, BigEndian: true, Unit: wordBytes, Program: program,
		Segments: []machine.Segment{
			{Size: isa.DeviceBase * wordBytes},
			{Base: isa.DeviceBase * wordBytes, Size: (isa.MemoryWords - isa.DeviceBase) * wordBytes, Device: devices{p}},
		},
	})
	if err != nil {
		return nil, err
	}
	p.Processor = p
	p.ReturnTo(hostReturn)
	p.powerOn()
	return &guest.System{
		Machine: p.Machine, Convention: p.convention(), Model: title, Services: services, Display: &display,
		Farewell: bannerOf(dialect), Hertz: hertz(options.Model),
	}, nil
}

// In implements [guest.Variant].
func (Guest) In(dialect string) guest.Guest {
	return Guest{colorado: dialect == assembler.Colorado.Name}
}

// Disassemble shows a word as an instruction, or as data.
func (g Guest) Disassemble(code []byte, address uint32) string {
	if len(code) < wordBytes {
		return ""
	}
	edition := isa.Second
	if g.colorado {
		edition = assembler.Colorado.Edition
	}
	word := binary.BigEndian.Uint16(code)
	if in, ok := isa.Decode(word, address, edition); ok {
		return in.String()
	}
	return fmt.Sprintf(".FILL x%04X", word)
}
