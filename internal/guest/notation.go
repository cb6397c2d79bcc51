package guest

import (
	"math"

	"perf/internal/core/ir"
)

// Notation is how a guest's own tools show code and data. The trace, --dump and the debugger follow it.
// Every field may be left out.
type Notation struct {
	// Hex is the format of a hexadecimal number, given its digits and its value. The default is "0x%0*x".
	Hex string

	// Address matches an address in what [Guest.Disassemble] writes, with its hexadecimal digits as the first group.
	// A label takes the place of the whole match. The default matches 0x1234.
	Address string

	// CodeBytes is the size of the numbers as which machine code is shown. The default is a word if all
	// instructions are one word long, and otherwise bytes.
	CodeBytes int

	// Directives gives the type that each declares, by its name in lower case, where [UsualDirectives] does not.
	Directives map[string]DataType
}

// DataType is how some memory is to be read.
type DataType struct {
	Size int // of one element, in bytes; 0 if a directive only reserves room
	Form Form
}

// Form is a way to show bits.
type Form string

// The forms.
const (
	Hex       Form = "hex"
	Signed    Form = "signed"
	Unsigned  Form = "unsigned"
	Character Form = "character"
	Real      Form = "float"
)

// UsualDirectives are those that most assemblers of 32-bit machines share.
var UsualDirectives = map[string]DataType{
	".byte": {1, Signed}, ".half": {2, Signed}, ".short": {2, Signed}, ".word": {4, Signed}, ".long": {4, Signed},
	".int": {4, Signed}, ".dword": {8, Signed}, ".quad": {8, Signed}, ".float": {4, Real}, ".double": {8, Real},
	".ascii": {1, Character}, ".asciz": {1, Character}, ".asciiz": {1, Character}, ".string": {1, Character},
	".space": {0, Signed}, ".skip": {0, Signed}, ".zero": {0, Signed},
}

// Float is one way to read floating-point registers.
type Float struct {
	Name   string
	Value  float64
	Single bool // it has the precision of 32 bits

	// Regs hold it. There are none if it lies outside the machine's registers.
	Regs []ir.Reg
}

// Bits returns the number's encoding, as a single or a double.
func (f Float) Bits() uint64 {
	if f.Single {
		return uint64(math.Float32bits(float32(f.Value)))
	}
	return math.Float64bits(f.Value)
}
