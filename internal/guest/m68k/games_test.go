package m68k

import (
	"strings"
	"testing"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

// runAlike runs a program, with "|" before each instruction, and requires the same of every engine.
func runAlike(t *testing.T, dialect, lines, input string) (first guesttest.Outcome, cycles uint64) {
	t.Helper()
	options := guest.Options{Dialect: dialect}
	text := strings.NewReplacer("|", "\n ", "~", "\n").Replace(lines)
	program := guesttest.Assemble(t, Guest{}, options, source.New("t.asm", text))
	for i, engine := range append([]string{guesttest.SlowPath}, guesttest.Engines()...) {
		system := guesttest.Boot(t, Guest{}, program, options, engine)
		got := guesttest.Run(t, system.Machine, input, 20_000_000)
		if i == 0 {
			first, cycles = got, system.Cycles()
		} else if got.Output != first.Output || got.Status != first.Status || system.Cycles() != cycles {
			t.Errorf("%s: %q in %d cycles, but the slow path gives %q in %d", engine, got.Output, system.Cycles(), first.Output, cycles)
		}
		guesttest.Close(t, system)
	}
	return first, cycles
}

const (
	showHex = "|moveq #16,d2|moveq #15,d0|trap #15|moveq #32,d1|moveq #6,d0|trap #15"
	timer   = "|move.l #tick,$68|moveq #6,d1|move.b #$82,d2|moveq #5,d3|moveq #32,d0|trap #15"
)

func TestTasksOfGames(t *testing.T) {
	const (
		keys  = "|move.l #$41002526,d1|moveq #19,d0|trap #15" + showHex
		mouse = "|moveq #61,d0|trap #15|move.l d0,d7" + showHex + "|move.l d7,d1" + showHex
	)
	for _, c := range []struct{ lines, input, output string }{
		{keys + keys + keys, "a\x1b[A", "FF000000 0 FF "},
		{"|moveq #0,d1|moveq #19,d0|trap #15" + showHex, "q", "51 "},
		{"|moveq #0,d1" + mouse + "|moveq #0,d1" + mouse + "|moveq #2,d1" + mouse, "\x1b[<2;16;32M\x1b[<2;17;33m", "200010 2 210011 0 200010 2 "},
		{"|moveq #3,d1|moveq #32,d0|trap #15|move.l d1,a0|move.b (a0),d1" + showHex, "", "E00000 "},
		{"|move.l #key,$64|move.w #$0101,d1|moveq #62,d0|trap #15|stop #$2000|simhalt~key moveq #5,d0|trap #15|moveq #6,d0|trap #15|rte", "z", "z"},
		{"|moveq #'x',d1|moveq #6,d0|trap #15|moveq #0,d1|move.l #$10003,d2|moveq #3,d3|moveq #25,d0|trap #15|moveq #1,d1|moveq #22,d0|trap #15" + showHex, "", "x78 "},
		// A masked tick waits, and those that are missed meanwhile are lost.
		{"|moveq #0,d7|move #$2200,sr" + timer + "|moveq #10,d1|moveq #23,d0|trap #15|move.l d7,d1" + showHex +
			"|move #$2100,sr|move.l d7,d1" + showHex + "|simhalt~tick addq.l #1,d7|rte", "", "0 1 "},
	} {
		got, _ := runAlike(t, "easy68k", "|org $1000~start"+c.lines+"|simhalt|end start", c.input)
		if got.Status != machine.OK || got.Output != c.output {
			t.Errorf("%s:\ngot %q, %s; want %q", c.lines, got.Output, got.Message, c.output)
		}
	}
}

func TestTimersFollowCycles(t *testing.T) {
	const fiveMilliseconds, overhead = 40_000, 250
	for _, wait := range []string{"|stop #$2000", "|nop"} {
		_, cycles := runAlike(t, "easy68k", "|org $1000~start moveq #0,d7"+timer+"~wait"+wait+"|cmp.w #3,d7|blt wait|simhalt~tick addq.l #1,d7|rte|end start", "")
		if cycles < 3*fiveMilliseconds || cycles > 3*fiveMilliseconds+overhead {
			t.Errorf("with%s, three ticks take %d cycles", wait, cycles)
		}
	}
}

func TestSimulatorIsRestoredInMidRun(t *testing.T) {
	const draw = "|moveq #82,d0|trap #15|addq.w #1,d1"
	program := guesttest.Assemble(t, Guest{}, guest.Options{}, source.New("t.x68", strings.ReplaceAll("|org $1000"+draw+"|simhalt"+draw+"|simhalt", "|", "\n ")))
	system := guesttest.Boot(t, Guest{}, program, guest.Options{}, guesttest.SlowPath)
	defer guesttest.Close(t, system)
	guesttest.Run(t, system.Machine, "", 1000)
	restore := system.Processor.(machine.Stateful).Snapshot()
	system.Start(ir.Key{PC: program.Entry + 10})
	guesttest.Run(t, system.Machine, "", 1000)
	later := system.Pixels()
	restore()
	if then := system.Pixels(); later[1] == 0 || then[0] == 0 || then[1] != 0 {
		t.Errorf("the pixels were %x, and are restored to %x", later[:2], then[:2])
	}
}

func TestMotorolaSyntax(t *testing.T) {
	const show = "|moveq #3,d0|trap #15"
	for lines, want := range map[string]string{
		`|section code,code|lea s,a1|moveq #14,d0|trap #15|rts~s dc.b "it's",0|even`:               "it's",
		"N=LATER*2~LATER equ 3|moveq #0,d1|rept N|rept 2|addq #1,d1|endr|endr" + show + "|illegal": "12",
		"|rsreset~x rs.b 1~y rs.l 2~z rs.w 1|moveq #z,d1" + show + "|rts":                          "10",
		"|ifd A|moveq #1,d1|else|if 2>1|moveq #2,d1|endif|endc" + show + "|rts":                    "2",
		"|moveq #3,d2|move.l v,d1~1$ addq #1,d1|dbf d2,1$" + show + "|rts|cnop 0,4~v ds.l 1":       "4",
		"|org 0|dc.l $8000,go|org $500|nop~go move.l sp,d1|bra \\on|nop~\\on" + show + "|illegal":  "32768",
	} {
		if got, _ := runAlike(t, "motorola", lines, ""); got.Status != machine.OK || got.Output != want {
			t.Errorf("%s:\ngot %q, %s; want %q", lines, got.Output, got.Message, want)
		}
	}
}

// The bytes are those of a port of EASy68K's assembler.
func TestHabitsThatEASy68KTakes(t *testing.T) {
	const program = "say macro|dc.b '\\1'|endm|org $1000~start move.l #(8 - 1)/2,d1|movem.l (sp),d5/a6, ; unused|moveq #17,d0|lea s,a1|trap #15|simhalt" +
		"~s say <a b>|dc.b $41.$42,$43|dc.b 0|end start"
	if got, _ := runAlike(t, "easy68k", program, ""); got.Output != "A BA3" {
		t.Errorf("got %q, %s", got.Output, got.Message)
	}
}
