package isa

import "fmt"

// Register numbers everything that one instruction can pass to another.
type Register uint8

// The first 32 are the general registers, by their number.
const (
	Zero Register = 0
	AT   Register = 1
	V0   Register = 2
	A0   Register = 4
	A1   Register = 5
	A2   Register = 6
	S0   Register = 16
	S7   Register = 23
	GP   Register = 28
	SP   Register = 29
	FP   Register = 30
	RA   Register = 31

	HI    Register = 32
	LO    Register = 33
	F0    Register = 34
	Flag0 Register = F0 + 32 // the FPU's eight condition flags

	Registers = int(Flag0) + 8
)

var generalNames = [32]string{
	"zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7",
	"s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra",
}

func (r Register) String() string {
	switch {
	case r < HI:
		return "$" + generalNames[r]
	case r == HI:
		return "hi"
	case r == LO:
		return "lo"
	case r < Flag0:
		return fmt.Sprintf("$f%d", r-F0)
	}
	return fmt.Sprintf("fcc%d", r-Flag0)
}
