package masm_test

import (
	"flag"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/guest/x86/irvine"
	"perf/internal/guest/x86/masm"
	"perf/internal/source"
	"perf/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite testdata/*.messages")

// Each file in testdata/errors has the exact messages that it gets beside it.
func TestMessages(t *testing.T) {
	folder := os.DirFS("testdata/errors")
	names, err := fs.Glob(folder, "*.asm")
	if err != nil || len(names) == 0 {
		t.Fatal("no files: ", err)
	}
	for _, name := range names {
		src, err := source.Open(folder, name, name)
		if err != nil {
			t.Fatal(err)
		}
		var log source.Log
		masm.Assemble([]*source.File{src}, irvine.Library(), &log)
		golden := "testdata/errors/" + strings.TrimSuffix(name, ".asm") + ".messages"
		if *update {
			err = os.WriteFile(golden, []byte(log.String()), 0o600)
		}
		want, readErr := os.ReadFile(golden)
		if diff := cmp.Diff(string(want), log.String()); diff != "" || err != nil || readErr != nil {
			t.Errorf("%s: %v %v\n%s", name, err, readErr, diff)
		}
	}
}

func checkFirstError(t *testing.T, want string, modules ...string) {
	t.Helper()
	if _, log := assemble(modules...); !log.Failed() || log.Errors[0].Message != want {
		t.Errorf("%.200s\n got %.500s\nwant %s", modules, log, want)
	}
}

func TestOtherKindsOfProgramAreNamed(t *testing.T) {
	for src, want := range map[string]string{
		".model small | .stack 100h | .code | int 21h | END":           "this is a 16-bit DOS program",
		"INCLUDE Irvine16.inc | END":                                   "this is a 16-bit DOS program",
		"code SEGMENT | code ENDS | END":                               "this is a 16-bit DOS program",
		"org 100h | ret":                                               "this is a 16-bit DOS program",
		"ExitProcess PROTO | .code | mov rax,1 | END":                  "this is a 64-bit program",
		variables + "mov r8d,1 | END":                                  "this is a 64-bit program",
		".code | nop | END":                                            ".code comes before any .model",
		`include \masm32\include\masm32rt.inc | END`:                   "masm32rt.inc belongs to a Windows library that is not supported",
		"section .text | END":                                          "section belongs to NASM, and this assembler reads MASM",
		variables + "movups xmm0,[esi] | END":                          "the instruction movups is not supported",
		variables + "cpuid | END":                                      "the instruction cpuid is not supported",
		variables + "EXTERN Elsewhere:DWORD | mov eax,Elsewhere | END": "Elsewhere is declared, but no file defines it and it is not a supported library or Windows call",
	} {
		checkFirstError(t, want, src)
	}
	const program = variables + "main PROC | main ENDP | END main"
	checkFirstError(t, "main is defined in two files", program, program)
}

func TestLimits(t *testing.T) {
	testkit.Slow(t)
	const (
		lines = "with its macros, repeats and includes, the program is over the limit of 1048576 lines"
		size  = "the program's code and data are over the limit of 4 MiB"
		depth = "macros are nested deeper than the limit of 100"
	)
	for src, want := range map[string]string{
		"REPT 100000 | REPT 100000 | ENDM | ENDM": lines,
		"WHILE 1 | ENDM":                                 lines,
		"BYTE 4000000000 DUP(?)":                         size,
		"BYTE 60000 DUP(60000 DUP(1))":                   size,
		"P PROC | LOCAL a[400000000]:DWORD | P ENDP":     size,
		"REPT 99999 | BYTE 0 DUP(4000000 DUP(0)) | ENDM": "with its macros, repeats and includes, the program is over the limit of 64 MiB of text",
		"m MACRO | m | ENDM | m":                         depth,
		"a TEXTEQU <a> | a":                              depth,
		"f MACRO | EXITM <f()> | ENDM | BYTE f()":        depth,
		"m MACRO t | m <t t> | ENDM | m x":               "this text grows past the limit of 256 KiB",
		"BYTE " + strings.Repeat("(", 5000):              "this expression is nested deeper than the limit of 200",
		".IF " + strings.Repeat("!", 5000):               "this expression is nested deeper than the limit of 200",
		"BYTE " + strings.Repeat("1,", 200000):           "this statement is over the limit of 256 KiB",
		"a: BYTE 1 + (b-a) MOD 2 DUP(0) | b:":            "the program's addresses never settle",
	} {
		checkFirstError(t, want, variables+src+ending)
	}
}
