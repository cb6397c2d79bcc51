// Package mips_test checks the MIPS programs beside it, and times the kernels against QEMU.
package mips_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"perf/internal/asm"
	"perf/internal/engine"
	"perf/internal/guest"
	"perf/internal/guest/guesttest"
	"perf/internal/guest/mips"
	"perf/internal/testenv"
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

// forLinux makes an executable of a kernel. It writes its answer as four bytes, and the assembler fills its delay slots.
func forLinux(b *testing.B, text string) string {
	const ending = "sw $a0, -4($sp); addiu $a1, $sp, -4; li $a0, 1; li $a2, 4; li $v0, 4004; syscall; li $a0, 0; li $v0, 4001; syscall\n"
	body, _, _ := strings.Cut(text, "li      $v0, 1\n")
	file := filepath.Join(b.TempDir(), "kernel")
	assembler := exec.Command(testenv.Program(b, "mipsel-linux-gnu-as"), "-mips32", "-O2", "-o", file+".o")
	assembler.Stdin = strings.NewReader(".globl main\n" + body + ending)
	for _, command := range []*exec.Cmd{assembler, exec.Command(testenv.Program(b, "mipsel-linux-gnu-ld"), "-e", "main", "-o", file, file+".o")} {
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
	}
	return file
}

// BenchmarkAgainstQEMU takes turns with QEMU, and compares the best times of the two, start-up included.
// We count pipeline cycles; QEMU counts nothing.
func BenchmarkAgainstQEMU(b *testing.B) {
	qemu := testenv.Program(b, "qemu-mipsel")
	for _, kernel := range []struct {
		name   string
		rounds int
	}{{"sieve", 600}, {"fib", 300}, {"crc", 400}, {"sort", 600}, {"matrix", 1500}} {
		b.Run(kernel.name, func(b *testing.B) {
			text := strings.Replace(read(b, "kernels/"+kernel.name), "ROUNDS, 1\n", fmt.Sprintf("ROUNDS, %d\n", kernel.rounds), 1)
			executable := forLinux(b, text)
			ours, theirs, instructions := time.Hour, time.Hour, uint64(0)
			for b.Loop() {
				start := time.Now()
				outcome := run(b, text, engine.JIT)
				ours, instructions = min(ours, time.Since(start)), outcome.Own.Instructions

				start = time.Now()
				answer, err := exec.Command(qemu, executable).Output()
				theirs = min(theirs, time.Since(start))
				if err != nil || len(answer) != 4 || strconv.Itoa(int(int32(binary.LittleEndian.Uint32(answer)))) != outcome.Output {
					b.Fatalf("we print %s; QEMU gives %x and %v", outcome.Output, answer, err)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.Seconds()/theirs.Seconds(), "time/qemu")
			b.ReportMetric(float64(instructions)/ours.Seconds()/1e6, "Minstr/s")
		})
	}
}
