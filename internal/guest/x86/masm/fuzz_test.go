package masm_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"perf/internal/guest/x86/irvine"
	"perf/internal/guest/x86/masm"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

var mutants = flag.Int("mutants", 3000, "how many damaged sources to assemble")

// checkAnySource leaves the includes out, since reading them would take most of the time.
func checkAnySource(t *testing.T, text string) {
	t.Helper()
	defer func() {
		if failure := recover(); failure != nil {
			t.Fatalf("%v in:\n%s\n%s", failure, text, debug.Stack())
		} else if t.Failed() {
			t.Log(text)
		}
	}()
	program, log := assemble(strings.Replace(variables, "INCLUDE Irvine32.inc", ".model flat,stdcall", 1) + text + ending)
	if asmtest.CheckSound(t, program, log); log.Failed() && log.Errors[0].Pos.Line == 0 {
		t.Fatalf("this error has no line: %s", log)
	}
}

func FuzzAssemble(f *testing.F) {
	for _, row := range rows(f, "testdata/encodings.tsv") {
		f.Add(row[0])
	}
	f.Fuzz(checkAnySource)
}

// TestDamagedSources swaps, drops and inserts whole words, which gets deeper into the grammar than damaged bytes do.
func TestDamagedSources(t *testing.T) {
	const others = `% & ! < > { } ( ) [ ] . : :: , ? $ " \ = -1 0 99999999999 1.5 @@ @F ENDS ENDM ENDP END EXITM LOCAL COMMENT PURGE ORG ALIGN
		SEGMENT TYPEDEF PROTO EXTERN EXTERNDEF PUBLIC LABEL THIS ADDR .data .data? .const .code st ABS .ERRB @SubStr @InStr ELSE OPTION CASEMAP`
	word := regexp.MustCompile(` \| |[\w.@?]+|\S`)
	var sources [][]string
	vocabulary := strings.Fields(others)
	for _, row := range rows(t, "testdata/encodings.tsv") {
		if !strings.Contains(row[0], "WHILE n") { // damaged, it runs to the limit, which has its own test
			sources = append(sources, word.FindAllString(row[0], -1))
		}
	}
	random := rand.New(rand.NewPCG(6, 11))
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	for range *mutants {
		words := slices.Concat(sources[random.IntN(len(sources))], []string{" | "}, sources[random.IntN(len(sources))])
		for range 1 + random.IntN(4) {
			at := random.IntN(len(words))
			added := []string{pick(vocabulary), pick(sources[random.IntN(len(sources))]), pick(words)}
			random.Shuffle(len(added), func(i, j int) { added[i], added[j] = added[j], added[i] })
			words = slices.Replace(words, at, at+random.IntN(2), added[:random.IntN(3)]...)
		}
		checkAnySource(t, strings.Join(words, " "))
	}
}

// In this chain each jump that grows pushes the one before it out of reach.
func BenchmarkChainOfJumps(b *testing.B) {
	for _, jumps := range []int{3_000, 30_000} {
		var chain strings.Builder
		for i := range jumps {
			fmt.Fprintf(&chain, "jmp L%d | L%d: | BYTE 123 DUP(0) | ", i+1, i)
		}
		text := fmt.Sprintf("%s%sBYTE 9 DUP(0) | L%d:%s", variables, &chain, jumps, ending)
		asmtest.Benchmark(b, fmt.Sprint(3*jumps, " lines"), strings.ReplaceAll(text, " | ", "\n"), func(src *source.File, log *source.Log) {
			masm.Assemble([]*source.File{src}, irvine.Library(), log)
		})
	}
}
