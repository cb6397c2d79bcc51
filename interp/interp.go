// Package interp runs IR in pure Go, on every host.
//
// It compiles one block at a time into three-address instructions on one array of slots, in which
// the guest's registers, temporaries and constants are all alike. Reading a register then costs nothing.
package interp

import (
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/opt"
)

type engine struct {
	machine   *machine.Machine
	state     *machine.State
	arena     []byte
	constants map[uint32]slot
}

// New returns an interpreter for a machine.
func New(m *machine.Machine) machine.Engine {
	return &engine{machine: m, state: m.State(), arena: m.Arena(), constants: map[uint32]slot{}}
}

func (*engine) Shape() opt.Shape { return opt.OneBlock }
func (e *engine) Flush()         { clear(e.constants) }
func (*engine) Close() error     { return nil }

// slot indexes State.Slots, whose length makes every index valid.
type slot = uint16

type opcode uint8

const (
	add opcode = iota
	sub
	mul
	and
	or
	xor
	shl
	shr
	sar
	signExtend
	insert
	equal
	below
	overflow
	negative
	choose
	other // anything else that computes; imm is its value, and last its fourth argument

	load1
	load2
	load4
	load2Swapped
	load4Swapped
	store1
	store2
	store4
	store2Swapped
	store4Swapped
	tally
	getTable
	putTable
	logAccess
	heat

	jumpIfEqual
	jumpIfBelow
	leave
)

type instruction struct {
	op      opcode
	shift   uint8 // brings a narrow operand to the top of the word, or an inserted one to its place; the size of an access
	invert  uint8 // 1 for the opposite answer
	align   uint8 // the address bits that must be 0
	to      slot  // the result; for a jump or leave, the exit
	a, b, c slot  // for an access, c is the exit
	imm     uint32
	last    uint32 // the last place in the window at which an access fits; for a jump, where it goes
	window  uint32 // in the arena
}

type move struct{ to, from slot }

type exit struct {
	*ir.Exit
	moves  []move
	target slot
	needs  []ir.Value // of a rare one, once it has been taken
}

type code struct {
	*engine
	block        *ir.Block
	instructions []instruction
	exits        []exit
	windows      []machine.Window
}

func (*code) Native() uintptr { return 0 }
