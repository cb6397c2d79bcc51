package run_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
)

type typed string

func (t typed) More(machine.Want) ([]byte, error) { return []byte(t), io.EOF }

// runProgram returns the result, if there is one, and every message.
func runProgram(t *testing.T, p run.Program, input string, check bool) (*result.Result, string) {
	t.Helper()
	a, err := run.Assemble(p)
	if err != nil {
		return nil, err.Error()
	}
	if err := a.Once(t.Context(), run.Input{Keyboard: typed(input)}, run.Instruments{Check: check}); err != nil {
		t.Fatal(err)
	}
	messages := a.Result.Log.String()
	if a.Result.Error != nil && a.Program != nil {
		messages += a.Result.Error.Message
	}
	return a.Result, messages
}

// text makes a program of a source with "|" between its lines.
func text(name, lines string) run.Program {
	return run.Program{Sources: []*source.File{source.New(name, strings.ReplaceAll(lines, "|", "\n"))}}
}

// TestCoursesFiles runs what the courses' own tools take, and slips that need the right hint.
func TestCoursesFiles(t *testing.T) {
	const folder = "testdata/courses"
	var cases []struct {
		Name, Stdin string
		Args        []string
		Status      string `json:"want_status"`
		Stdout      string `json:"want_stdout"`
		Message     string `json:"want_message"`
	}
	data, err := os.ReadFile(filepath.Join(folder, "cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			var p run.Program
			for i, arg := range c.Args {
				if arg == "--dialect" {
					p.Options.Dialect = c.Args[i+1]
				} else if strings.Contains(arg, ".") {
					src, err := run.OpenSource(os.DirFS(folder), arg, arg)
					if err != nil {
						t.Fatal(err)
					}
					p.Sources = append(p.Sources, src)
				}
			}
			r, messages := runProgram(t, p, c.Stdin, slices.Contains(c.Args, "--check"))
			if !regexp.MustCompile(c.Message).MatchString(messages) {
				t.Errorf("no match for %s in:\n%s", c.Message, messages)
			}
			if c.Status != "" && (r == nil || string(r.Status) != c.Status || c.Stdout != "" && r.Output != c.Stdout) {
				t.Errorf("want %s and %q, got:\n%s", c.Status, c.Stdout, messages)
				if r != nil {
					t.Log(r.Status, r.Output)
				}
			}
		})
	}
}

func TestDialectIsChosenOnlyIfNobodyNamesOne(t *testing.T) {
	p := text("a.s", "N = 3|main: li $a0, N|li $v0, 1|syscall|jr $ra")
	if r, messages := runProgram(t, p, "", false); r.Dialect != "spim" || !strings.Contains(messages, "a.s:1: warning: this runs as in SPIM") {
		t.Errorf("ran as %s, with:\n%s", r.Dialect, messages)
	}
	named, held := p, p
	named.ISA = "mips"
	held.Options = guest.Options{Dialect: "mars"}
	for _, p := range []run.Program{named, held} {
		if r, _ := runProgram(t, p, "", false); r.Status != machine.AsmError {
			t.Errorf("%+v: the status is %s", p, r.Status)
		}
	}
}

