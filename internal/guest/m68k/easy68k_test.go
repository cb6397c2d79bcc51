package m68k_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/asm"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/m68k"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

// easyProgram takes statements parted by "; ". "task N" calls one, "show" prints D1, and "status" D0.W.
func easyProgram(t *testing.T, statements string) *asm.Program {
	t.Helper()
	const prelude = `task macro
 move.b #\1,d0
 trap #15
 endm
show macro
 task 3
 move.l d1,-(sp)
 move.b #' ',d1
 task 6
 move.l (sp)+,d1
 endm
status macro
 exg d0,d1
 move.l d0,d7
 ext.l d1
 show
 move.l d7,d1
 endm
at macro
 move #\1,d1
 move #\2,d2
 endm
corners macro
 at \1,\2
 move #\3,d3
 move #\4,d4
 endm
 org $2000
text dc.b 'hello',0
buffer ds.b 100
 org $1000
start: `
	src := source.New("t.X68", prelude+strings.ReplaceAll(statements, "; ", "\n ")+"\n end start")
	return guesttest.Assemble(t, m68k.Guest{}, guest.Options{}, src)
}

func runEasy(t *testing.T, statements, input string) guesttest.Outcome {
	t.Helper()
	return guesttest.AgreeOn(t, m68k.Guest{}, easyProgram(t, statements), guest.Options{}, input, 1_000_000)
}

func TestEasyMachineAndTasks(t *testing.T) {
	testkit.Slow(t)
	for _, c := range []struct{ statements, input, output string }{
		{"move.l sp,d1; show; move usp,a0; move.l a0,d1; show; move.l $9000,d1; show", "", "16777216 16711680 -1 "},
		{"dc.l 0,0; moveq #4,d1; show", "", "4 "},
		{"move sr,d1; show", "", "8192 "},
		{"lea text,a1; move #2,d1; task 0; task 1; task 13; task 14", "", "he\nhehello\nhello"},
		{"lea text,a1; moveq #-5,d1; task 17; move #4,d2; task 20; move #-4,d2; task 20; move #16,d2; task 15", "", "hello-5  -5-5  FFFFFFFB"},
		{"lea buffer,a1; task 2; show; task 14", "a line\r\n", "6 a line"},
		{"task 4; show; lea text,a1; task 18; show", " -12x\nnone\n", "-12 hello0 "},
		{"task 7; show; task 5; show; task 5; show; task 7; show", "A\n", "1 65 13 0 "},
		{"task 12; task 16; task 24; moveq #5,d1; task 32; task 9; show", "", ""},
		{"move #$0302,d1; task 11; task 6; move #$ff,d1; task 11; show", "", "\x021026 "},
		{"task 8; move.l d1,d2; moveq #50,d1; task 23; task 8; sub.l d2,d1; show", "", "50 "},
		{"task 30; nop; task 31; show", "", "12 "}, // the nop's 4, and 8 to load the task's number
		{"lea text,a1; task 51; status; task 52; status; moveq #5,d2; task 54; moveq #3,d2; task 55; lea buffer,a1; clr.l (a1);" +
			" moveq #9,d2; task 53; task 14; task 53; status; task 56; status; task 56; status", "", "2 0 lo1 0 2 "},
		{"lea text,a1; task 52; task 50; task 56; status; task 59; status; task 57; task 59; status", "", "2 0 2 "},
		{"task 33; show; move.l #800<<16+600,d1; task 33; clr.l d1; task 33; swap d1; ext.l d1; show", "", "41943520 800 "},
		{"at 7,9; task 86; at 0,0; task 96; show; move d2,d1; show", "", "7 9 "},
		{"move.l #$123456,d1; task 80; at 1,1; task 82; task 83; move.l d0,d1; show", "", fmt.Sprint(0x123456, " ")},
		{"move.l #h,$84; andi #$dfff,sr; trap #1; show; simhalt; h: moveq #7,d1; rte", "", "7 "},
		{"move.l #h,$14; divu d2,d3; show; simhalt; h: moveq #8,d1; rte", "", "8 "},
		{"move.l #h,$10; illegal; show; simhalt; h: addq.l #2,2(sp); moveq #9,d1; rte", "", "9 "},

		// EASy68K pushes the address of the second word. That of the ORI, $2000, is a harmless MOVE.
		{"move.l #h,$20; andi #$dfff,sr; ori #$2000,sr; show; simhalt; h: addq #1,d1; rte", "", "1 "},
		{"move.l #h,$28; move.l #h,$2c; dc.w $a000,$f000; show; simhalt; h: addq #1,d1; rte", "", "2 "},
	} {
		if got := runEasy(t, c.statements, c.input); got.Status != machine.OK || got.Output != c.output {
			t.Errorf("%s\nprints %q, want %q: %s", c.statements, got.Output, c.output, got.Message)
		}
	}
}

