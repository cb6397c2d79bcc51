package assembler

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

func FuzzAssemble(f *testing.F) {
	f.Add(".eqv N 4\n.macro m(%a, $b)\nl: ble %a, -N, l\n.data\ns: .asciiz $b\n.text\n.end_macro\nmain: m($t0, \"a\\n\")\nulw $t0, s_M0+N($t1)", false)
	f.Add(".data 0x10000001\nx: .half 1:3\n.align 3\n.double .5 1e-3\n.word x, y\n.extern y 4\n.globl x\n.ktext\nli $t0, '\\101'", false)
	f.Add("N = 4\n.data\nx: y: .word x-N\n.text\nmain: li.d $f0, -1.5; slt $t0, 70000; j $ra", true)
	f.Fuzz(func(t *testing.T, text string, spim bool) {
		var log source.Log
		program := Assemble([]*source.File{source.New("t.asm", text)}, Options{SPIM: spim, DelayedBranch: len(text)%2 == 0}, &log)
		asmtest.CheckSound(t, program, &log)
	})
}

func BenchmarkAssemble(b *testing.B) {
	for _, lines := range []int{1000, 100_000} {
		var text strings.Builder
		for i := range lines / 4 {
			fmt.Fprintf(&text, ".data\ns%d: .word s%[1]d, 5\n.text\nl%[1]d: blt $t0, 5, l%[1]d\n", i)
		}
		asmtest.Benchmark(b, fmt.Sprint(lines), text.String(), func(src *source.File, log *source.Log) {
			Assemble([]*source.File{src}, Options{}, log)
		})
	}
}
