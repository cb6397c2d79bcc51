package isa

import (
	"fmt"
	"strings"
)

// Instruction is an op with its operands, in the order written. A branch or jump holds the address that it goes to.
type Instruction struct {
	*Op
	Operands [3]uint32
}

// Decode reads the word that lies at an address.
func Decode(word, address uint32) (Instruction, bool) {
	for _, o := range byOpcode[word>>26] {
		if word&o.mask != o.bits {
			continue
		}
		in := Instruction{Op: o}
		for i, field := range o.Fields {
			value := word & field.mask() >> field.shift
			switch field.Kind {
			case Signed:
				value = uint32(int16(value))
			case Offset:
				value = address + 4 + uint32(int16(value))<<2
			case Target:
				value = (address+4)&0xf0000000 | value<<2
			default:
			}
			in.Operands[i] = value
		}
		return in, true
	}
	return Instruction{}, false
}

// Encode returns the word for an address. Of an operand that does not fit, it keeps the low bits.
func (in Instruction) Encode(address uint32) uint32 {
	word := in.bits
	for i, field := range in.Fields {
		value := in.Operands[i]
		switch field.Kind {
		case Offset:
			value = (value - address - 4) >> 2
		case Target:
			value >>= 2
		default:
		}
		word |= value << field.shift & field.mask()
	}
	return word
}

// Last returns the last operand, which for a branch or a direct jump is where it goes.
func (in Instruction) Last() uint32 { return in.Operands[len(in.Fields)-1] }

// Reads lists the registers whose values the instruction needs, $zero apart.
func (in Instruction) Reads() []Register { return in.registers(read, in.reads) }

// Writes lists the registers that the instruction may change.
func (in Instruction) Writes() []Register { return in.registers(written, in.writes) }

func (in Instruction) registers(wanted use, implied []Register) []Register {
	list := append(make([]Register, 0, 5), implied...)
	for i, field := range in.Fields {
		if field.use&wanted == 0 {
			continue
		}
		switch r := in.Register(i); {
		case field.Kind == Double:
			list = append(list, r&^1, r|1)
		case r != Zero:
			list = append(list, r)
		}
	}
	return list
}

// Register returns the register that operand i names.
func (in Instruction) Register(i int) Register {
	number := Register(in.Operands[i])
	switch in.Fields[i].Kind {
	case Single, Double:
		return F0 + number
	case Flag:
		return Flag0 + number
	default:
		return number
	}
}

// String is the instruction as MARS would accept it, but with an address for a label.
func (in Instruction) String() string {
	if in.Name == "sll" && in.Operands == [3]uint32{} {
		return "nop"
	}
	var out strings.Builder
	out.WriteString(in.Name)
	separator := " "
	for i, field := range in.Fields {
		switch {
		case field.Kind == Base:
			fmt.Fprintf(&out, "(%s)", in.Register(i))
		case in.Operands[i] != 0 || field.Kind != Flag && field.Kind != Code:
			out.WriteString(separator + in.operandText(i))
			separator = ", "
		}
	}
	return out.String()
}

func (in Instruction) operandText(i int) string {
	value := in.Operands[i]
	switch in.Fields[i].Kind {
	case General, Single, Double:
		return in.Register(i).String()
	case Control:
		return fmt.Sprintf("$%d", value)
	case Offset, Target:
		return fmt.Sprintf("0x%08x", value)
	case Unsigned:
		if value > 255 {
			return fmt.Sprintf("0x%04x", value)
		}
	default:
	}
	return fmt.Sprint(int32(value))
}
