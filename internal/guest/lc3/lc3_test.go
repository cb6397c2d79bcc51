package lc3

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

// source makes a file of lines that are written with | between them.
func newSource(lines string) *source.File {
	if !strings.HasPrefix(lines, ".ORIG") {
		lines = ".ORIG x3000|" + lines + "|.END"
	}
	return source.New("a.asm", strings.ReplaceAll(lines, "|", "\n"))
}

func runEverywhere(t *testing.T, lines, input string, options guest.Options) (guesttest.Outcome, *asm.Program) {
	t.Helper()
	program := guesttest.Assemble(t, Guest{}, options, newSource(lines))
	return guesttest.AgreeOn(t, Guest{}, program, options, input, 10_000_000), program
}

const farewell = "\n\n--- Halting the LC-3 ---\n\n"

func TestPrograms(t *testing.T) {
	for _, c := range []struct{ name, dialect, lines, input, output string }{
		{"decimal", "", "LEA R1, N|L LDR R0, R1, #0|TRAP x30|ADD R1, R1, #1|ADD R0, R0, #0|BRnp L|HALT|N .FILL x8000|.FILL 32767|.FILL -10|.FILL 1001|.FILL 0",
			"", "-3276832767-1010010"},
		{"a character of 16 bits", "", "LD R0, C|OUT|GETC|OUT|GETC|OUT|HALT|C .FILL x141", "é.", "Łé."},
		{"an unknown trap halts", "", "TRAP x77|LD R0, C|OUT|C .FILL x41", "", ""},
		{"PUTS goes through the vector of OUT", "", "LEA R0, MINE|STI R0, V|LEA R0, S|PUTS|HALT|MINE STI R0, D|STI R0, D|RET|V .FILL x21|D .FILL xFE06|S .STRINGZ \"ab\"",
			"", "aabb"},
		{"the device page is memory between the registers", "", "LD R1, C|STI R1, P|LDI R0, P|OUT|HALT|C .FILL x41|P .FILL xFF00", "", "A"},
		{"a program elsewhere starts at its first word", "", ".ORIG x4000|LD R0, C|OUT|HALT|C .FILL x41", "", "A"},
		{"each dot is a tick at interval 1", "", "ADD R1, R0, #1|STI R1, I|W LDI R1, T|BRzp W|GETC|OUT|HALT|I .FILL xFE0A|T .FILL xFE08", ".a", "a"},

		{"a trap keeps R7 and the codes", "lc3tools", "LD R0, C|AND R7, R7, #0|OUT|BRnp #2|ADD R0, R0, R7|OUT|HALT|C .FILL x41", "", "AA" + farewell},
		{"LEA keeps the codes", "lc3tools", "AND R0, R0, #0|LEA R0, S|BRp #1|PUTS|NOP|HALT|S .STRINGZ \"a;b\"", "", "a;b" + farewell},
		{"IN and PUTSP", "lc3tools", "IN|LEA R0, S|PUTSP|HALT|S .FILL x6261|.FILL x63", "k", "\nInput a character> k\nabc" + farewell},
		{"a carriage return is a new line", "lc3tools", "ADD R0, R0, #13|OUT|HALT", "", "\n" + farewell},
		{"an undefined trap", "lc3tools", "TRAP x30", "", "\n\n--- Undefined trap executed ---\n\n" + farewell},
		{"a trap of one's own, on the supervisor's stack", "lc3tools",
			".ORIG x3000|TRAP x40|ADD R0, R0, R6|OUT|HALT|.END|.ORIG x40|.FILL x1000|.END|.ORIG x1000|LDR R0, R6, #0|ADD R0, R0, #-1|LD R1, K|ADD R0, R0, R1|RTI|K .FILL xD041|.END",
			"", "A" + farewell},
		{"a program in system space is privileged, and addresses wrap", "lc3tools",
			".ORIG x800|LD R0, C|STI R0, D|STR R0, R1, #-2|C .FILL x41|D .FILL xFE06|.END", "", "A"},
	} {
		t.Run(c.name, func(t *testing.T) {
			outcome, _ := runEverywhere(t, c.lines, c.input, guest.Options{Dialect: c.dialect})
			if outcome.Status != machine.OK || outcome.Output != c.output {
				t.Errorf("%s (%s) with output %q, want %q", outcome.Status, outcome.Message, outcome.Output, c.output)
			}
		})
	}
}

