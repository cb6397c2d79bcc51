package easy_test

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/guest/m68k/easy"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

func FuzzAssemble(f *testing.F) {
	for _, each := range encodings {
		f.Add(strings.ReplaceAll(each[0], " / ", "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		var log source.Log
		src := source.New("t.X68", text)
		easy.Recognize(src)
		asmtest.CheckSound(t, easy.Assemble([]*source.File{src}, nil, &log), &log)
	})
}

func BenchmarkAssemble(b *testing.B) {
	for _, lines := range []int{300, 100_000} {
		var text strings.Builder
		for i := range lines / 3 {
			fmt.Fprintf(&text, "L%d move.w 4(a0,d1.w),d0\n add.l #%[1]d,d2 a comment\n bne L%[1]d\n", i)
		}
		asmtest.Benchmark(b, fmt.Sprint(lines), text.String(), func(src *source.File, log *source.Log) {
			easy.Assemble([]*source.File{src}, nil, log)
		})
	}
}

func BenchmarkRecognizeAnotherDialect(b *testing.B) {
	text := strings.Repeat("loop: move.w 4(%a0,%d1.w),%d0\n\tjne loop | a comment\n", 500)
	asmtest.Benchmark(b, "gnu", text, func(src *source.File, _ *source.Log) { easy.Recognize(src) })
}
