package m68k

import "perf/internal/core/ir"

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
