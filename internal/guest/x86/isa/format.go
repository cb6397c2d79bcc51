package isa

import (
	"fmt"
	"slices"
	"strings"
)

var (
	segmentNames  = []string{"es", "cs", "ss", "ds", "fs", "gs"}
	registerNames = [...][]string{
		1: {"al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"},
		2: {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"},
		4: {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"},
	}
	sizeNames = map[int]string{1: "BYTE", 2: "WORD", 4: "DWORD", 6: "FWORD", 8: "QWORD", 10: "TBYTE"}
)

// String gives the operand as MASM reads it.
func (o Operand) String() string {
	switch o.Kind {
	case Register:
		return registerNames[o.Size][o.Reg]
	case Segment:
		return segmentNames[o.Reg]
	case Float:
		return fmt.Sprintf("st(%d)", o.Reg)
	case Memory:
		if name := sizeNames[o.Size]; name != "" {
			return name + " PTR " + o.address()
		}
		return o.address()
	default:
		return number(o.Value)
	}
}

func (o Operand) address() string {
	if o.Base == NoReg && o.Index == NoReg {
		return "ds:[" + number(int64(uint32(o.Value))) + "]"
	}
	var terms []string
	if o.Base != NoReg {
		terms = append(terms, R(o.Base, 4).String())
	}
	switch {
	case o.Index == NoReg:
	case o.Scale > 1 || o.Base == NoReg:
		terms = append(terms, fmt.Sprintf("%s*%d", R(o.Index, 4), o.Scale))
	default: // of two unscaled registers, MASM takes the second as the base
		terms = slices.Insert(terms, 0, R(o.Index, 4).String())
	}
	if o.Value != 0 {
		terms = append(terms, number(o.Value))
	}
	return "[" + strings.Replace(strings.Join(terms, "+"), "+-", "-", 1) + "]"
}

// number writes small values in decimal and the rest, mostly addresses and masks, in hexadecimal.
func number(value int64) string {
	if -4096 < value && value < 4096 {
		return fmt.Sprint(value)
	}
	digits := fmt.Sprintf("%Xh", uint32(value))
	if digits[0] > '9' {
		return "0" + digits
	}
	return digits
}

// String gives the instruction as MASM reads it.
func (i Instruction) String() string {
	text := i.Mnemonic
	switch {
	case i.Repeat == RepNE:
		text = "repne " + text
	case i.Repeat == Rep && (i.Op == "cmps" || i.Op == "scas"):
		text = "repe " + text
	case i.Repeat == Rep:
		text = "rep " + text
	}
	separator := " "
	for _, arg := range i.Args {
		text += separator + arg.String()
		separator = ","
	}
	return text
}
