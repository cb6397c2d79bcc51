package gnu_test

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

// FuzzAssemble checks that any text gives errors or a sound program.
func FuzzAssemble(f *testing.F) {
	for line := range strings.Lines(read(f, "testdata/snippets.txt")) {
		f.Add(strings.ReplaceAll(line, "¶", "\n"), false)
	}
	f.Add("gcc2_compiled.:\n.def .bf; .line 1; .endef\n.ln 1\n.file 1 \"a\"\n.loc 1 1\nlea x@END.w(%a5),%a0\n.comm x,2", true)
	f.Fuzz(func(t *testing.T, text string, fromC bool) {
		src, log := source.New("a.s", text), &source.Log{}
		var options gnu.Options
		if fromC {
			options.FromC = map[*source.File]gnu.LineMap{src: {Main: src, Files: map[string]*source.File{"a": src}}}
		}
		gnu.Recognize(src)
		program := gnu.Assemble([]*source.File{src, library()}, options, log)
		if asmtest.CheckSound(t, program, log); program == nil {
			return
		}
		end := program.Spans[len(program.Spans)-1].End() // the library has some
		if limit := gnu.Origin + len(image(program)); int(end) > limit {
			t.Fatalf("spans end at %#x, bytes at %#x", end, limit)
		}
	})
}

func BenchmarkAssemble(b *testing.B) {
	run := func(name, text string) {
		asmtest.Benchmark(b, name, text, func(src *source.File, log *source.Log) {
			gnu.Assemble([]*source.File{src, library()}, gnu.Options{}, log)
		})
	}
	for _, lines := range []int{300, 10_000, 100_000} {
		var text strings.Builder
		for i := range lines / 4 {
			fmt.Fprintf(&text, "L%d: move.w 4(%%a0,%%d1.w),%%d0\n\tadd.l #%d,%%d2 | a comment\n\tjne L%d\n\tlea L%[1]d,%%a0\n", i, i, (i+i%30)%(lines/4))
		}
		run(fmt.Sprint("branches/", lines), text.String())
	}
	run("cascade/6000", cascade(3000))
	run("cascade/60000", cascade(30_000))
}
