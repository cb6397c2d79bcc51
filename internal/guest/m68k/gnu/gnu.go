// Package gnu assembles and links 68000 code in the syntax of GNU as, and picks the encodings that it would.
//
// Each file is read once, into fragments: fixed bytes with perhaps a tail whose size depends on addresses.
// Relaxation sizes the tails, the linker places the sections, and fix-ups fill in what was not known in time.
package gnu

import (
	"cmp"
	"slices"

	"perf/internal/asm"
	"perf/internal/source"
)

const (
	// Origin is where the user's code starts. The library ends just below it.
	Origin = 0x10000

	// DataEnd names the symbol whose address belongs in A5: Palm code reaches its globals from there.
	DataEnd = "@END"

	libraryFloor = 0x8000
)

// The dialects, and the compilers that Marks tells apart.
const (
	dialectGNU = "gnu"
	palm       = "palm"
	gcc        = "gcc"
)

// Options says how to assemble.
type Options struct {
	// Dialect is "gnu" or "palm". If it is empty, a file with the Palm compiler's marks is "palm".
	Dialect string

	// FromC holds the sources that a C compiler just wrote. Their code is attributed to the C lines.
	FromC map[*source.File]LineMap

	// LibraryEnd, if not 0, moves a library that is assembled alone, for a program in another dialect.
	LibraryEnd int64
}

// Assemble assembles the sources and links them. It returns nil if the log has an error.
func Assemble(sources []*source.File, options Options, log *source.Log) *asm.Program {
	if !slices.Contains([]string{"", dialectGNU, palm}, options.Dialect) {
		log.Errorf(source.Pos{}, "there is no dialect %q of GNU as", options.Dialect).WithHint("use gnu or palm")
		return nil
	}
	program := &asm.Program{Dialect: dialectGNU}
	var reader asm.Reader
	var units []*unit
	for _, src := range sources {
		settings := settings{source: src, lines: options.FromC[src]}
		if !src.Library {
			marks := Marks(src)
			settings.palm = options.Dialect == palm || options.Dialect == "" && marks == palm
			if settings.palm {
				program.Dialect = palm
			}
			if program.ABI == "" {
				program.ABI = marks
			}
		}
		u := assembleUnit(settings, &reader, log)
		if log.Stopped() {
			return nil
		}
		units = append(units, u)
	}
	link(units, cmp.Or(options.LibraryEnd, Origin), program, log)
	if log.Failed() {
		return nil
	}
	reader.AddTo(program)
	return program
}
