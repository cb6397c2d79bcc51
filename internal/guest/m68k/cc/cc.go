// Package cc compiles C for the 68000 with an outside gcc, and links it with assembly and our own run-time helpers.
package cc

import (
	"cmp"
	_ "embed"
	"slices"

	"perf/internal/asm"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
)

// Options says how to compile and assemble.
type Options struct {
	Compiler string // a name or a path; if empty, the first m68k gcc on PATH
	Optimize string // "0", "1", "2", "3" or "s"; if empty, defaultOptimize
	Dialect  string // of the assembly: see gnu.Options

	// The calling convention is ABI, or else that of the compiler whose marks a source has, or else UsualABI.
	ABI, UsualABI string
}

// defaultOptimize is the level used when none is asked for.
const defaultOptimize = "2"

// Build turns any mix of C and assembly into a program, with the helpers that compiled code calls.
// A fault in a source goes to the log and gives a nil program. The error is for all else, such as a missing compiler.
func Build(sources []*source.File, options Options, log *source.Log) (*asm.Program, error) {
	assembling := gnu.Options{Dialect: options.Dialect, FromC: map[*source.File]gnu.LineMap{}}
	var assembly []*source.File
	var listings []*asm.Listing
	var marks, compiler string
	longSizes := false
	for _, src := range sources {
		if IsC(src) {
			output, err := Compile(src, options, log)
			if err != nil {
				return nil, err
			}
			if output == nil {
				continue // the other files' errors are worth seeing too
			}
			src, assembling.FromC[output.Assembly] = output.Assembly, output.Lines
			listings = append(listings, listingsOf(output.Lines)...)
			longSizes = output.LongSizes
			compiler = output.Version + " -O" + cmp.Or(options.Optimize, defaultOptimize)
		}
		if !src.Library && marks == "" {
			marks = gnu.Marks(src)
		}
		assembly = append(assembly, src)
	}
	if log.Failed() {
		return nil, nil
	}
	helpers, abi := shortHelpers, cmp.Or(options.ABI, marks, options.UsualABI)
	if marks == "palm" || longSizes {
		helpers = longHelpers
	}
	assembly = slices.DeleteFunc(assembly, func(s *source.File) bool { return !s.LinksUnder(abi) })
	program := gnu.Assemble(append(assembly, helpers), assembling, log)
	if program != nil {
		program.ABI, program.Compiler = abi, compiler
		program.Listings = append(listings, program.Listings...)
	}
	return program, nil
}

//go:embed runtime/helpers.s
var helpersText string

// The helpers are the routines that gcc calls: 32-bit multiplication and division, and memcpy and its kin.
// A size_t has 16 bits, or 32 for m68k-elf's compiler and the Palm's.
var (
	shortHelpers = source.NewLibrary("<compiler helpers>", helpersText)
	longHelpers  = source.NewLibrary("<compiler helpers>", ".set LONG_SIZES,1; "+helpersText)
)
