// Package x86_test checks the x86 programs beside it.
package x86_test

import (
	"testing"

	"perf/internal/guest"
	"perf/internal/guest/x86"
	"perf/internal/testkit/guesttest"
)

// The output and the instructions were recorded with JWasm and the real library on Unicorn.
// The cycles are worked out from the 80486's tables.
func TestPrograms(t *testing.T) {
	const (
		offsets    = "98\r\n96\r\n94\r\n54\r\n52\r\n50\r\n10\r\n8\r\n6\r\n"
		aroundCell = 9*(1+3+5+3+3+7) + 4
		aroundStep = 1000*(1+7) + 10
	)
	for name, want := range map[string]guesttest.Figures{
		"kernels/crc":        {Output: "85832843", Instructions: 540842},
		"kernels/dispatch":   {Output: "2552706648", Instructions: 1015821},
		"kernels/divide":     {Output: "1520924", Instructions: 938668},
		"kernels/fib":        {Output: "46368", Instructions: 2025670},
		"kernels/matrix":     {Output: "110472192", Instructions: 698321},
		"kernels/sieve":      {Output: "9592", Instructions: 1975188},
		"kernels/sort":       {Output: "33214", Instructions: 1515839},
		"board-offset/idiv":  {Output: offsets, Instructions: 138, Cycles: aroundCell + 9*(1+1+19+3+3+16+13+1+1)},
		"board-offset/lea":   {Output: offsets, Instructions: 111, Cycles: aroundCell + 9*(2+2+3+1+3+1)},
		"board-offset/table": {Output: offsets, Instructions: 66, Cycles: aroundCell + 9*2},
		"wraparound/div":     {Output: "7500", Instructions: 6007, Cycles: aroundStep + 1000*(1+1+1+40)},
		"wraparound/and":     {Output: "7500", Instructions: 4007, Cycles: aroundStep + 1000*(1+1)},
	} {
		guesttest.CheckFile(t, x86.Guest{}, name+".asm", want)
	}
}

func BenchmarkAssemble(b *testing.B) {
	for b.Loop() {
		guesttest.Assemble(b, x86.Guest{}, guest.Options{}, guesttest.Open(b, "kernels", "matrix.asm")...)
	}
}
