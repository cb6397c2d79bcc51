package isa

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/ir"
)

// Instruction is an op with its operands, in the order written. A branch or jal holds the address that it goes to.
type Instruction struct {
	*Op
	Operands [5]uint32
}

// Decode reads the word that lies at an address.
func Decode(word, address uint32) (Instruction, bool) {
	_, byOpcode := index()
	for _, o := range byOpcode[word&opcodeMask] {
		if word&o.mask != o.bits {
			continue
		}
		in := Instruction{Op: o}
		for i, field := range o.Fields {
			in.Operands[i] = field.gather(word)
			if field.Kind == Target {
				in.Operands[i] += address
			}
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
		if field.Kind == Target {
			value -= address
		}
		word |= field.scatter(value)
	}
	return word
}

// Last returns the last operand: where a branch or jal goes, or a rounding mode.
func (in Instruction) Last() uint32 { return in.Operands[len(in.Fields)-1] }

// Has reports whether one of the operands is of a kind.
func (o *Op) Has(kind Kind) bool {
	return slices.ContainsFunc(o.Fields, func(f Field) bool { return f.Kind == kind })
}

// IsRegister reports whether an operand of this kind names a general or floating-point register.
func (k Kind) IsRegister() bool { return k <= Double }

// IsFloat reports whether it names the latter.
func (k Kind) IsFloat() bool { return k == Single || k == Double }

// Register returns the register that operand i names: of a floating-point one, the lower half.
func (in Instruction) Register(i int) ir.Reg {
	if in.Fields[i].Kind.IsFloat() {
		return F0 + 2*ir.Reg(in.Operands[i])
	}
	return ir.Reg(in.Operands[i])
}

// Registers lists those that the instruction reads and writes, zero apart.
func (in Instruction) Registers() (reads, writes []ir.Reg) {
	for i, field := range in.Fields {
		switch {
		case !field.Kind.IsRegister() || in.Register(i) == Zero:
		case field.written:
			writes = append(writes, in.Register(i))
		default:
			reads = append(reads, in.Register(i))
		}
	}
	return reads, writes
}

// String is the instruction as RARS would accept it, but with an address for a label.
func (in Instruction) String() string {
	if in.Name == "addi" && in.Operands == [len(in.Operands)]uint32{} {
		return "nop"
	}
	var out strings.Builder
	out.WriteString(in.Name)
	separator := " "
	for i, field := range in.Fields {
		switch {
		case field.Kind == Base:
			fmt.Fprintf(&out, "(%s)", Name(in.Register(i)))
		case field.Kind != Rounding || in.Operands[i] != Dynamic:
			out.WriteString(separator + in.operandText(i))
			separator = ", "
		}
	}
	return out.String()
}

func (in Instruction) operandText(i int) string {
	switch value := in.Operands[i]; in.Fields[i].Kind {
	case General, Single, Double:
		return Name(in.Register(i))
	case Target:
		return fmt.Sprintf("0x%08x", value)
	case Upper:
		return fmt.Sprintf("%#x", value)
	case CSR:
		return nameOr(CSRNames, value)
	case Rounding:
		return nameOr(RoundingNames, value)
	default:
		return fmt.Sprint(int32(value))
	}
}
