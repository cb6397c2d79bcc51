package gnu_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
	"perf/internal/testkit"
)

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func glob(t testing.TB, patterns ...string) []string {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.Join(testkit.Recorded("conformance", "m68k"), pattern))
		if len(matches) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		paths = append(paths, matches...)
	}
	return paths
}

// forELF removes what only the Palm's object format has, so that GNU as can check the rest.
func forELF(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "\t.def\t") || strings.HasPrefix(line, "\t.ln\t") || strings.Contains(line, "@END")
	})
	return strings.Join(lines, "\n")
}

func TestConformanceCases(t *testing.T) {
	var cases []struct {
		Name, Status, Assembler string
		Files                   []string
		Line                    int
	}
	if err := json.Unmarshal([]byte(read(t, glob(t, "cases.json")[0])), &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			var texts, flags []string
			for _, path := range glob(t, c.Files...) {
				texts = append(texts, read(t, path))
			}
			program, log := assemble("", texts...)
			if c.Status == "asm-error" {
				if program != nil || log.Errors[0].Pos.Line != c.Line {
					t.Fatalf("want the first error on line %d, got:\n%s", c.Line, log)
				}
				return
			}
			if program == nil || program.Dialect != c.Assembler {
				t.Fatalf("want a program in the dialect %s, got:\n%s", c.Assembler, log)
			}
			if strings.HasPrefix(c.Name, "noprefix") {
				flags = []string{"--register-prefix-optional"}
			}
			if len(log.Warnings) != len(flags) {
				t.Errorf("want %d warnings, got:\n%s", len(flags), log)
			}
			texts[0] = forELF(texts[0])
			sameAsBinutils(t, flags, texts...)
		})
	}
}

func TestQuartoSubmissions(t *testing.T) {
	for _, path := range glob(t, "quarto/*.s") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, want := read(t, path), ""
			for _, compiler := range []string{"palm", "gcc"} {
				if strings.Contains(filepath.Base(path), "."+compiler+"-") {
					want = compiler
				}
			}
			if got := mustAssemble(t, "", text).ABI; got != want {
				t.Errorf("the marks say %q, want %q", got, want)
			}
			if gnu.Recognize(source.New(path, text)) < 100 {
				t.Error("too few lines are recognised")
			}
			sameAsBinutils(t, nil, forELF(text))
		})
	}
}

func TestOutputOfGCC(t *testing.T) {
	for _, path := range glob(t, "*.c", "quarto/c_mod.c") {
		for _, level := range []string{"-O0", "-O1", "-O2 -g", "-Os", "-O3 -g -fcommon"} {
			t.Run(filepath.Base(path)+level, func(t *testing.T) {
				t.Parallel()
				flags := append(strings.Fields("-m68000 -mshort -fno-ivopts -w -S -o - "+level), "-I"+filepath.Dir(path), path)
				sameAsBinutils(t, nil, newBinutils(t).must("gcc", flags...))
			})
		}
	}
}

// tangle makes a program whose branches lie near the limits of their reach.
func tangle(random *rand.Rand, far bool) string {
	const labels = 60
	var text strings.Builder
	text.WriteString(".globl L7\n")
	for i := range labels {
		fmt.Fprintf(&text, "L%d:\n", i)
		for range random.IntN(4) {
			target := min(max(i+random.IntN(17)-8, 0), labels-1)
			forms := []string{"jra L#", "jeq L#", "jbsr L#", "jbgt L#", "dbra %d0,L#", "lea L#,%a0", "move.w L#+2,L#", "btst #1,L#", "jmi external", "nop"}
			switch n := random.IntN(20); {
			case n == 0:
				fmt.Fprintf(&text, ".balign %d\n", 2<<random.IntN(4))
			case n == 1 && far:
				fmt.Fprintf(&text, ".space %d\n", 32768-2*random.IntN(60))
			case n < 7:
				fmt.Fprintf(&text, ".space %d\n", 2*random.IntN(40))
			default:
				text.WriteString(strings.Replace(forms[random.IntN(len(forms))], "L#", fmt.Sprint("L", target), 2) + "\n")
			}
		}
	}
	return text.String()
}

func TestRandomBranchesRelaxAlike(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			sameAsBinutils(t, nil, tangle(rand.New(rand.NewPCG(seed, 1)), seed%2 == 0))
		})
	}
}

// cascade makes branches of which each, by growing, pushes the one before it out of reach.
func cascade(links int) string {
	var text strings.Builder
	for i := range links {
		fmt.Fprintf(&text, "jeq L%d\nL%d: .space 124\n", i+1, i)
	}
	fmt.Fprintf(&text, "nop; nop\nL%d: rts\n", links)
	return text.String()
}

func TestCascadeOfBranches(t *testing.T) {
	sameAsBinutils(t, nil, cascade(300))
	const links = 30_000
	if size := len(image(mustAssemble(t, "", cascade(links)))); size != links*128+6 {
		t.Errorf("%d bytes: not every branch grew to a word", size)
	}
}

func TestSnippets(t *testing.T) {
	for line := range strings.Lines(read(t, "testdata/snippets.txt")) {
		t.Run(line[:min(len(line)-1, 40)], func(t *testing.T) {
			t.Parallel()
			sameAsBinutils(t, nil, strings.Split(strings.ReplaceAll(line, "¶", "\n"), "§")...)
		})
	}
}
