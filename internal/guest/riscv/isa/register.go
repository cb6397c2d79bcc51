package isa

import (
	"strconv"
	"strings"

	"perf/internal/core/ir"
)

// The general registers come first, by their number.
const (
	Zero ir.Reg = 0
	RA   ir.Reg = 1
	SP   ir.Reg = 2
	GP   ir.Reg = 3
	TP   ir.Reg = 4
	T1   ir.Reg = 6
	S0   ir.Reg = 8
	A0   ir.Reg = 10
	A1   ir.Reg = 11
	A2   ir.Reg = 12
	A3   ir.Reg = 13
	A4   ir.Reg = 14
	A6   ir.Reg = 16
	A7   ir.Reg = 17

	// F0 starts the floating-point registers. Each takes two places, of which the second holds its upper half.
	F0  ir.Reg = 32
	FA0        = F0 + 2*A0
	FA1        = F0 + 2*A1

	Registers = F0 + 2*32
)

// The registers' names in the standard convention, by number.
var (
	GeneralNames = strings.Fields("zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6")
	FloatNames   = strings.Fields("ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 " +
		"fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11")
)

// Name returns a register's name. Both halves of a floating-point one have the same.
func Name(r ir.Reg) string {
	if r < F0 {
		return GeneralNames[r]
	}
	return FloatNames[(r-F0)/2]
}

// The control and status registers that RARS has.
const (
	UStatus  = 0x000
	FFlags   = 0x001
	FRM      = 0x002
	FCSR     = 0x003
	UIE      = 0x004
	UTVec    = 0x005
	UScratch = 0x040
	UEPC     = 0x041
	UCause   = 0x042
	UTVal    = 0x043
	UIP      = 0x044
	Cycle    = 0xc00
	Time     = 0xc01
	InstRet  = 0xc02

	UpperHalf = 0x080 // added to one of the last three
)

// CSRNames has their names.
var CSRNames = map[uint32]string{
	UStatus: "ustatus", FFlags: "fflags", FRM: "frm", FCSR: "fcsr", UIE: "uie", UTVec: "utvec",
	UScratch: "uscratch", UEPC: "uepc", UCause: "ucause", UTVal: "utval", UIP: "uip",
	Cycle: "cycle", Time: "time", InstRet: "instret",
	Cycle + UpperHalf: "cycleh", Time + UpperHalf: "timeh", InstRet + UpperHalf: "instreth",
}

// Dynamic is the rounding mode that stands for the one in frm.
const Dynamic = 7

// RoundingNames has the names of the rounding modes.
var RoundingNames = map[uint32]string{0: "rne", 1: "rtz", 2: "rdn", 3: "rup", 4: "rmm", Dynamic: "dyn"}

func nameOr(names map[uint32]string, number uint32) string {
	if name, ok := names[number]; ok {
		return name
	}
	return strconv.Itoa(int(number))
}
