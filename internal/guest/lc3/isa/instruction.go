package isa

import (
	"fmt"
	"strings"
)

// Instruction is a decoded word.
type Instruction struct {
	*Form
	Word    uint16
	Address uint32
}

// Decode is strict, as both simulators are: a word with one fixed bit wrong is no instruction.
func Decode(word uint16, address uint32, edition Edition) (Instruction, bool) {
	for _, form := range Forms {
		if word&form.mask == form.Bits && form.Editions&edition != 0 {
			return Instruction{form, word, address}, true
		}
	}
	return Instruction{}, false
}

// D is the register that is written or stored. In a branch these bits are n, z and p.
func (in Instruction) D() uint8 { return uint8(in.Word >> 9 & 7) }

// S is the first source register, or the base.
func (in Instruction) S() uint8 { return uint8(in.Word >> 6 & 7) }

// T is the second source register.
func (in Instruction) T() uint8 { return uint8(in.Word & 7) }

// Vector is a trap's number.
func (in Instruction) Vector() uint8 { return uint8(in.Word) }

// Immediate returns the signed number in the word, if it has one.
func (in Instruction) Immediate() (int, bool) { return in.field(Signed) }

// Target returns the address that the word gives relative to the PC, if it does. It may lie outside memory.
func (in Instruction) Target() (int, bool) {
	offset, ok := in.field(Relative)
	return int(in.Address) + 1 + offset, ok
}

func (in Instruction) field(kind Kind) (int, bool) {
	for _, field := range in.Fields {
		if field.Kind == kind {
			return field.extract(in.Word), true
		}
	}
	return 0, false
}

func (in Instruction) String() string {
	operands := make([]string, len(in.Fields))
	for i, field := range in.Fields {
		switch value := field.extract(in.Word); field.Kind {
		case Register:
			operands[i] = fmt.Sprintf("R%d", value)
		case Signed:
			operands[i] = fmt.Sprintf("#%d", value)
		case Unsigned:
			operands[i] = fmt.Sprintf("x%02X", value)
		case Relative:
			target, _ := in.Target()
			operands[i] = fmt.Sprintf("x%04X", uint16(target))
		}
	}
	return strings.TrimSpace(in.Name + " " + strings.Join(operands, ", "))
}
