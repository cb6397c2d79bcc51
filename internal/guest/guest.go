// Package guest is what an instruction set must provide. Each lives in a folder below this one,
// and has one line in the list of package all.
package guest

import (
	"image/color"

	"perf/internal/asm"
	"perf/internal/ir"
	"perf/internal/machine"
)

// Guest is an instruction set with its assembler, cycle models and runtime. It has no state of its own.
type Guest interface {
	Info() *Info

	// Recognize counts the lines of a source that could only be written for this guest.
	Recognize(source *asm.Source) int

	// Assemble links the sources, the library's among them, into a program. It returns nil if it logged an error.
	// A Go error is not the sources' fault: a missing compiler, say.
	Assemble(sources []*asm.Source, options Options, log *asm.Log) (*asm.Program, error)

	// Boot makes a machine in the guest's start state, started at the program's entry if it has one.
	Boot(program *asm.Program, options Options) (*System, error)

	// Disassemble shows the instruction that code starts with. The address is in the guest's unit.
	Disassemble(code []byte, address uint32) string
}

// ObjectWriter is a guest whose own tools load machine code from files.
type ObjectWriter interface {
	// WriteObject returns the files for the user's one source, by extension.
	WriteObject(program *asm.Program) map[string][]byte
}

// Info describes a guest to the command line. In each list the first is the default.
type Info struct {
	Name     string // as --isa has it
	Title    string
	Dialects []string
	Models   []string
	ABIs     []string // empty if there is only one convention
	Settings []Setting

	// ObjectFiles are the extensions of files that are handed to Assemble as bytes, unread.
	ObjectFiles []string
}

// Setting is an option that only some guests have. It becomes a flag, and an option of labs.
type Setting struct {
	Name   string
	Short  string // a one-letter flag, or ""
	Usage  string // a word in `backquotes` names the value
	Switch bool   // it needs no value, and is then "true"
}

// Options choose among a guest's variants. Dialect and ABI are empty to let the sources decide.
// The names have been checked against Info, and Model is never empty; a guest checks its settings' values.
type Options struct {
	Dialect  string
	ABI      string
	UsualABI string // for sources that do not show theirs; empty for the guest's first
	Model    string
	Settings map[string]string
}

// System is a booted machine, with what a host needs to drive it.
type System struct {
	*machine.Machine
	Convention *Convention

	// Model names the cycle model, with any setting that changes its counts.
	Model string

	// Display is nil if there is none.
	Display *Display

	// Seed sets what the guest's random numbers and time of day follow, for the next run. It may be nil.
	Seed func(seed uint64)
}

// Convention is how a guest's subroutines are called.
type Convention struct {
	Name         string
	StackPointer ir.Reg
	KeepsStack   bool // a subroutine must leave the stack pointer as Call did, less the return address
	Result       ir.Reg
	WordBytes    uint8    // the size of a register
	Scratch      []ir.Reg // a callee may overwrite these, flags included
	Preserved    []ir.Reg // and must restore these
	Fixed        []ir.Reg // those of Preserved whose value at the start means something

	// These are for the checker.
	Preset  []ir.Reg // other registers whose value at the start means something
	Results []ir.Reg // those of Scratch in which a subroutine may answer: all of them, if there is no rule
	Link    []ir.Reg // where a call leaves the return address; empty if that is the stack

	// GlobalsOnly says that by custom the convention binds only global subroutines, and a file's own helpers make their own rules.
	GlobalsOnly bool

	// Call passes arguments and a return address, and starts the machine at entry. The run then ends,
	// with Returned set, when the subroutine returns. The result is what the stack pointer should be then.
	Call func(entry uint32, arguments []Argument) (stack uint32, err error)

	// Argument reads, at a subroutine's first instruction, one of its arguments of the given sizes.
	Argument func(b *ir.Builder, sizes []uint8, index int) ir.Value
}

// Argument is a value passed to a subroutine.
type Argument struct {
	Size  uint8 // in bytes
	Value uint32
}

// Display is a bitmap in the guest's memory, row by row from the top left.
type Display struct {
	Address       uint32 // in bytes
	Width, Height int
	PixelBytes    int
	Color         func(pixel uint32) color.RGBA

	// Canvas, if set, gives the pixels of a display that services draw on. It then has no place in memory.
	Canvas func() []uint32

	// Assumed says that nobody has asked for it, so its memory more likely holds ordinary data than a picture.
	Assumed bool
}
