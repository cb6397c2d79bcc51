// Package m68k is the Motorola 68000 guest.
//
// opcodes.go is the instruction set as one table: each row names its lifter and its timing.
// The assemblers are gnu and easy, on encode. The C compiler's driver is cc, and EASy68K's trap #15 is tasks.
package m68k

import (
	"cmp"
	"embed"

	"perf/internal/analysis/rewrite"
	"perf/internal/asm"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/m68k/cc"
	"perf/internal/guest/m68k/easy"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/guest/m68k/rules"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// Guest is the 68000.
type Guest struct{}

//go:embed starter
var starter embed.FS

var info = guest.Info{
	Name:     "m68k",
	Title:    "Motorola 68000",
	Dialects: []string{"gnu", "palm", easy.Dialect, easy.Motorola},
	Models:   []string{"68000"},
	Sources:  []string{".s", ".asm", ".x68", ".c"},
	Headers:  []string{".h", ".inc"},
	Starter:  starter,
	Notation: notation,
	ABIs:     []string{abiPalm, abiGCC},
	Settings: []guest.Setting{
		{Name: "cc", Usage: "the m68k gcc `PROGRAM` that compiles C (default: the first on PATH)"},
		{Name: "optimize", Short: "O", Usage: "the C compiler's optimisation `LEVEL`: 0, 1, 2, 3 or s (default 2)"},
	},
}

// Info describes the guest.
func (Guest) Info() *guest.Info { return &info }

// Rules returns the rewrites that advice may propose.
func (Guest) Rules(dialect string) *rewrite.Rules {
	if dialect == easy.Dialect || dialect == easy.Motorola {
		return rules.EASy68K
	}
	return rules.GNU
}

// Compiles reports whether a source is C.
func (Guest) Compiles(src *source.File) bool { return cc.IsC(src) }

// Recognize claims C too, since no other guest takes it.
func (Guest) Recognize(src *source.File) int {
	if cc.IsC(src) {
		return len(src.Lines())
	}
	return max(gnu.Recognize(src), easy.Recognize(src))
}

// Assemble compiles any C, and links it with the assembly.
func (Guest) Assemble(sources []*source.File, options guest.Options, log *source.Log) (*asm.Program, error) {
	if isEasy(sources, options.Dialect) {
		return assembleEasy(sources, options, log), nil
	}
	program, err := cc.Build(sources, cc.Options{
		Compiler: options.Settings["cc"], Optimize: options.Settings["optimize"], Dialect: options.Dialect,
		ABI: options.ABI, UsualABI: cmp.Or(options.UsualABI, abiPalm),
	}, log)
	if program == nil {
		return nil, err
	}
	for _, name := range []string{"main", "_start", "start"} {
		if symbol, ok := program.Lookup(name, false); ok && !program.HasEntry {
			program.Entry, program.HasEntry = symbol.Address, true
		}
	}
	return program, nil
}

// The memory map. The program and the stack share one window, so that compiled code needs one test for either.
// Nothing lies at the lowest addresses, so a null pointer faults.
const (
	libraryBase = 0x8000
	ramSize     = 8 << 20
	stackTop    = gnu.Origin + ramSize - 256
	stackSize   = 1 << 20
	guardSize   = ramSize - limits.ProgramBytes - 2*stackSize
	hostReturn  = 0xfffffe
	addressBus  = 1<<24 - 1
)

// Boot starts in supervisor mode, as a Palm's programs run.
func (Guest) Boot(program *asm.Program, options guest.Options) (*guest.System, error) {
	if program.Dialect == easy.Dialect || program.Dialect == easy.Motorola {
		return bootEasy(program, options)
	}
	m, err := newMachine(program,
		machine.Segment{Base: gnu.Origin, Size: ramSize + machine.Overhang},
		machine.Segment{Base: libraryBase, Size: gnu.Origin - libraryBase, Private: true})
	if err != nil {
		return nil, err
	}
	m.Protect(stackTop-stackSize-guardSize, guardSize, "stack overflow: endless recursion, or pushes that are never popped")
	m.ReturnTo(hostReturn)
	m.Regs[sp], m.Regs[system] = stackTop, supervisor
	if end, ok := program.Lookup(gnu.DataEnd, false); ok {
		m.Regs[a5] = end.Address
	}
	s := &guest.System{Machine: m, Convention: convention(m, program.ABI), Model: options.Model}
	if program.HasEntry {
		_, err = s.Convention.Call(program.Entry, nil)
	}
	return s, err
}

func newMachine(program *asm.Program, segments ...machine.Segment) (*machine.Machine, error) {
	m, err := machine.New(machine.Config{
		Registers: registers, Segments: segments, BigEndian: true, AddressMask: addressBus, Program: program,
	})
	if err == nil {
		m.Processor = processor{Machine: m}
	}
	return m, err
}
