package m68k

import (
	"perf/internal/core/ir"
	"perf/internal/guest/m68k/tasks"
)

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

	request, nextLook = tasks.Request, tasks.NextLook
)

// The upper byte of the status register.
const (
	tracing       = 0x8000
	supervisor    = 0x2000
	interruptMask = 0x0700
	systemBits    = tracing | supervisor | interruptMask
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
	request:    {Name: "request", Kind: ir.Hidden},
	nextLook:   {Name: "next_look", Kind: ir.Time},
}
