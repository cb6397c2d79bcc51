package lc3

import (
	"encoding/hex"
	"strings"
	"testing"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

// runWhole runs a program, with "|" between its lines, and requires the same of every engine.
func runWhole(t *testing.T, options guest.Options, lines, input string) (first guesttest.Outcome, own uint64) {
	t.Helper()
	program := guesttest.Assemble(t, Guest{}, options, source.New("t.asm", strings.ReplaceAll(lines, "|", "\n")))
	for i, engine := range append([]string{guesttest.SlowPath}, guesttest.Engines()...) {
		system := guesttest.Boot(t, Guest{}, program, options, engine)
		got := guesttest.Run(t, system.Machine, input, 1_000_000)
		cycles := system.Totals().Own.Cycles
		guesttest.Close(t, system)
		if i == 0 {
			first, own = got, cycles
		} else if got.Output != first.Output || got.Status != first.Status || cycles != own {
			t.Errorf("%s: %q in %d cycles, but the slow path gives %q in %d", engine, got.Output, cycles, first.Output, own)
		}
	}
	return first, own
}

const echoByInterrupt = ".ORIG x3000|LEA R0, ISR|STI R0, VEC|LD R0, IE|STI R0, KBSR|AND R2, R2, #0|" +
	"WAIT LD R0, MAIL|BRz WAIT|OUT|ST R2, MAIL|ADD R0, R0, #-10|BRnp WAIT|STI R2, MCR|" +
	"ISR ST R1, KEPT|LDI R1, KBDR|ST R1, MAIL|LD R1, KEPT|RTI|" +
	"VEC .FILL x0180|IE .FILL x4000|KBSR .FILL xFE00|KBDR .FILL xFE02|MCR .FILL xFFFE|MAIL .FILL 0|KEPT .FILL 0|.END"

func TestEachToolsMachine(t *testing.T) {
	const (
		halting = "\n\n--- halting the LC-3 ---\n\n"
		handler = ".ORIG x3000|%|HALT|.END|.ORIG x0100|.FILL H|.FILL H|.FILL H|.END|" +
			".ORIG x1000|H LDR R0, R6, #0|LD R1, A|ADD R0, R0, R1|OUT|AND R0, R0, #0|STI R0, MCR|A .FILL xD041|MCR .FILL xFFFE|.END"
	)
	raising := func(line string) string { return strings.Replace(handler, "%", line, 1) }
	open := map[string]string{privilegeSetting: "true"}
	for _, c := range []struct {
		dialect       string
		settings      map[string]string
		lines, output string
		fault         string
	}{
		{"lc3tools", open, echoByInterrupt, "abc\n", ""},
		{"textbook", nil, echoByInterrupt, "abc\n", ""},
		{"textbook", nil, strings.Replace(echoByInterrupt, "LDI R1, KBDR", "LDI R1, KBDR|LDI R1, KBDR", 1), "abc\n", ""},
		{"lc3tools", nil, echoByInterrupt, "", "--ignore-privilege"},
		{"pennsim", nil, echoByInterrupt, "", "PennSim does not have"},

		// Each handler prints A if the address that was pushed is the failed instruction's.
		{"lc3tools", nil, raising("RTI"), "A", ""},
		{"lc3tools", nil, raising(".FILL xD000"), "A", ""},
		{"lc3tools", nil, raising("LDR R0, R0, #0"), "A", ""},

		{"textbook", nil, `Name: Ada L|.ORIG x3000|LEA R0, S|PUTS|HALT|S .STRINGZ "a;|\eb"|.END|notes, not code`, "a;\n\x1bb" + halting, ""},
		{"textbook", nil, ".ORIG x3000|LD R0, #4|ADD R0, R0, x1F|ADD R0, R0, xFFFF|PUTC|HALT|.BLKW 2 'c'", "a" + halting, ""},
		{"textbook", nil, ".ORIG x3000|AND R0, R0, #0|LEA R1, #0|BRz #2|LDI R0, P|OUT|HALT|P .FILL C|.ORIG x4000|C .FILL ';'|.END", ";" + halting, ""},
		{"textbook", nil, ".ORIG x3000|LD R0, B1|OUT|LDI R0, P|OUT|HALT|B1.FILL x41|P .FILL XA|XA .FILL b1000010|.END x3000", "AB" + halting, ""},
		{"textbook", nil, ".ORIG x3000|LD R0, C|LD R1, c|ADD R0, R0, R1|ADD R0, R0, -#1|OUT|BR END|End HALT|C .FILL x72|c .FILL -x30", "A" + halting, ""},
		{"complx", nil, ".orig x3000|ld r0, c|out|ld r0, C|out|halt|C .fill 65|c .fill 66|.end", "BA", ""},

		// As in Colorado State's lc3sim, PUSH keeps the codes and POP sets them.
		{"colorado", nil, ".ORIG x3000|LD R6, S|LD R1, A|.ZERO R2|PUSH R1|BRnp E|POP R3|BRnz E|.COPY R0, R3|OUT|NEWLN|E HALT|S .FILL x4000|A .FILL 65", "A\n" + halting, ""},
		{"colorado", nil, ".ORIG x3000|LEA R0, B|GETS|PUTS|HALT|B .BLKW 9 '-'", "\nInput a string> abc\nabc" + halting, ""},

		// The vectors read as branches, and would lead to HALT.
		{"pennsim", nil, ".ORIG x3000|JMP R5|HALT|.END", "", "x0000, among the system's vectors"},
		{"textbook", nil, ".ORIG x3000|RET|HALT|.END", "", "x0000, among the system's vectors"},
		{"lc3tools", open, ".ORIG x3000|RET|HALT|.END", "", "x0000, among the system's vectors"},

		{"lc3tools", nil, ".ORIG x0180|.FILL H|.END|.ORIG x2000|H RTI|.END|.ORIG x3000|HALT|.END", haltBanner, ""},
		{"complx", nil, `.orig x3000|in|ld r0, c|add r0, r0, 010|add r0, r0, -x1|out|halt|c .fill '\x41'|.end`, "Input character: aH", ""},
	} {
		got, _ := runWhole(t, guest.Options{Dialect: c.dialect, Settings: c.settings}, c.lines, "abc\n")
		if got.Output != c.output || (got.Status == machine.OK) != (c.fault == "") || !strings.Contains(got.Message, c.fault) {
			t.Errorf("%s, %s:\ngot %q, %s", c.dialect, c.lines, got.Output, got.Message)
		}
	}
}

// The words are those of Colorado State's lc3as.
func TestColoradosWords(t *testing.T) {
	const text = ".ORIG x3000\nA PUSH R1\nPOP R2\n.ZERO R3\n.COPY R4,R5\n.SETCC R2\nGETS\nNEWLN\nHALT\n.END\n"
	program := guesttest.Assemble(t, Guest{}, guest.Options{Dialect: "colorado"}, source.New("t.asm", text))
	if got := hex.EncodeToString(Guest{}.WriteObject(program)[".obj"]); got != "3000d3bfd58156e0196014a0f026f027f025" {
		t.Errorf("got %s", got)
	}
	for dialect, want := range map[string]string{"colorado": "PUSH R1", "pennsim": "MUL R1, R6, #-1"} {
		if got := (Guest{}).In(dialect).Disassemble([]byte{0xd3, 0xbf}, 0x3000); got != want {
			t.Errorf("%s shows %s, want %s", dialect, got, want)
		}
	}
}

func TestThirdEditionsStates(t *testing.T) {
	const halt = 5 + 11 // the fetch, and a TRAP from user mode
	for line, want := range map[string]uint64{"ADD R0, R0, R0": 6, "LD R0, P": 9, "LDI R0, P": 12, "ST R0, P": 8, "STI R0, P": 11} {
		options := guest.Options{Dialect: "lc3tools", Model: thirdEditionModel}
		if _, got := runWhole(t, options, ".ORIG x3000|"+line+"|HALT|P .FILL x4000|.END", ""); got != want+halt {
			t.Errorf("%s takes %d cycles, not %d", line, got-halt, want)
		}
	}
}