func TestEndings(t *testing.T) {
	const waiting = "the program is waiting for input, but there is no more"
	for _, c := range []struct {
		dialect, lines string
		status         machine.Status
		line           int
		message        string
	}{
		{"", "W LDI R0, K|BRzp W|K .FILL xFE00", machine.NoInput, 2, waiting},
		{"", "W LDI R0, K|BRn D|BR W|D HALT|K .FILL xFE00", machine.NoInput, 2, waiting},
		{"", "ADD R0, R0, #1", machine.Fault, 2, "the program went on to x3001, where memory is empty: is a HALT missing, or was a return address lost?"},
		{"lc3tools", "ADD R0, R0, #1", machine.Fault, 2, "the program went on to x3001, where memory is empty: is a HALT missing, or was a return address lost?"},
		{"", "ADD R0, R0, #1|.FILL x1008", machine.Fault, 3, "the program ran into data: x1008 is not an instruction (is a HALT, RET or BR missing before it?)"},
		{"", "ST R0, L|L HALT", machine.Fault, 3, "this instruction was overwritten with x0000, which is not one: look for a store to a wrong address"},
		{"", "NOT R0, R0|JMP R0", machine.Fault, 3, "the program went to xFFFF, among the device registers"},
		{"", "NOT R0, R0|LDR R0, R0, #1", machine.Fault, 3, "the address comes to 65536, outside x0000 to xFFFF: PennSim does not wrap it (was the base register set?)"},
		{"", "ADD R0, R0, #8|STI R0, M|L LDR R0, R6, #0|M .FILL xFE12", machine.Fault, 4,
			"user mode may not touch xC000: bit 12 of the memory protection register (x0008) is clear"},
		{"", "STI R0, M|HALT|M .FILL xFE12", machine.Fault, 3, "user mode may not touch x3001: bit 3 of the memory protection register (x0000) is clear"},
		{"", "RTI", machine.Fault, 2, "RTI works only in privileged mode: a subroutine ends with RET"},
		{"lc3tools", "OUT|LDI R0, K|K .FILL xFE00", machine.Fault, 3, "access violation: user mode may touch only x3000 to xFDFF, and this is xFE00; " +
			"if your course turns on lc3tools's setting to ignore privilege, use --ignore-privilege"},
	} {
		outcome, program := runEverywhere(t, c.lines, "", guest.Options{Dialect: c.dialect})
		if span, _ := program.SpanAt(outcome.At); outcome.Status != c.status || span.Pos.Line != c.line || outcome.Message != c.message {
			t.Errorf("%s: %s at line %d: %s\nwant %s at line %d: %s", c.lines, outcome.Status, span.Pos.Line, outcome.Message, c.status, c.line, c.message)
		}
	}
}

func TestMemoryLatency(t *testing.T) {
	// With a latency of M, each of these takes base + accesses*M cycles. The HALT after it takes 5 + 2M.
	for _, c := range []struct {
		lines          string
		base, accesses uint64
	}{
		{"ADD R0, R0, R0", 4, 1}, {"AND R0, R0, #1", 4, 1}, {"NOT R0, R0", 4, 1}, {"LEA R0, L", 4, 1},
		{"BRn L", 4, 1}, {"BRp L", 5, 1}, {"JSR L", 5, 1},
		{"LD R0, P", 5, 2}, {"STR R0, R6, #0", 5, 2}, {"LDI R0, P", 6, 3}, {"STI R0, P", 6, 3},
	} {
		options := guest.Options{Settings: map[string]string{latencySetting: "7"}}
		outcome, _ := runEverywhere(t, c.lines+"|L HALT|P .FILL x4000", "", options)
		if want := c.base + 5 + 7*(c.accesses+2); outcome.Own.Cycles != want {
			t.Errorf("%s: %d cycles, want %d", c.lines, outcome.Own.Cycles, want)
		}
	}
}

