package guest

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/source"
)

// System is a booted machine, with what a host needs to drive it.
type System struct {
	*machine.Machine
	Convention *Convention

	// Model names the cycle model, with any setting that changes its counts.
	Model string

	// Services is nil if the guest has no numbered system calls. A library's routines are called by name, like any other.
	Services *Services

	// Display is nil if there is none.
	Display *Display

	// Unowned is memory just past the program's data, where a store works but spoils what belongs to its library.
	Unowned Extent

	// Seed sets what the guest's random numbers and time of day follow, for the next run. It may be nil.
	Seed func(seed uint64)

	// PassArguments gives the whole program its command line, for the next run. It is nil unless [Info.TakesArguments].
	PassArguments func(program string, arguments []string) error

	// Hertz is the cycles a second at which the debugger plays a game: about its own tool's pace. 0 means ten million.
	Hertz uint64

	// Floats reads the floating-point registers. It may be nil.
	Floats func() []Float

	// Warnings returns what the runs so far have met that deserves one, such as a slip of the real tool. It may be nil.
	Warnings func() []*source.Diagnostic

	// Farewell is what the system itself prints as a program halts.
	Farewell string
}

// Extent is a range of memory, in bytes.
type Extent struct{ Address, Size uint32 }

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

	// OnlyRegisters says that the library takes no arguments from the stack.
	OnlyRegisters bool

	// These are for the checker.
	Preset  []ir.Reg // other registers whose value at the start means something
	Results []ir.Reg // those of Scratch in which a subroutine may answer: all of them, if there is no rule
	Link    []ir.Reg // where a call leaves the return address; empty if that is the stack

	// LinkHint is said when a return address has been lost, if something else than a call overwrites it.
	LinkHint string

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

// Register finds a register by any of its names, in any letter case, with or without % or $.
func (s *System) Register(name string) (ir.Reg, error) {
	bare := func(name string) string { return strings.ToLower(strings.TrimLeft(name, "%$")) }
	var known []string
	for reg, register := range s.Config().Registers {
		if register.Kind != ir.Word && register.Kind != ir.Flag {
			continue
		}
		known = append(known, register.Name)
		if bare(register.Name) == bare(name) || slices.ContainsFunc(register.Aliases, func(alias string) bool { return bare(alias) == bare(name) }) {
			return ir.Reg(reg), nil
		}
	}
	return 0, fmt.Errorf("there is no register %q; there are %s", name, strings.Join(known, " "))
}

// Fit cuts a value down to what a register holds.
func (s *System) Fit(reg ir.Reg, value uint32) uint32 {
	if s.Config().Registers[reg].Kind == ir.Flag {
		return value & 1
	}
	return value & ir.Mask(s.Convention.WordBytes)
}
