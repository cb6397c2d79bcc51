package assembler

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

// checkSound fails unless a source gives errors, or a program that lies within memory.
func checkSound(t *testing.T, dialect *Dialect, src *source.File) {
	t.Helper()
	var log source.Log
	var program *asm.Program
	Recognize(src)
	if unit := dialect.Assemble(src, &log); unit != nil {
		program = Link([]*Unit{unit})
		Write(program)
		if n := len(program.Spans); n > 0 && program.Spans[n-1].End() > isa.DeviceBase {
			t.Fatalf("the span %+v reaches the devices", program.Spans[n-1])
		}
	}
	asmtest.CheckSound(t, program, &log)
}

func FuzzAssemble(f *testing.F) {
	for _, lines := range []string{
		inBlock(`L: ADD R0, R1, #-1|BRnz L|LD R0, S|S .STRINGZ "a\"\n;"|.BLKW 3|.FILL L|TRAP x25`),
		inBlock("HALT: RET|HLAT|A:B|'a' x-1 “|JSR #1|.END|.ORIG xFDFF|.BLKW -2|NOP"),
		`RET|"|L .ORIG 70000|.FILL L`,
	} {
		f.Add(newSource(lines).Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkSound(t, PennSim, source.New("a.asm", text))
		checkSound(t, LC3Tools, source.New("a.asm", text))
	})
}

func FuzzObject(f *testing.F) {
	f.Add("\x30\x00\xf0\x25")
	f.Add(lc3ToolsHeader + "\x00\x30\x01\x02\x00\x00\x00hi\xff\x0f\x00\x00\x00\x00\x00")
	f.Add(symbolHeader + "//\tLOOP 3000\n")
	f.Fuzz(func(t *testing.T, data string) {
		for _, name := range []string{"a.obj", "a.sym"} {
			checkSound(t, PennSim, &source.File{Name: name, Text: data, Object: true})
		}
	})
}

func BenchmarkAssemble(b *testing.B) {
	for _, lines := range []int{300, 10_000, 100_000} {
		var text strings.Builder
		for i := range lines / 4 {
			fmt.Fprintf(&text, "L%d|LDR R0, R1, #3 ; a comment|M%[1]d:|BRnz L%[1]d|", i)
		}
		asmtest.Benchmark(b, fmt.Sprint(lines), newSource(inBlock(text.String())).Text, func(file *source.File, log *source.Log) {
			PennSim.Assemble(file, log)
		})
	}
}