func TestEasyReadOnlyFile(t *testing.T) {
	program := easyProgram(t, "lea text,a1; task 59; status; task 51; status; moveq #1,d2; task 54; status; task 57; status; task 52; status")
	for _, c := range []struct {
		folder   fs.FileMode
		hasModes bool
		want     string
	}{
		{0o755, true, "3 3 2 2 2 "},
		{0o555, true, "0 0 0 0 0 "},
		{0o755, false, "0 0 0 0 0 "},
	} {
		system := guesttest.Boot(t, m68k.Guest{}, program, guest.Options{}, guesttest.Engines()[0])
		system.Files.Folder = fstest.MapFS{".": {Mode: fs.ModeDir | c.folder}, "Hello": {Mode: 0o444}}
		system.Files.HasModes = c.hasModes
		if got := guesttest.Run(t, system.Machine, "", 0).Output; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
		guesttest.Close(t, system)
	}
}

func TestEasyCycles(t *testing.T) {
	for statements, want := range map[string]machine.Work{
		"moveq #3,d0; trap #15; simhalt": {Instructions: 2, Cycles: 4},
		"nop":                            {Instructions: 1, Cycles: 4},
		"move.l #h,$14; divu #0,d3; nop; h: simhalt":   {Instructions: 2, Cycles: 24 + 38 + 4},
		"move.l #h,$80; trap #0; simhalt; h: rte; nop": {Instructions: 3, Cycles: 24 + 34 + 20},
	} {
		if got := runEasy(t, statements, "").Own; got != want {
			t.Errorf("%s: got %+v, want %+v", statements, got, want)
		}
	}
}

func TestEasyFaults(t *testing.T) {
	for statements, want := range map[string]string{
		"task 100": "task 100 (the network)", "task 200": "no task 200",
		"trap #3": "no handler at $8C", "divu d0,d0": "divide by zero", "move $2001,d0": "address error",
	} {
		if got := runEasy(t, statements, ""); got.Status != machine.Fault || !strings.Contains(got.Message, want) {
			t.Errorf("%s: got %s: %s", statements, got.Status, got.Message)
		}
	}
}

func TestEasyDrawing(t *testing.T) {
	// The top left corner, row by row. The pen is white (#), and the fill red (r).
	for statements, want := range map[string]string{
		"corners 0,0,3,0; task 84; at 3,3; task 85":                              "####. ...#. ...#. ...#.",
		"corners 4,3,0,0; task 87":                                               "##### #rrr# #rrr# #####",
		"corners 0,0,3,2; task 90; at 4,0; task 89":                              "####r #..#r ####r rrrrr",
		"corners 0,0,3,3; task 88":                                               ".##.. #rr#. #rr#. .##..",
		"corners 0,0,3,3; task 91":                                               ".##.. #..#. #..#. .##..",
		"moveq #3,d1; task 93; corners 0,1,2,1; task 84":                         "###.. ###.. ###.. .....",
		"moveq #14,d1; task 92; corners 0,0,4,0; task 84; at 1,0; task 82":       "#.### ..... ..... .....",
		"moveq #17,d1; task 92; at 0,0; task 82; task 94; at 1,0; task 82":       "#.... ..... ..... .....",
		"at 0,0; task 82; move #$ff00,d1; task 11; at 1,0; task 82":              ".#... ..... ..... .....",
		"move.l #$ff,d1; task 21; at 1,1; lea text,a1; task 95; at 0,0; task 82": "#.... .rrrr .rrrr .rrrr",
	} {
		system := guesttest.Boot(t, m68k.Guest{}, easyProgram(t, "move.l #$ff,d1; task 81; "+statements), guest.Options{}, guesttest.Engines()[0])
		guesttest.Run(t, system.Machine, "", 0)
		pixels, rows := system.Pixels(), make([]string, 4)
		for y := range rows {
			for _, pixel := range pixels[640*y:][:5] {
				rows[y] += map[uint32]string{0: ".", 0xffffff: "#", 0xff0000: "r"}[pixel]
			}
		}
		if got := strings.Join(rows, " "); got != want {
			t.Errorf("%s\ndraws %s, want %s", statements, got, want)
		}
		guesttest.Close(t, system)
	}
}

func TestBothDialectsGiveTheSameBytesAndCycles(t *testing.T) {
	const body = "main: move.l #100,Rd1\n moveq #0,Rd0\nnext: mulu Rd1,Rd0\n add.l #1,Rd0\n move.w Rd0,-4(Rsp)\n sub.w #1,Rd1\n bne.s next\n stop #8192\n"
	var code [][]byte
	var work []machine.Work
	for _, text := range []string{strings.ReplaceAll(body, "R", "%"), " org $1000\n" + strings.ReplaceAll(body, "R", "") + " end main"} {
		program := guesttest.Assemble(t, m68k.Guest{}, guest.Options{}, source.New("t.s", text))
		system := guesttest.Boot(t, m68k.Guest{}, program, guest.Options{}, guesttest.Engines()[0])
		const size = 20
		code, work = append(code, bytes.Clone(system.Peek(program.Entry, size))), append(work, guesttest.Run(t, system.Machine, "", 0).Own)
		guesttest.Close(t, system)
	}
	if !bytes.Equal(code[0], code[1]) || work[0] != work[1] || work[0].Instructions != 503 {
		t.Errorf("GNU as gives %x and %+v, and EASy68K %x and %+v", code[0], work[0], code[1], work[1])
	}
}