func TestGuesses(t *testing.T) {
	const show = "li $v0, 1|syscall|"
	for _, c := range []struct{ name, lines, dialect, status, output string }{
		{"a.s", "main: li $a0, 4|" + show + "jr $ra", "spim", "ok", "4"},
		{"a.asm", "main: li $a0, 4|" + show + "jr $ra", "mars", "fault", "4"},
		{"a.s", "main: jal f|j out|f: jr $ra|out: nop", "mars", "ok", ""},
		{"a.s", "main: jal f|jr $ra|f: li $v0, 10|syscall", "mars", "ok", ""},
		{"a.asm", ".eqv N 4|.globl main|f: li $a0, N|jr $ra|main: jal f|" + show, "mars", "ok", "4"},
		{"a.asm", ".data 0|.word 7|.text|lw $a0, 0($0)|" + show, "mars", "ok", "7"},
		{"a.asm", ".text 0|move $a0, $sp|" + show, "mars", "ok", "16380"},
		{"a.asm", ".ORIG x3000|LDI R0, P|HALT|P .FILL x-1|.END", "lc3tools", "ok", "\n\n--- Halting the LC-3 ---\n\n"},
		{"a.asm", ".ORIG x3000|N .FILL 10|LD R0, M|HALT|M .FILL xC000|.END", "lc3tools", "ok", "\n\n--- Halting the LC-3 ---\n\n"},
		{"a.asm", ".ORIG x3000|LEA R0, #0|BRp #1|OUT|HALT|.END", "textbook", "ok", "\n\n--- halting the LC-3 ---\n\n"},
		{"a.asm", ".ORIG x3000|AND R0, R0, #16|HALT|.END", "textbook", "ok", "\n\n--- halting the LC-3 ---\n\n"},
		{"a.asm", ".ORIG x3000|ADD R0, R0, #16|HALT|.END", "", "asm-error", ""},
		{"a.asm", ".orig x3000|ldr r0, r0, 1|halt|.end|.orig x4000|.fill 1|.end", "lc3tools", "ok", "\n\n--- Halting the LC-3 ---\n\n"},
		{"a.asm", ".ORIG x3000|LDR R0, R0, #1|HALT|.END|.ORIG x4000|.FILL 1|.END", "lc3tools", "fault", ""},
		{"a.asm", "; CS 2110|.orig x40|.fill T|.end|.orig x3000|trap x40|halt|T ret|.end", "textbook", "ok", "\n\n--- halting the LC-3 ---\n\n"},
		{"a.asm", ".ORIG x3000|.ZERO R0|HALT|.END", "colorado", "ok", "\n\n--- halting the LC-3 ---\n\n"},
		{"a.asm", ".ORIG x3000|TRAP x30|HALT|T RTI|.END|.ORIG x30|.FILL T|.END", "lc3tools", "ok", "\n\n--- Halting the LC-3 ---\n\n"},
		{"a.asm", ".ORIG x3000|TRAP x30|BR #0|HALT|.END", "", "asm-error", ""},
		{"a.asm", "; CS 2110|.orig x3000|br 0|halt|.end", "complx", "ok", ""},
		{"a.asm", ".ORIG x3000|LD R1, V|STR R0, R1, #0|BR #0|HALT|V .FILL xC000|.END", "", "asm-error", ""},
		{"a.asm", " org $1000|go lea s,a1| simhalt|s dc.b \"hi\"| end go", "", "asm-error", ""},
	} {
		r, messages := runProgram(t, text(c.name, c.lines), "", false)
		if r == nil || r.Dialect != c.dialect || string(r.Status) != c.status || r.Output != c.output {
			t.Errorf("%s: got %+v\n%s", c.lines, r, messages)
		}
	}
}

// These halt in lc3tools, but they are also the commonest slips of PennSim's own students, who must not be told that all is well.
func TestAFileThatPennSimAssemblesMeetsItsMistakeThere(t *testing.T) {
	for _, c := range []struct{ lines, status, message string }{
		{".ORIG x3000|JSR F|HALT|F OUT|RET|.END", "limit", "--dialect lc3tools"},
		{`.ORIG x3000|LEA R0, S|S .STRINGZ "Hi"|PUTS|HALT|.END`, "fault", "--dialect textbook"},
	} {
		p := text("a.asm", c.lines)
		p.MaxCycles = new(uint64(10_000))
		r, _ := runProgram(t, p, "", false)
		if r.Dialect != "pennsim" || string(r.Status) != c.status || !strings.Contains(r.Error.Message, c.message) {
			t.Errorf("%s: %s in %s, with %+v", c.lines, r.Status, r.Dialect, r.Error)
		}
	}
}

