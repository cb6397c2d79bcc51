// Package x86_test checks the x86 programs beside it.
package x86_test

import (
	"testing"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/guesttest"
	"perf/internal/guest/x86"
)

func assemble(t testing.TB, name string) *asm.Program {
	t.Helper()
	return guesttest.Assemble(t, x86.Guest{}, guest.Options{}, guesttest.Open(t, ".", name+".asm")...)
}

func run(t testing.TB, program *asm.Program, engine string) guesttest.Outcome {
	t.Helper()
	system := guesttest.Boot(t, x86.Guest{}, program, guest.Options{}, engine)
	defer guesttest.Close(t, system)
	return guesttest.Run(t, system.Machine, "", 0)
}

// The output and the instructions were recorded with JWasm and the real library on Unicorn.
// The cycles are worked out from the 80486's tables.
func TestPrograms(t *testing.T) {
	const (
		offsets    = "98\r\n96\r\n94\r\n54\r\n52\r\n50\r\n10\r\n8\r\n6\r\n"
		aroundCell = 9*(1+3+5+3+3+7) + 4
		aroundStep = 1000*(1+7) + 10
	)
	for name, want := range map[string]struct {
		output               string
		instructions, cycles uint64
	}{
		"kernels/crc":        {output: "85832843", instructions: 540842},
		"kernels/dispatch":   {output: "2552706648", instructions: 1015821},
		"kernels/divide":     {output: "1520924", instructions: 938668},
		"kernels/fib":        {output: "46368", instructions: 2025670},
		"kernels/matrix":     {output: "110472192", instructions: 698321},
		"kernels/sieve":      {output: "9592", instructions: 1975188},
		"kernels/sort":       {output: "33214", instructions: 1515839},
		"board-offset/idiv":  {offsets, 138, aroundCell + 9*(1+1+19+3+3+16+13+1+1)},
		"board-offset/lea":   {offsets, 111, aroundCell + 9*(2+2+3+1+3+1)},
		"board-offset/table": {offsets, 66, aroundCell + 9*2},
		"wraparound/div":     {"7500", 6007, aroundStep + 1000*(1+1+1+40)},
		"wraparound/and":     {"7500", 4007, aroundStep + 1000*(1+1)},
	} {
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			got := run(t, assemble(t, name), engine)
			if got.Output != want.output || got.Own.Instructions != want.instructions || want.cycles != 0 && got.Own.Cycles != want.cycles {
				t.Errorf("%s: got %q and %+v, want %+v", name, got.Output, got.Own, want)
			}
		})
	}
}

func BenchmarkAssemble(b *testing.B) {
	for b.Loop() {
		assemble(b, "kernels/matrix")
	}
}
