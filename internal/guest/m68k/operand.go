package m68k

import "perf/internal/ir"

// The registers, in the order of their numbers in an instruction.
const (
	d0 ir.Reg = 0
	a0 ir.Reg = 8
	a5 ir.Reg = 13
	sp ir.Reg = 15
)

const (
	flagC ir.Reg = 16 + iota // in the order of their bits in the status register
	flagV
	flagZ
	flagN
	flagX
	system     // the status register's upper byte, in place
	otherStack // the stack pointer of the mode that the processor is not in
)

const (
	supervisor = 0x2000
	systemBits = 0xa700
)

var registers = []ir.Register{
	{Name: "d0"}, {Name: "d1"}, {Name: "d2"}, {Name: "d3"}, {Name: "d4"}, {Name: "d5"}, {Name: "d6"}, {Name: "d7"},
	{Name: "a0"}, {Name: "a1"}, {Name: "a2"}, {Name: "a3"}, {Name: "a4"}, {Name: "a5"},
	{Name: "a6", Aliases: []string{"fp"}}, {Name: "sp", Aliases: []string{"a7"}},
	flagC:      {Name: "c", Kind: ir.Flag},
	flagV:      {Name: "v", Kind: ir.Flag},
	flagZ:      {Name: "z", Kind: ir.Flag},
	flagN:      {Name: "n", Kind: ir.Flag},
	flagX:      {Name: "x", Kind: ir.Flag},
	system:     {Name: "system", Kind: ir.Hidden},
	otherStack: {Name: "other_sp", Kind: ir.Hidden},
}

// mode is the kind of an operand. The first twelve are the addressing modes, in the order of their encodings.
type mode uint8

const (
	dataRegister mode = iota
	addressRegister
	indirect
	postincrement
	predecrement
	displacement
	indexed
	absoluteWord
	absoluteLong
	pcDisplacement
	pcIndexed
	immediate

	quick // a number inside the opcode
	label
	registerList
	conditionCodes
	statusRegister
	userStack
	absent
)

type operand struct {
	mode      mode
	reg       ir.Reg
	index     ir.Reg
	indexSize uint8
	value     uint32 // a number, a displacement, an address, or a list with d0 in bit 0
}

func (o operand) inRegister() bool { return o.mode <= addressRegister }
func (o operand) inMemory() bool   { return o.mode >= indirect && o.mode <= pcIndexed }

// modes is a set of addressing modes, named as in Motorola's manual.
type modes uint16

const (
	anyMode          modes = 1<<(immediate+1) - 1
	data                   = anyMode &^ (1 << addressRegister)
	alterable              = anyMode &^ (1<<pcDisplacement | 1<<pcIndexed | 1<<immediate)
	control                = data &^ (1<<dataRegister | 1<<postincrement | 1<<predecrement | 1<<immediate)
	dataAlterable          = data & alterable
	memoryAlterable        = dataAlterable &^ (1 << dataRegister)
	controlAlterable       = control & alterable
)