func TestTimerFollowsTheCycles(t *testing.T) {
	const lines = "ADD R0, R0, #10|STI R0, I|W LDI R1, T|BRzp W|V LDI R1, T|BRzp V|HALT|I .FILL xFE0A|T .FILL xFE08"
	if outcome, _ := runEverywhere(t, lines, "", guest.Options{}); outcome.Status != machine.OK || outcome.Own.Cycles/100 != 200 {
		t.Errorf("two ticks of 10 ms took %d cycles (%s), want just over 20,000", outcome.Own.Cycles, outcome.Status)
	}
}

func TestCourseSystem(t *testing.T) {
	// Its reset leaves a letter in R0, and its HALT prints that.
	system := newSource(".ORIG x0|.BLKW x25|.FILL STOP|.BLKW x1DA|LD R0, C|NOT R2, R2|STI R2, P|LD R7, U|RTT|STOP STI R0, D|STI R1, M|" +
		"C .FILL x41|U .FILL x3000|D .FILL xFE06|P .FILL xFE12|M .FILL xFFFE")
	image := Guest{}.WriteObject(guesttest.Assemble(t, Guest{}, guest.Options{}, system))[".obj"]
	for name, data := range map[string][]byte{"os.asm": []byte(system.Text), "os.obj": image} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		outcome, _ := runEverywhere(t, "HALT", "", guest.Options{Settings: map[string]string{osSetting: path}})
		if outcome.Output != "A" || outcome.Own.Instructions != 1 || outcome.Library.Instructions != 7 {
			t.Errorf("%s: %s, output %q, %+v", name, outcome.Message, outcome.Output, outcome.Totals)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for want, options := range map[string]guest.Options{
		`--memory-latency takes a number from 1 to 1000, not "0"`: {Settings: map[string]string{latencySetting: "0"}},
		"--memory-latency belongs to the model patt-patel: PennSim's counter has no such thing": {
			Model: pennSimModel, Settings: map[string]string{latencySetting: "2"},
		},
		"--os: tic.asm is not an operating system: it must hold the trap vectors, and code at x0200": {
			Settings: map[string]string{osSetting: filepath.Join("testdata", "tic.asm")},
		},
	} {
		program, err := Guest{}.Assemble([]*source.File{newSource("HALT")}, options, &source.Log{})
		if err == nil {
			_, err = Guest{}.Boot(program, options)
		}
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// The figures are PennSim's, for each subroutine up to its RET.
func TestCalls(t *testing.T) {
	program := guesttest.Assemble(t, Guest{}, guest.Options{}, guesttest.Open(t, "testdata", "tic.asm")...)
	for name, want := range map[string]machine.Work{
		"drawh": {Instructions: 394, Cycles: 2263}, "drawv": {Instructions: 374, Cycles: 2163},
		"getmov": {Instructions: 27, Cycles: 161}, "clear": {Instructions: 63_498, Cycles: 365_121},
	} {
		outcome := guesttest.Agree(t, "4\n", 0, func() *machine.Machine {
			system := guesttest.Boot(t, Guest{}, program, guest.Options{}, guesttest.SlowPath)
			symbol, _ := program.Lookup(name, false)
			if _, err := system.Convention.Call(symbol.Address, []guest.Argument{{Size: wordBytes, Value: 30}}); err != nil {
				t.Fatal(err)
			}
			return system.Machine
		})
		if !outcome.Returned || outcome.Own != want {
			t.Errorf("%s: %s after %+v, want %+v", name, outcome.Message, outcome.Own, want)
		}
	}
}

func TestDisassemble(t *testing.T) {
	for code, want := range map[string]string{
		"\x12\xbf": "ADD R1, R2, #-1", "\x0b\xfd": "BRnp x2FFE", "\xc1\xc0": "RET", "\xf0\x30": "TRAP x30", "\x10\x08": ".FILL x1008",
	} {
		if got := (Guest{}).Disassemble([]byte(code), 0x3000); got != want {
			t.Errorf("%x is %q, want %q", code, got, want)
		}
	}
}
