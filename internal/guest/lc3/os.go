package lc3

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"perf/internal/guest/lc3/assembler"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
)

var (
	//go:embed os/second.asm
	secondSystem string
	//go:embed os/third.asm
	thirdSystem string
	//go:embed os/book.asm
	bookSystem string
	//go:embed os/colorado.asm
	coloradoTraps string
)

// complxWording is how complx's traps differ from lc3tools's: HALT is silent, and IN has another prompt and no newline.
var complxWording = strings.NewReplacer(`"\n\n--- Halting the LC-3 ---\n\n"`, `""`,
	`"\nInput a character> "`, `"Input character: "`, "LD R0, NEWLINE", "RTI")

// ownSystems holds our operating system for each dialect.
var ownSystems = map[*assembler.Dialect]func() *assembler.Unit{
	assembler.PennSim:  ownSystem(assembler.PennSim, secondSystem, "HALT", map[uint32]string{printNVector: "PRINTN"}),
	assembler.LC3Tools: ownSystem(assembler.LC3Tools, thirdSystem, "UNDEFINED", nil),
	assembler.Textbook: ownSystem(assembler.Textbook, bookSystem, "UNDEFINED", nil),
	assembler.Complx:   ownSystem(assembler.Complx, thirdSystem, "UNDEFINED", nil),
	assembler.Colorado: ownSystem(assembler.Colorado, bookSystem+coloradoTraps, "UNDEFINED", map[uint32]string{0x26: "GETS", 0x27: "NEWLN"}),
}

// ownSystem puts the table of 256 trap vectors, which no one would want to read, in front of the routines.
func ownSystem(dialect *assembler.Dialect, routines, otherwise string, extra map[uint32]string) func() *assembler.Unit {
	return sync.OnceValue(func() *assembler.Unit {
		const vectors = 0x100
		var table strings.Builder
		table.WriteString(".ORIG x0000\n")
		for vector := range uint32(vectors) {
			name := cmp.Or(services.ByNumber[vector].Name, extra[vector], otherwise)
			fmt.Fprintf(&table, "        .FILL TRAP_%s\n", name)
		}
		fmt.Fprintf(&table, "        .BLKW x%X", isa.ResetAddress-vectors)

		if dialect == assembler.Complx {
			routines = complxWording.Replace(routines)
		}
		var log source.Log
		unit := dialect.Assemble(source.NewLibrary("lc3-os.asm", strings.Replace(routines, ".ORIG x0200", table.String(), 1)), &log)
		if unit == nil {
			panic("BUG: " + log.String())
		}
		return unit
	})
}

// isSystem reports whether a unit has what an operating system has: trap vectors, and code for the reset.
func isSystem(unit *assembler.Unit) bool {
	return unit.Covers(haltVector) && unit.Covers(isa.ResetAddress)
}

// openSystem reads a course's operating system, as source or as an object file.
func openSystem(path string) (*source.File, error) {
	open := source.Open
	if strings.EqualFold(filepath.Ext(path), assembler.ObjectFile) {
		open = source.OpenObject
	}
	name := filepath.Base(path)
	src, err := open(os.DirFS(filepath.Dir(path)), name, name)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", osSetting, err)
	}
	src.Library = true
	return src, nil
}
