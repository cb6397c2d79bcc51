package all_test

import (
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/tool/job"
	"perf/reports"
)

// runAnything takes a file all the way, under the checker and the tracer. It may be refused, but nothing may panic.
func runAnything(t *testing.T, isa string, src *source.File) (ran bool) {
	t.Helper()
	r, err := job.Job{
		Program: run.Program{ISA: isa, Sources: []*source.File{src}, MaxCycles: new(uint64(3000))},
	}.Run(t.Context(), run.Instruments{Check: true, Trace: io.Discard, TraceLines: 40})
	if err == nil {
		err = reports.Summary(reports.Terminal{Writer: io.Discard}, r)
	}
	if err == nil {
		err = result.WriteJSON(io.Discard, r)
	}
	if err != nil {
		t.Fatalf("%v for\n%s", err, src.Text)
	}
	return r.Instructions > 0
}

// TestDamagedPrograms is the seeded twin of the assemblers' fuzz targets. It moves whole words, which gets further than moving bytes.
func TestDamagedPrograms(t *testing.T) {
	t.Parallel()
	const mutants = 100
	word := regexp.MustCompile(`[ \t]*([\w.$%#@-]+|\n|\S)`)
	comment := regexp.MustCompile(`(?m)([;|]|# ).*`)
	for isa, file := range map[string]string{
		"m68k": "m68k/remainder/divu.s", "lc3": "lc3/clear/pointer.asm", "mips": "mips/kernels/fib.asm", "x86": "x86/board-offset/idiv.asm",
		"riscv": "riscv/kernels/fib.asm",
	} {
		text, err := os.ReadFile(testkit.Root("benchmarks", file))
		if err != nil {
			t.Fatal(err)
		}
		if isa == "m68k" {
			text = append([]byte("main: moveq #3,%d3\n1: move.w %d3,-(%sp)\nbsr 2f\naddq.l #2,%sp\ndbra %d3,1b\nrts\n2:\n"), text...)
		}
		clean := word.FindAllString(comment.ReplaceAllString(string(text), ""), -1)
		random, ran := rand.New(rand.NewPCG(1, 2)), 0
		for range mutants {
			words := slices.Clone(clean)
			for range 1 + random.IntN(2) {
				at, from := random.IntN(len(words)), random.IntN(len(clean))
				words = slices.Replace(words, at, at+random.IntN(2), clean[from:from+random.IntN(2)]...)
			}
			if runAnything(t, isa, source.New("a.s", strings.Join(words, ""))) {
				ran++
			}
		}
		if ran < mutants/10 || ran == mutants {
			t.Errorf("%s: %d of %d ran, so the damage tests only one half", isa, ran, mutants)
		}
	}
}

// TestRandomObjects is the seeded twin of the object loader's fuzz target.
func TestRandomObjects(t *testing.T) {
	random, ran := rand.NewChaCha8([32]byte{}), 0
	for size := range 200 {
		data := make([]byte, size)
		_, _ = random.Read(data) // it cannot fail
		if size%4 == 0 {
			copy(data, "\x30\x00")
		}
		if runAnything(t, "lc3", &source.File{Name: "a.obj", Text: string(data), Object: true}) {
			ran++
		}
	}
	if ran == 0 {
		t.Error("none of them ran")
	}
}
