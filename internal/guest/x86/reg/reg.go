// Package reg numbers the x86's registers as the machine holds them.
package reg

import "perf/internal/core/ir"

// The general registers, in the order of their encodings, then the flags.
const (
	EAX ir.Reg = iota
	ECX
	EDX
	EBX
	ESP
	EBP
	ESI
	EDI
	CF
	PF
	AF
	ZF
	SF
	DF
	OF

	// Random is the library's seed. It is a register so that drawing a number is compiled like the program's own code.
	Random
)

// Table describes the registers to the machine.
var Table = []ir.Register{
	EAX: {Name: "eax"}, ECX: {Name: "ecx"}, EDX: {Name: "edx"}, EBX: {Name: "ebx"},
	ESP: {Name: "esp"}, EBP: {Name: "ebp"}, ESI: {Name: "esi"}, EDI: {Name: "edi"},
	CF: {Name: "cf", Kind: ir.Flag}, PF: {Name: "pf", Kind: ir.Flag}, AF: {Name: "af", Kind: ir.Flag},
	ZF: {Name: "zf", Kind: ir.Flag}, SF: {Name: "sf", Kind: ir.Flag}, DF: {Name: "df", Kind: ir.Flag}, OF: {Name: "of", Kind: ir.Flag},
	Random: {Name: "random", Kind: ir.Hidden},
}

// FlagBit is a flag's place in EFLAGS.
type FlagBit struct {
	Reg ir.Reg
	Bit uint32
}

// Flags lists the flags from the lowest bit up; LowFlags are those that LAHF and SAHF move.
var (
	Flags    = []FlagBit{{CF, 0}, {PF, 2}, {AF, 4}, {ZF, 6}, {SF, 7}, {DF, 10}, {OF, 11}}
	LowFlags = Flags[:5]
)

// FixedFlags are the bits of EFLAGS that are always set in a user program.
const FixedFlags = 0x202

// Status lists the flags that arithmetic sets.
var Status = []ir.Reg{CF, PF, AF, ZF, SF, OF}
