package easy_test

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/asm/asmtest"
	"perf/internal/guest/m68k/easy"
)

func FuzzAssemble(f *testing.F) {
	for _, each := range encodings {
		f.Add(strings.ReplaceAll(each[0], " / ", "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		var log asm.Log
		source := asm.NewSource("t.X68", text)
		easy.Recognize(source)
		asmtest.CheckSound(t, easy.Assemble([]*asm.Source{source}, nil, &log), &log)
	})
}

func BenchmarkAssemble(b *testing.B) {
	for _, lines := range []int{300, 100_000} {
		var text strings.Builder
		for i := range lines / 3 {
			fmt.Fprintf(&text, "L%d move.w 4(a0,d1.w),d0\n add.l #%[1]d,d2 a comment\n bne L%[1]d\n", i)
		}
		asmtest.Benchmark(b, fmt.Sprint(lines), text.String(), func(source *asm.Source, log *asm.Log) {
			easy.Assemble([]*asm.Source{source}, nil, log)
		})
	}
}

func BenchmarkRecognizeAnotherDialect(b *testing.B) {
	text := strings.Repeat("loop: move.w 4(%a0,%d1.w),%d0\n\tjne loop | a comment\n", 500)
	asmtest.Benchmark(b, "gnu", text, func(source *asm.Source, _ *asm.Log) { easy.Recognize(source) })
}
