package x86

import (
	"perf/internal/core/ir"
)

// mode is what an instruction's cost or effect depends on besides its bytes.
// Its low three bytes are sets of registers: those that the instruction before wrote at all, as a byte, and as a word.
type mode uint32

const (
	misaligned mode = 1 << (24 + iota) // an operand has turned out to be
	repeating                          // this is a later round of REP
	noRounds                           // REP has found ECX to be 0
)

func (m mode) writing(r ir.Reg, size uint8) mode {
	return m | 1<<r | 1<<r<<(8*(size%4))
}

func (m mode) wrote(r ir.Reg) bool { return m>>r&1 != 0 }

// wrotePartOf reports whether less of a register was written than the size now read.
func (m mode) wrotePartOf(r ir.Reg, size uint8) bool {
	return size > 1 && m>>8>>r&1 != 0 || size > 2 && m>>16>>r&1 != 0
}
