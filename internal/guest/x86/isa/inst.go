// Package isa is the 32-bit x86 instruction set as bytes: one table of forms, read by an encoder and a decoder.
package isa

import (
	"fmt"
	"slices"
	"strings"
)

// Reg is a register's number in an encoding.
type Reg int8

// The general registers. At one byte wide, the last four numbers mean AH, CH, DH and BH.
const (
	EAX Reg = iota
	ECX
	EDX
	EBX
	ESP
	EBP
	ESI
	EDI

	NoReg Reg = -1
)

// The segment registers.
const (
	ES Reg = iota
	CS
	SS
	DS
	FS
	GS
)

// Kind says what an operand is.
type Kind uint8

// The kinds of operand.
const (
	Register Kind = iota
	Memory
	Immediate
	Target // of a direct jump or call
	Float  // ST(i)
	Segment
)

// Operand is one argument of an instruction.
type Operand struct {
	Kind        Kind
	Reg         Reg
	Base, Index Reg
	Scale       uint8
	Relocated   bool  // Value is an address, which always takes four bytes
	Size        int   // in bytes, or 0 where the source leaves it open; of a Target, the size of its displacement
	Value       int64 // an immediate, a displacement or a target's address
}

// Inst is a decoded instruction.
type Inst struct {
	Op       string // the mnemonic less its condition or size: "add", "jcc", "movs"
	Mnemonic string
	Args     []Operand
	Cond     Cond
	Size     int  // of the data it works on
	Repeat   byte // Rep, RepNE or 0
	Len      int

	Prefixes            int // other than Repeat
	DispBytes, ImmBytes int
}

// The prefixes that the assembler writes by name.
const (
	Lock  = 0xF0
	RepNE = 0xF2
	Rep   = 0xF3
)

// MaxLen is the length of the longest instruction that a processor accepts.
const MaxLen = 15

// Cond is the condition of a jump, numbered as in its opcode.
type Cond uint8

// The even conditions; each one's opposite follows it.
const (
	Overflow Cond = 2 * iota
	Below
	Equal
	BelowOrEqual
	Sign
	Parity
	Less
	LessOrEqual
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

func (c Cond) String() string { return conditionNames[c][0] }

var conditionNames = [16][]string{
	{"o"}, {"no"}, {"b", "c", "nae"}, {"ae", "nb", "nc"}, {"e", "z"}, {"ne", "nz"}, {"be", "na"}, {"a", "nbe"},
	{"s"}, {"ns"}, {"p", "pe"}, {"np", "po"}, {"l", "nge"}, {"ge", "nl"}, {"le", "ng"}, {"g", "nle"},
}

var (
	segmentNames  = []string{"es", "cs", "ss", "ds", "fs", "gs"}
	registerNames = [...][]string{
		1: {"al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"},
		2: {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"},
		4: {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"},
	}
	sizeNames = map[int]string{1: "BYTE", 2: "WORD", 4: "DWORD", 6: "FWORD", 8: "QWORD", 10: "TBYTE"}
)

// Registers returns the general and segment registers by their lower-case names.
func Registers() map[string]Operand {
	all := map[string]Operand{}
	for size, names := range registerNames {
		for number, name := range names {
			all[name] = R(Reg(number), size)
		}
	}
	for number, name := range segmentNames {
		all[name] = Operand{Kind: Segment, Reg: Reg(number), Size: 2}
	}
	return all
}

// R makes a register operand.
func R(reg Reg, size int) Operand { return Operand{Kind: Register, Reg: reg, Size: size} }

// Imm makes an immediate operand.
func Imm(value int64) Operand { return Operand{Kind: Immediate, Value: value} }

// SizeName returns MASM's name for a size in bytes, or "".
func SizeName(size int) string { return sizeNames[size] }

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
		if name := SizeName(o.Size); name != "" {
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
func (i Inst) String() string {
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
