package m68k

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/guest/m68k/encode"
)

// Disassemble uses GNU's Motorola syntax, with every size spelt out, since sizes decide cycles.
func (Guest) Disassemble(code []byte, address uint32) string {
	in, err := decode(func(at uint32) (uint32, error) {
		if int(at-address)+2 > len(code) {
			return 0, io.EOF
		}
		return uint32(binary.BigEndian.Uint16(code[at-address:])), nil
	}, address)
	if err == nil && in.word == simhalt && len(code) >= 4 && binary.BigEndian.Uint16(code[2:]) == simhalt {
		return "simhalt"
	}
	const realIllegal = 0x4afc
	if err != nil || in.name == "illegal" && in.word != realIllegal {
		return fmt.Sprintf(".word %#04x", in.word)
	}
	var operands []string
	for _, o := range []operand{in.source, in.destination} {
		if o.mode != absent {
			operands = append(operands, o.format(in.size))
		}
	}
	return strings.TrimSpace(in.mnemonic() + " " + strings.Join(operands, ","))
}

var suffixes = [5]string{1: ".b", 2: ".w", 4: ".l"}

var oneSizeOnly = []string{"moveq", "lea", "pea", "exg", "swap", "scc", "tas", "stop", "abcd", "sbcd", "nbcd", "btst", "bchg", "bclr", "bset"}

func (in *instruction) mnemonic() string {
	name := in.name
	if stem, conditional := strings.CutSuffix(name, "cc"); conditional {
		name = stem + encode.Conditions[in.condition()]
	}
	switch {
	case in.source.mode == label && in.next-in.address == 2:
		return name + ".s"
	case in.source.mode == label:
		return name + ".w"
	case slices.Contains(oneSizeOnly, in.name):
		return name
	default:
		return name + suffixes[in.size]
	}
}

func (o operand) format(size uint8) string {
	reg, offset := "%"+registers[o.reg].Name, int32(o.value)
	index := "%" + registers[o.index].Name + suffixes[o.indexSize]
	switch o.mode {
	case indirect:
		return "(" + reg + ")"
	case postincrement:
		return "(" + reg + ")+"
	case predecrement:
		return "-(" + reg + ")"
	case displacement:
		return fmt.Sprintf("%d(%s)", offset, reg)
	case indexed:
		return fmt.Sprintf("%d(%s,%s)", offset, reg, index)
	case absoluteWord:
		return fmt.Sprintf("%#x.w", o.value)
	case absoluteLong:
		return fmt.Sprintf("%#x.l", o.value)
	case pcDisplacement:
		return fmt.Sprintf("%#x(%%pc)", o.value)
	case pcIndexed:
		return fmt.Sprintf("%#x(%%pc,%s)", o.value, index)
	case immediate:
		if signed := int32(ir.Signed(size, o.value)); signed > -1024 && signed < 1024 {
			return fmt.Sprintf("#%d", signed)
		}
		return fmt.Sprintf("#%#x", o.value)
	case quick:
		return fmt.Sprintf("#%d", offset)
	case label:
		return fmt.Sprintf("%#x", o.value)
	case registerList:
		return formatList(listed(o))
	case conditionCodes:
		return "%ccr"
	case statusRegister:
		return "%sr"
	case userStack:
		return "%usp"
	default:
		return reg
	}
}

func formatList(regs []ir.Reg) string {
	if len(regs) == 0 {
		return "#0"
	}
	var runs []string
	for len(regs) > 0 {
		length := 1
		for length < len(regs) && regs[length] == regs[0]+ir.Reg(length) && regs[length] != a0 {
			length++
		}
		run := "%" + registers[regs[0]].Name
		if length > 1 {
			run += "-%" + registers[regs[length-1]].Name
		}
		runs, regs = append(runs, run), regs[length:]
	}
	return strings.Join(runs, "/")
}
