// Package isa is the 32-bit x86 instruction set as bytes: one table of forms, read by an encoder and a decoder.
package isa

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

// Instruction is a decoded instruction.
type Instruction struct {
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
