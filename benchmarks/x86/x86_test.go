// Package x86_test checks the x86 programs beside it, and times the kernels against QEMU.
package x86_test

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"perf/internal/asm"
	"perf/internal/engine"
	"perf/internal/guest"
	"perf/internal/guest/guesttest"
	"perf/internal/guest/x86"
	"perf/internal/guest/x86/x86test"
)

func assemble(t testing.TB, name string, rounds int) *asm.Program {
	t.Helper()
	text := strings.Replace(guesttest.Open(t, ".", name+".asm")[0].Text, "ROUNDS = 1\n", fmt.Sprintf("ROUNDS = %d\n", rounds), 1)
	return guesttest.Assemble(t, x86.Guest{}, guest.Options{}, asm.NewSource(name, text))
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
			got := run(t, assemble(t, name, 1), engine)
			if got.Output != want.output || got.Own.Instructions != want.instructions || want.cycles != 0 && got.Own.Cycles != want.cycles {
				t.Errorf("%s: got %q and %+v, want %+v", name, got.Output, got.Own, want)
			}
		})
	}
}

// BenchmarkAgainstQEMU takes turns with QEMU on the same machine code, and compares the best times of the two,
// start-up included. We count 80486 cycles; QEMU counts nothing.
func BenchmarkAgainstQEMU(b *testing.B) {
	for _, kernel := range []struct {
		name   string
		rounds int
	}{{"sieve", 300}, {"fib", 150}, {"crc", 400}, {"sort", 400}, {"matrix", 800}} {
		b.Run(kernel.name, func(b *testing.B) {
			program := assemble(b, "kernels/"+kernel.name, kernel.rounds)
			measured, _ := program.Lookup("Measured", false)
			executable := x86test.ForLinux(b, program, measured.Address)
			ours, theirs, instructions := time.Hour, time.Hour, uint64(0)
			for b.Loop() {
				start := time.Now()
				outcome := run(b, program, engine.JIT)
				ours, instructions = min(ours, time.Since(start)), outcome.Own.Instructions

				start = time.Now()
				printed := x86test.QEMU(b, executable)
				theirs = min(theirs, time.Since(start))
				if answer := binary.LittleEndian.Uint32(printed[len(printed)-4:]); strconv.FormatUint(uint64(answer), 10) != outcome.Output {
					b.Fatalf("we print %s; QEMU gives %d", outcome.Output, answer)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.Seconds()/theirs.Seconds(), "time/qemu")
			b.ReportMetric(float64(instructions)/ours.Seconds()/1e6, "Minstr/s")
		})
	}
}

func BenchmarkAssemble(b *testing.B) {
	for b.Loop() {
		assemble(b, "kernels/matrix", 1)
	}
}
