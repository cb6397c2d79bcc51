// Package mips_test checks the MIPS programs beside it.
package mips_test

import (
	"testing"

	"perf/internal/guest/mips"
	"perf/internal/testkit/guesttest"
)

// The output and the instructions are MARS's. The stalls are worked out from the pipeline's rules.
func TestPrograms(t *testing.T) {
	const fillAndBranches, rounds = 4 + 999, 1000
	looping := func(output string, instructions, stalls uint64) guesttest.Figures {
		return guesttest.Figures{Output: output, Instructions: instructions, Cycles: instructions + stalls + fillAndBranches}
	}
	for name, want := range map[string]guesttest.Figures{
		"kernels/crc":        {Output: "-401136912", Instructions: 868083},
		"kernels/dispatch":   {Output: "882600814", Instructions: 765014},
		"kernels/divide":     {Output: "1520924", Instructions: 958665},
		"kernels/fib":        {Output: "46368", Instructions: 1725567},
		"kernels/matrix":     {Output: "129005976", Instructions: 799696},
		"kernels/sieve":      {Output: "9592", Instructions: 1640598},
		"kernels/sort":       {Output: "33214", Instructions: 1512841},
		"multiply/mul":       looping("5005000", 5006, 10*rounds),
		"multiply/shifts":    looping("5005000", 6006, 0),
		"schedule/scheduled": looping("7000", 4008, 0),
		"schedule/stalls":    looping("7000", 4008, 2*rounds),
		"wraparound/andi":    looping("7476", 5007, 0),
		"wraparound/rem":     looping("7476", 7007, 34*rounds),
	} {
		guesttest.CheckFile(t, mips.Guest{}, name+".asm", want)
	}
}
