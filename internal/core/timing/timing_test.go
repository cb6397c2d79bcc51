package timing_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perf"
	"perf/internal/core/outcome"
	"perf/internal/core/timing"
	"perf/internal/sys/javarand"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

func TestSpecs(t *testing.T) {
	for text, want := range map[string]string{
		"mars":                            "size=128,block=16",
		"transpose,ways=2":                "size=1024,block=32,ways=2",
		" Size = 2KiB , BLOCK=64, ":       "size=2048,block=64", //nolint:gocritic // as people type it
		"size=96,block=16,ways=3":         "size=96,block=16,ways=3",
		"mars,ways=full,classify":         "size=128,block=16,ways=8",
		"mars,write=through,allocate=off": "size=128,block=16,write=through,allocate=false",
		"size=128":                        "it needs a size and a block",
		"size=96,block=24":                "a block of 24 is not a power of two: 16 or 32 would fit",
		"size=100,block=16":               "a size of 100 is not a whole number of blocks of 16: 96 or 112 would fit",
		"size=8,block=16":                 "a block of 16 is larger than the whole cache of 8: a size of 16 or more would fit",
		"mars,ways=3":                     "its 8 blocks do not make whole sets of 3 ways: 2 or 4 ways would fit, or a size of 144",
		"mars,ways=16":                    "its 8 blocks do not make whole sets of 16 ways: 8 ways would fit, or a size of 256",
		"size=64M,block=4":                "that is 16777216 blocks, and the limit is 131072: with blocks of 4, a size up to 524288 would fit",
		"size=99999999999,block=4":        "size is a whole number from 1 to the limit of 67108864",
		"mars,ways=0":                     "ways is a whole number from 1",
		"mars,replace=lfu":                `replace is lru, fifo or random, not "lfu"`,
		"size=128,blocks=16":              `there is no "blocks"; did you mean block?`,
	} {
		spec, err := timing.ParseCache(outcome.DCache, text)
		if got := fmt.Sprint(err); err == nil && spec.String() != want || err != nil && !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %v and %v, want %s", text, spec, err, want)
		}
	}
}

func TestSettingsThatDoNotGoTogether(t *testing.T) {
	for want, settings := range map[string]map[string]string{
		"add --dcache or --icache":     {"l2": "mars"},
		"32 or more would fit":         {"dcache": "transpose", "l2": "mars"},
		`there is no "services"`:       {"icache": "mars,services=false"},
		"takes neither entries":        {"predictor": "backward-taken,entries=8"},
		"one bit is never weak":        {"predictor": "mars,initial=weakly-taken"},
		"leave out --branch-policy or": {"predictor": "mars", "branch-policy": "stall"},
	} {
		_, err := perf.Run(t.Context(), perf.Request{Files: []string{recordedFile("row-major")}, Settings: settings})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", settings, err, want)
		}
	}
}

func recordedFile(name string) string { return testkit.Recorded("conformance", "cache", name+".asm") }

func saved(t *testing.T, lines string) []string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "t.asm")
	if err := os.WriteFile(file, []byte(strings.ReplaceAll(lines, "|", "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	return []string{file}
}

// Random replacement fills the ways in order, and then draws one from java.util.Random, as MARS's tool does.
func TestRandomReplacement(t *testing.T) {
	for _, ways := range []int{4, 32} {
		specs, _ := timing.ParseCaches(map[string]string{"dcache": fmt.Sprintf("size=%d,block=1,ways=full,replace=random,seed=5", ways)})
		cache := timing.NewCaches(specs, 1).Levels[outcome.DCache]
		victims, addresses := javarand.New(5), rand.New(rand.NewPCG(1, 1))
		var held []uint32
		for range 2000 {
			address := addresses.Uint32N(uint32(2 * ways))
			if missed := cache.Access(address, 1, false, &timing.Tally{}) > 0; missed == slices.Contains(held, address) {
				t.Fatalf("%d ways hold %v, and %d missed: %t", ways, held, address, missed)
			} else if missed && len(held) < ways {
				held = append(held, address)
			} else if missed {
				held[victims.Below(int32(ways))] = address
			}
		}
	}
}

// Each load or store below is to a block of its own, but for the last.
func TestPenalties(t *testing.T) {
	files := saved(t, "lw $t0, 0($gp)|sw $t1, 64($gp)|sw $t1, 68($gp)")
	for settings, want := range map[[2]string][3]uint64{
		{"mars", "off"}:                          {11, 11, 1},
		{"mars,penalty=3", "transpose"}:          {104, 104, 1},
		{"mars,write=through", "mars,penalty=5"}: {16, 16, 1},
		{"mars,allocate=false", "mars"}:          {111, 1, 1}, // the stores only go to the write buffer
	} {
		r := mustRun(t, perf.Request{Files: files, Model: "single-cycle", Settings: map[string]string{"dcache": settings[0], "l2": settings[1]}})
		if got := [3]uint64{r.Lines[0].Cycles, r.Lines[1].Cycles, r.Lines[2].Cycles}; got != want {
			t.Errorf("%v: the lines cost %v, want %v", settings, got, want)
		}
	}
}

func TestABudgetCountsMissesExactly(t *testing.T) {
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		request := perf.Request{
			Files:    []string{recordedFile("strides")},
			Engine:   engine,
			Settings: map[string]string{"dcache": "mars", "icache": "size=32,block=8", "l2": "transpose"},
		}
		whole := mustRun(t, request).Cycles
		for _, short := range []uint64{0, 1, 50, 111, whole / 2} {
			request.MaxCycles = whole - short
			r, err := perf.Run(t.Context(), request)
			const dearestInstruction = 1 + 110 + 110 + 4
			if err != nil || (r.Status == perf.OK) != (short == 0) || request.MaxCycles-r.Cycles > dearestInstruction {
				t.Errorf("with %d of %d cycles: %v after %d, %v", request.MaxCycles, whole, r.Status, r.Cycles, err)
			}
		}
	})
}