func TestWhatAnLC3AssemblerLeftBesideAFileNamesItsTool(t *testing.T) {
	const (
		// The first bytes of what each tool writes.
		lc3tools = "a.obj=\x1c\x30\x15\xc0\x01\x01\x01"
		lc3edit  = "a.sym=//Symbol Name\t\tPage Address\r\n"
		pennsim  = "a.sym=// Symbol table\n//\tSymbol Name       Page Address\n//\t$               3000\n"

		keepsR7    = ".ORIG x3000|JSR F|HALT|F OUT|RET|.END"
		keepsCodes = ".ORIG x3000|AND R0, R0, #0|OUT|BRz E|JMP R0|E HALT|.END"
		dataInWay  = `.ORIG x3000|LEA R0, S|S .STRINGZ "Hi"|PUTS|HALT|.END`
		twoBlocks  = ".ORIG x3000|LD R0, N|HALT|N .FILL x-1|.END|.ORIG x4000|.FILL 1|.END"
		misspelt   = ".ORIG x3000|LD R0, M|HALT|N .FILL x-1|.END|.ORIG x4000|.FILL 1|.END"
	)
	for _, c := range []struct{ beside, lines, dialect, status, message string }{
		{lc3tools, keepsR7, "lc3tools", "ok", "overwrites the return address in R7, and a.obj is from lc3tools"},
		{lc3tools, keepsCodes, "lc3tools", "ok", "changes the codes"},
		{lc3tools, dataInWay, "lc3tools", "ok", "stops at the data"},
		{lc3edit, dataInWay, "textbook", "ok", "a.sym is from the textbook's simulator"},
		{lc3edit, ".ORIG x3000|PUTC|HALT|.END", "textbook", "ok", "PUTC is only a label"},
		{lc3edit, twoBlocks, "textbook", "ok", ""},
		{"b=", "; for lc3tools|" + keepsR7, "lc3tools", "ok", "the file mentions lc3tools"},
		{"b=", "; CS 2110: a pixel|.orig x3000|br 0|halt|.fill xFFFF|.end", "complx", "ok", ""},

		// These are right in PennSim, or as wrong in their own tool.
		{lc3tools, ".ORIG x3000|JSR F|HALT|F ST R7, S|OUT|LD R7, S|RET|S .FILL 0|.END", "pennsim", "ok", ""},
		{lc3edit, keepsR7, "pennsim", "limit", ""},
		{pennsim, dataInWay, "pennsim", "fault", ""},
		{"b=", "; from lc3tools to PennSim|" + keepsR7, "pennsim", "limit", ""},

		{lc3tools, misspelt, "", "asm-error", "the errors are those of lc3tools"},
		{"b=", misspelt, "", "asm-error", "lc3tools finds fewer errors, the first on line 2"},
	} {
		name, data, _ := strings.Cut(c.beside, "=")
		folder := fstest.MapFS{"a.asm": {Data: []byte(strings.ReplaceAll(c.lines, "|", "\n"))}, name: {Data: []byte(data)}}
		src, err := run.OpenSource(folder, "a.asm", "a.asm")
		if err != nil {
			t.Fatal(err)
		}
		r, messages := runProgram(t, run.Program{Sources: []*source.File{src}, MaxCycles: new(uint64(10_000))}, "", false)
		if r.Dialect != c.dialect || string(r.Status) != c.status || !strings.Contains(messages, c.message) {
			t.Errorf("%s beside %s: %s in %s, with:\n%s", name, c.lines, r.Status, r.Dialect, messages)
		}
	}
}

func TestForeignLanguagesGetOneSentence(t *testing.T) {
	for lines, want := range map[string]string{
		"main: stp x29, x30, [sp, -16]!|mov w0, #1|ret":                      "ARM",
		".ORIG x3000|LEA R1, N|L LDW R1, R1, #0|HALT|N .FILL 1|.END":         "LC-3b",
		".CODE|.ADDR x0000|CONST R0, x00|HICONST R0, x40|ADD R0, R0, #1":     "LC-4",
		"start: ldi r16, 5|loop: dec r16|brne loop|rjmp start":               "AVR",
		" LDX #$08|next: DEX| STX $0200| BNE next| JSR out| RTS":             "6502",
		".code|main PROC|mov rax, 5|mov eax, 1|ret|main ENDP|END":            "x86-64",
		"section .text|global _start|_start: mov eax, 1|mov ebx, 0|push ebx": "NASM",
		"main: li $t0, 1|li $v0, 10|ecall|li $a0, 1":                         "not an instruction",
	} {
		r, messages := runProgram(t, text("a.asm", lines), "", false)
		if !strings.Contains(messages, want) || r != nil && len(r.Log.Errors) != 1 {
			t.Errorf("%s: want %s, got:\n%s", lines, want, messages)
		}
	}
}

func TestBitmapIsReadFromComments(t *testing.T) {
	r, messages := runProgram(t, text("a.asm", "# Unit width in pixels: 8|# Unit height in pixels: 4|"+
		"# Display width in pixels:  256|# Display height in pixels: 128|# Base address for display: 0x10008000 ($gp)|"+
		"li $t0, 0xff0000|sw $t0, 4($gp)"), "", false)
	shown := r.Screen.Shown()
	red := func(x, y int) bool { r, _, _, _ := shown.At(x, y).RGBA(); return r > 0 }
	if size := shown.Bounds().Size(); size.X != 256 || size.Y != 128 || !red(15, 3) || red(15, 4) || red(7, 0) {
		t.Errorf("the picture is %v\n%s", size, messages)
	}
}
