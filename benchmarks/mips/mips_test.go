// Package mips_test checks the MIPS programs beside it.
package mips_test

import (
	"os"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/guesttest"
	"perf/internal/guest/mips"
)

func read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(name + ".asm")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func run(t testing.TB, text, engine string) guesttest.Outcome {
	t.Helper()
	program := guesttest.Assemble(t, mips.Guest{}, guest.Options{}, asm.NewSource("t.asm", text))
	system := guesttest.Boot(t, mips.Guest{}, program, guest.Options{}, engine)
	defer guesttest.Close(t, system)
	return guesttest.Run(t, system.Machine, "", 0)
}

// The output and the instructions are MARS's. The stalls are worked out from the pipeline's rules.
func TestPrograms(t *testing.T) {
	const fillAndBranches, rounds = 4 + 999, 1000
	for name, want := range map[string]struct {
		output               string
		instructions, stalls uint64
	}{
		"kernels/crc":        {output: "-401136912", instructions: 868083},
		"kernels/dispatch":   {output: "882600814", instructions: 765014},
		"kernels/divide":     {output: "1520924", instructions: 958665},
		"kernels/fib":        {output: "46368", instructions: 1725567},
		"kernels/matrix":     {output: "129005976", instructions: 799696},
		"kernels/sieve":      {output: "9592", instructions: 1640598},
		"kernels/sort":       {output: "33214", instructions: 1512841},
		"multiply/mul":       {"5005000", 5006, 10 * rounds},
		"multiply/shifts":    {"5005000", 6006, 0},
		"schedule/scheduled": {"7000", 4008, 0},
		"schedule/stalls":    {"7000", 4008, 2 * rounds},
		"wraparound/andi":    {"7476", 5007, 0},
		"wraparound/rem":     {"7476", 7007, 34 * rounds},
	} {
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			got := run(t, read(t, name), engine)
			isKernel := strings.HasPrefix(name, "kernels")
			if got.Output != want.output || got.Own.Instructions != want.instructions ||
				!isKernel && got.Own.Cycles != want.instructions+want.stalls+fillAndBranches {
				t.Errorf("%s: got %q and %+v, want %+v", name, got.Output, got.Own, want)
			}
		})
	}
}
