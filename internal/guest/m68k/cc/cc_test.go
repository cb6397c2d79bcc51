package cc_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/asm"
	"perf/internal/guest/m68k/cc"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
	"perf/internal/testkit"
)

const compiler = "m68k-linux-gnu-gcc"

// build compiles the first of the files, which are given as names and texts in turn.
func build(t *testing.T, optimize string, files ...string) (*asm.Program, *source.Log) {
	t.Helper()
	folder := fstest.MapFS{}
	for i := 0; i+1 < len(files); i += 2 {
		folder[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	src, err := source.Open(folder, files[0], files[0])
	if err != nil {
		t.Fatal(err)
	}
	log := &source.Log{}
	program, err := cc.Build([]*source.File{src}, cc.Options{Compiler: testkit.Program(t, compiler), Optimize: optimize}, log)
	if err != nil {
		t.Fatal(err)
	}
	return program, log
}

func userBytes(program *asm.Program) (all []byte) {
	for _, section := range program.Sections {
		if !section.Library {
			all = append(all, section.Bytes...)
		}
	}
	return all
}

func TestSpansAndSymbolsPointAtC(t *testing.T) {
	program, log := build(t, "0", "src/My Lab (1).c.txt", `#include <palmos.h>
#include "..\Inc\twice.h"
/* total is below */
UInt32 total = 5;
UInt32 scale(UInt32 n)
{
	total += twice(n);
	return n * total;
}`, "inc/twice.h", "static long twice(long n) {\n\treturn n + n;\n}")
	if program == nil {
		t.Fatal(log)
	}
	places := map[string]bool{}
	for _, span := range program.Spans {
		if span.Address >= gnu.Origin {
			places[fmt.Sprint(span.Pos, " ", span.Code)] = true
		}
	}
	const want = "map[Inc/twice.h:1 true:true Inc/twice.h:2 true:true Inc/twice.h:3 true:true " +
		"@:4 false:true @:6 true:true @:7 true:true @:8 true:true @:9 true:true]"
	if got := strings.ReplaceAll(fmt.Sprint(places), "src/My Lab (1).c.txt", "@"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for name, line := range map[string]int{"total": 4, "scale": 6} {
		if symbol, _ := program.Lookup(name, false); symbol.Pos.Line != line || symbol.Pos.Source != program.Sources[0] {
			t.Errorf("%s is at %s, want line %d", name, symbol.Pos, line)
		}
	}
	if program.ABI != "gcc" || !strings.HasPrefix(program.Sources[0].Text, "#include") {
		t.Errorf("ABI %q, first source %.20q", program.ABI, program.Sources[0].Text)
	}
}

func TestLineInformationChangesNoCode(t *testing.T) {
	path := testkit.Recorded("conformance", "m68k", "mixed.c")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, level := range []string{"0", "1", "2", "3", "s"} {
		plain, err := exec.Command(testkit.Program(t, compiler), "-m68000", "-mshort", "-mstrict-align", "-fno-ivopts",
			"-fno-store-merging", "-fno-tree-loop-distribute-patterns", "-O"+level, "-S", "-o", "-", path).Output()
		if err != nil {
			t.Fatal(err)
		}
		want, wantLog := build(t, "", "mixed.s", string(plain))
		got, gotLog := build(t, level, "mixed.c", string(text))
		if got == nil || want == nil || !bytes.Equal(userBytes(got), userBytes(want)) {
			t.Errorf("-O%s differs from plain gcc\n%s%s", level, gotLog, wantLog)
		}
	}
}

func TestHeadersWorkTogether(t *testing.T) {
	headers, _ := filepath.Glob("include/*.h")
	var text strings.Builder
	for _, header := range headers {
		fmt.Fprintf(&text, "#include <%s>\n", filepath.Base(header))
	}
	text.WriteString("_Static_assert(sizeof(int32_t) == 4 && sizeof(UInt16) == 2 && sizeof(intptr_t) == sizeof(void *) && INT_MAX == __INT_MAX__, \"\");\n" +
		"bool f(char *a, char *b) { assert(a != NULL); return strcmp(a, b) == abs(strlen(a)); }")
	if program, log := build(t, "2", "a.c", text.String()); program == nil || len(log.Warnings) > 0 {
		t.Error(log)
	}
}

func TestErrors(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret.h")
	if err := os.WriteFile(secret, []byte("#error swordfish\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const outside = "this file includes one that lies outside the program's folder"
	climb := strings.Repeat("../", 30) + secret
	for text, want := range map[string]string{
		"int f(void) {\n\treturn x;\n}":                        "a.c:2: 'x' undeclared (first use in this function)",
		"void g(void);\nvoid f(void) {\n\tg();\n}":             "a.c:3: g is not defined",
		"float f(float x) {\n\treturn x * x;\n}":               "a.c:2: __mulsf3 is not defined",
		"\n#include <conio.h>":                                 "a.c:2: conio.h: No such file or directory",
		"#include \"../beside.h\"":                             "a.c:1: ../beside.h: No such file or directory",
		"void f(void) {\n\tasm(\"clr.l %a0\");\n}":             "a.c:2: clr.l cannot take An",
		"\n#include \"" + secret + "\"\n#include <none.h>":     "a.c:2: " + outside,
		`#include "\Users\staff\solution.c"`:                   "a.c:1: " + outside,
		`#include "C:solution.c"`:                              "a.c:1: " + outside,
		"#define NAME \"" + climb + "\"\n#include NAME":        "a.c:1: " + outside,
		"#line 1 \"" + secret + "\"\nint x = y;":               "a.c: 'y' undeclared here (not in a function)",
		"asm(\".include \\\"" + secret + "\\\"\"); void f(){}": fmt.Sprintf("a.c:1: %q lies outside the program's folder", secret),
		"asm(\".incbin \\\"" + climb + "\\\"\"); void f(){}":   fmt.Sprintf("a.c:1: %q lies outside the program's folder", climb),
	} {
		program, log := build(t, "0", "a.c", text)
		if program != nil || fmt.Sprint(log.Errors[0].Pos, ": ", log.Errors[0].Message) != want || strings.Contains(log.String(), "swordfish") {
			t.Errorf("%q\n got %s\nwant %s", text, log, want)
		}
	}
}

func TestNoBreakSpaces(t *testing.T) {
	program, log := build(t, "2", "a.c", "char s[] = \"\u00a0\";\nint\u00a0f(void) {\xa0return 1; }")
	if program == nil || len(log.Warnings) != 1 || log.Warnings[0].Pos.Line != 2 || !bytes.HasSuffix(userBytes(program), []byte("\u00a0\x00")) {
		t.Error(log)
	}
}

func TestWithoutACompiler(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := cc.Build([]*source.File{source.New("a.c", "int x;")}, cc.Options{}, &source.Log{})
	const want = "compiling C needs a gcc for the 68000, and there is none on PATH: install one (Debian, Ubuntu or WSL: sudo apt install gcc-m68k-linux-gnu; " +
		"macOS: brew install m68k-elf-gcc; Windows: SysGCC's m68k-elf) or name one with --cc; assembly needs no compiler"
	if !errors.Is(err, cc.ErrNoCompiler) || err.Error() != want {
		t.Errorf("got %v", err)
	}
	for _, marks := range []string{"", "gcc2_compiled.:\n"} {
		log := &source.Log{}
		if program, err := cc.Build([]*source.File{source.New("a.s", marks+"jbsr memcpy")}, cc.Options{}, log); program == nil {
			t.Errorf("assembly needs no compiler, but: %v %s", err, log)
		}
	}
}

func TestIsC(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"WIN.C.txt", "", true},
		{"win.s", "Boolean win()\n{\n\treturn 0;\n}", true},
		{"submission", "static int *f(int a[], void (*g)(int)) { return a; }", true},
		{"win.s", "#include <PalmOS.h>\n/* int win() {\n} */\n| int f() {\nwin: rts", false},
		{"win.s", "# int main() {\nmain: li $v0, 10", false},
		{"win.c", "gcc2_compiled.:\nwin: rts", false},
	} {
		if got := cc.IsC(source.New(c.name, c.text)); got != c.want {
			t.Errorf("%s %q: got %t", c.name, c.text, got)
		}
	}
}
