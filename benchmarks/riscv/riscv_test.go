// Package riscv_test checks the RISC-V programs beside it.
package riscv_test

import (
	"testing"

	"perf/internal/guest/riscv"
	"perf/internal/testkit/guesttest"
)

// The output and the instructions are RARS's. The stalls are worked out from the pipeline's rules.
func TestPrograms(t *testing.T) {
	const fillAndBranches, quotientWaits = 4 + 999, 33 * 1000
	for name, want := range map[string]guesttest.Figures{
		"kernels/crc":      {Output: "-401136912", Instructions: 868085},
		"kernels/dispatch": {Output: "882600814", Instructions: 810015},
		"kernels/divide":   {Output: "1520924", Instructions: 672448},
		"kernels/fib":      {Output: "46368", Instructions: 1725567},
		"kernels/matrix":   {Output: "129005976", Instructions: 799698},
		"kernels/sieve":    {Output: "9592", Instructions: 1374200},
		"kernels/sort":     {Output: "33214", Instructions: 1264043},
		"wraparound/andi":  {Output: "7476", Instructions: 5007, Cycles: 5007 + fillAndBranches},
		"wraparound/rem":   {Output: "7476", Instructions: 5008, Cycles: 5008 + fillAndBranches + quotientWaits},
	} {
		guesttest.CheckFile(t, riscv.Guest{}, name+".asm", want)
	}
}
