// Package isa describes the MIPS32 instructions that MARS has: one table, from which they are encoded, decoded and printed.
package isa

import "perf/internal/core/timing"

// Op is a row of the table: one mnemonic.
type Op struct {
	Name   string
	Class  timing.Class
	Fields []Field

	bits, mask    uint32     // what every word of this instruction has in common
	reads, writes []Register // beyond its operands
}

// Field is the place of one operand in a word.
type Field struct {
	Kind  Kind
	shift uint8
	use   use
}

type use uint8

const (
	read use = 1 << iota
	written
)

// Kind says what an operand is.
type Kind uint8

// The kinds of operand.
const (
	General  Kind = iota
	Base          // a general register in parentheses
	Single        // one floating-point register
	Double        // an even floating-point register and the next
	Flag          // one of the FPU's condition flags
	Control       // a register of coprocessor 0
	Amount        // of a shift
	Signed        // 16 bits
	Unsigned      // 16 bits
	Code          // of a break
	Offset        // of a branch, in words from the next instruction
	Target        // of a jump, in words from the start of its 256 MiB
)

var widths = [...]uint8{
	General: 5, Base: 5, Single: 5, Double: 5, Flag: 3, Control: 5,
	Amount: 5, Signed: 16, Unsigned: 16, Code: 20, Offset: 16, Target: 26,
}

func (f Field) mask() uint32 { return (1<<widths[f.Kind] - 1) << f.shift }

func op(name string, bits uint32, class timing.Class, fields ...Field) *Op {
	o := &Op{Name: name, Class: class, Fields: fields, bits: bits, mask: 1<<32 - 1}
	for _, field := range fields {
		o.mask &^= field.mask()
	}
	return o
}

func (o *Op) reading(registers ...Register) *Op {
	o.reads = registers
	return o
}

func (o *Op) writing(registers ...Register) *Op {
	o.writes = registers
	return o
}

var byName, byOpcode = index()

func index() (names map[string]*Op, opcodes [64][]*Op) {
	names = map[string]*Op{}
	for _, o := range Table {
		names[o.Name] = o
		opcodes[o.bits>>26] = append(opcodes[o.bits>>26], o)
	}
	return names, opcodes
}

// Named returns the row for a mnemonic in lower case, or nil.
func Named(name string) *Op { return byName[name] }