func TestASystemCallsMissesGoToItsLine(t *testing.T) {
	for isa, lines := range map[string]string{
		"lc3":  `.ORIG x3000|LEA R0, S|PUTS|HALT|S .STRINGZ "a string of some length"|.END`,
		"mips": `main: nop|la $a0, s|.text|li $v0, 4|syscall|.data|s: .asciiz "a string of some length"`,
		"x86":  `INCLUDE Irvine32.inc|.data|s BYTE "a string of some length", 0|.code|main PROC|mov edx, OFFSET s|call WriteString|exit|main ENDP|END main`,
	} {
		r := mustRun(t, perf.Request{Files: saved(t, lines), ISA: isa, Settings: map[string]string{"dcache": "size=64,block=4"}})
		var all, printing uint64
		for _, line := range r.Lines {
			all += line.Misses.DCache
			if text := strings.ToLower(line.Text); text == "puts" || text == "syscall" || text == "call writestring" {
				printing = line.Misses.DCache
			}
		}
		if printing < 24/4 || all != r.Caches.DCache.Misses {
			t.Errorf("%s: printing has %d of the lines' %d misses, and the cache has %d", isa, printing, all, r.Caches.DCache.Misses)
		}
	}
}

// The usual pipeline fetches on after a branch, which is to guess that it is not taken.
func TestGuessingNotTakenIsTheUsualPipeline(t *testing.T) {
	files, _ := filepath.Glob(testkit.Recorded("conformance", "pipeline", "*.asm"))
	for _, file := range append(files, recordedFile("predict-collatz")) {
		for _, stage := range []string{"id", "mem"} {
			settings := map[string]string{"branch-stage": stage, "forwarding": "off"}
			usual := mustRun(t, perf.Request{Files: []string{file}, Settings: settings})
			settings["predictor"] = "not-taken"
			if guessed := mustRun(t, perf.Request{Files: []string{file}, Settings: settings}); guessed.Cycles != usual.Cycles {
				t.Errorf("%s, %s: %d cycles, and %d with no predictor", file, stage, guessed.Cycles, usual.Cycles)
			}
		}
	}
}

func TestAWaitNamesItsLine(t *testing.T) {
	for _, c := range []struct {
		isa, lines, cause string
		line, waitsFor    int
	}{
		{"mips", "lw $t0, 0($gp)|add $t1, $t0, $t0", "load-use stall", 2, 1},
		{"mips", "div.s $f2, $f0, $f0|nop|j on|nop|on: add.s $f4, $f2, $f2", "waiting for the FPU", 5, 1},
		{"mips", "main: jal f|mflo $t0|li $v0, 10|syscall|f: mult $t0, $t0|jr $ra", "waiting for HI/LO", 2, 5},
		{"mips", "mult $t0, $t0|mult $t1, $t1", "waiting for the multiplier", 2, 1},
		{"x86", ".386|.model flat|.code|main PROC|mov ebx, esp|mov eax, [ebx]|ret|main ENDP|END main", "address interlock", 6, 5},
	} {
		var got []string
		for _, line := range mustRun(t, perf.Request{Files: saved(t, c.lines), ISA: c.isa}).Lines {
			for _, stall := range line.Stalls {
				if stall.WaitsFor != nil {
					got = append(got, fmt.Sprint(stall.Name, line.Line, stall.WaitsFor.Line))
				}
			}
		}
		if !slices.Equal(got, []string{fmt.Sprint(c.cause, c.line, c.waitsFor)}) {
			t.Errorf("%s: %q", c.lines, got)
		}
	}
}
