package peers_test

import (
	"encoding/binary"
	"os"
	"regexp"
	"strings"
	"testing"

	guests "perf/internal/guest"
	"perf/internal/guest/m68k/cc"
	rv "perf/internal/guest/riscv"
	"perf/internal/guest/riscv/riscvtest"
	masm "perf/internal/guest/x86"
	"perf/internal/guest/x86/x86test"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

// Each guest's twin for Linux writes its answer last, as four bytes.
func lastWord(order binary.ByteOrder) func([]byte) uint32 {
	return func(output []byte) uint32 { return order.Uint32(output[len(output)-4:]) }
}

func save(b *testing.B, path, text string) string {
	b.Helper()
	must(b, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func open(b *testing.B, path string) *source.File {
	b.Helper()
	sources, err := run.OpenFiles([]string{path})
	must(b, err)
	return sources[0]
}

// The kernels are C. We and QEMU run the same output of gcc -O2; the host's gcc -O2 is the limit.
var m68k = guest{
	isa:     "m68k",
	kernels: []kernel{{"sieve", 2500}, {"fib", 150}, {"crc", 1500}, {"sort", 400}, {"matrix", 2500}, {"divide", 500}, {"dispatch", 400}},
	prepare: func(b *testing.B, src string) entrants {
		b.Helper()
		const (
			start = ".text; .globl _start; _start: jsr measured; move.l %d0,-(%sp); moveq #4,%d0; moveq #1,%d1; move.l %sp,%d2;" +
				"moveq #4,%d3; trap #0; moveq #1,%d0; moveq #0,%d1; trap #0\n"
			main = "#include <stdio.h>\nunsigned measured(void);\nint main(void) { printf(\"%u\", measured()); }\n"
		)
		compiled, err := cc.Compile(open(b, src), cc.Options{}, &source.Log{})
		must(b, err)
		assembly := save(b, src+".s", compiled.Assembly.Text)
		execute(b, "m68k-linux-gnu-gcc", "-m68000", "-nostdlib", "-static", "-o", src+".m68k", assembly, save(b, src+".start.s", start))
		execute(b, "gcc", "-O2", "-o", src+".native", src, save(b, src+".main.c", main))
		return entrants{
			perf: []string{assembly, "--call", "measured"},
			qemu: contender{command: []string{"qemu-m68k", src + ".m68k"}, answer: lastWord(binary.BigEndian)},
			rest: []contender{{"native", []string{src + ".native"}, lastNumber}},
		}
	},
}

// GNU as takes the kernels as they are, and fills their delay slots. We count pipeline cycles.
var mips = guest{
	isa:     "mips",
	kernels: []kernel{{"sieve", 600}, {"fib", 300}, {"crc", 400}, {"sort", 600}, {"matrix", 1500}, {"divide", 600}, {"dispatch", 400}},
	prepare: func(b *testing.B, src string) entrants {
		b.Helper()
		const ending = "sw $a0, -4($sp); addiu $a1, $sp, -4; li $a0, 1; li $a2, 4; li $v0, 4004; syscall; li $a0, 0; li $v0, 4001; syscall\n"
		body, _, _ := strings.Cut(open(b, src).Text, "li      $v0, 1\n")
		execute(b, "mipsel-linux-gnu-as", "-mips32", "-O2", "-o", src+".o", save(b, src+".s", ".globl main\n"+body+ending))
		execute(b, "mipsel-linux-gnu-ld", "-e", "main", "-o", src+".mips", src+".o")
		return entrants{
			perf: []string{src},
			qemu: contender{command: []string{"qemu-mipsel", src + ".mips"}, answer: lastWord(binary.LittleEndian)},
		}
	},
}

// spimRate is SPIM's speed in millions of MARS's instructions a second.
func spimRate(b *testing.B, perf, src string) float64 {
	b.Helper()
	want, instructions, _ := runPerf(b, perf, "interp", []string{src})
	text := regexp.MustCompile(`\.eqv\s+(\w+),`).ReplaceAllString(open(b, src).Text, "$1 =")
	output, seconds := execute(b, "spim", "-sdata", "400000", "-file", save(b, src+".spim", text))
	if lastNumber(output) != want {
		b.Fatalf("SPIM prints %q, and we %d", output, want)
	}
	return instructions / seconds / 1e6
}

// QEMU runs the machine code that our assembler made, and so can the processor itself.
var x86 = guest{
	isa:     "x86",
	kernels: []kernel{{"sieve", 300}, {"fib", 150}, {"crc", 400}, {"sort", 400}, {"matrix", 800}, {"divide", 600}, {"dispatch", 400}},
	prepare: func(b *testing.B, src string) entrants {
		b.Helper()
		program := guesttest.Assemble(b, masm.Guest{}, guests.Options{}, open(b, src))
		measured, _ := program.Lookup("Measured", false)
		twin, answer := x86test.ForLinux(b, program, measured.Address), lastWord(binary.LittleEndian)
		return entrants{
			perf: []string{src},
			qemu: contender{command: []string{"qemu-i386", twin}, answer: answer},
			rest: []contender{{"native", []string{twin}, answer}},
		}
	},
}

// QEMU runs the machine code that our assembler made. We count pipeline cycles.
var riscv = guest{
	isa:     "riscv",
	kernels: []kernel{{"sieve", 600}, {"fib", 300}, {"crc", 400}, {"sort", 600}, {"matrix", 1500}, {"divide", 600}, {"dispatch", 400}},
	prepare: func(b *testing.B, src string) entrants {
		b.Helper()
		const ending = "sw a0, -4(sp)\naddi a1, sp, -4\nli a0, 1\nli a2, 4\nli a7, 64\necall\nli a0, 0\nli a7, 93\necall\n"
		body, _, _ := strings.Cut(open(b, src).Text, "li      a7, 1\n")
		program := guesttest.Assemble(b, rv.Guest{}, guests.Options{}, source.New(src, body+ending))
		return entrants{
			perf: []string{src},
			qemu: contender{command: []string{"qemu-riscv32", riscvtest.ForLinux(b, program)}, answer: lastWord(binary.LittleEndian)},
		}
	},
}
