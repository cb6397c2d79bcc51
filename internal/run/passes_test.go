package run_test

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/core/machine"
)

// What an early pass cannot know yet must not count towards the limit on errors.
func TestManyForwardReferences(t *testing.T) {
	for _, c := range []struct{ name, head, each, tail string }{
		{"a.x68", " org $9000|start", "| addq #K,d0| beq.s l%[1]d| nop|l%[1]d", "| simhalt|K equ 1| end start"},
		{"a.s", "main:", "|move.w #K,%%d0|beq.s l%[1]d|nop|l%[1]d:", "|rts|.equ K,1"},
		{"a.asm", "INCLUDE Irvine32.inc|.code|main PROC", "|mov V,100/K|jz SHORT l%[1]d|loop l%[1]d|mov SLOT,1|l%[1]d:",
			"|exit|main ENDP|K = 1|SLOT EQU DWORD PTR [esp-4]|.data|V DWORD ?|END main"},
	} {
		lines := c.head
		for i := range 150 {
			lines += fmt.Sprintf(c.each, i)
		}
		if r, messages := runProgram(t, text(c.name, lines+c.tail), "", false); r == nil || r.Status != machine.OK {
			t.Errorf("%s: %.400s", c.name, messages)
		}
	}
}

func TestWindowsCallsOfGames(t *testing.T) {
	const program = "INCLUDE Irvine32.inc|GetAsyncKeyState PROTO :DWORD|mciSendStringA PROTO :DWORD,:DWORD,:DWORD,:DWORD|" +
		"Rare PROTO|.code|main PROC|INVOKE mciSendStringA,0,0,0,0|call WriteDec|" +
		"next: INVOKE GetAsyncKeyState,'R'|test ax,8000h|jz more|call Rare|" +
		"more: INVOKE GetAsyncKeyState,VK_UP|test ax,8000h|jz next|exit|main ENDP|END main"
	for input, want := range map[string]machine.Status{"ab\x1b[A": machine.OK, "r": machine.Fault, "x": machine.NoInput} {
		r, messages := runProgram(t, text("a.asm", program), input, false)
		if r.Status != want || r.Output != "0" || want == machine.Fault && !strings.Contains(r.Error.Message, "no file defines Rare") {
			t.Errorf("on %q: %s, %q\n%s", input, r.Status, r.Output, messages)
		}
	}
}

func TestInterruptsMakeNoLoops(t *testing.T) {
	r, _ := runProgram(t, text("a.x68", " org $1000|go move.l #tick,$64| moveq #6,d1| move.b #$81,d2| moveq #1,d3| moveq #32,d0| trap #15|"+
		"wait cmp.w #3,d7| blt wait| simhalt|tick addq.w #1,d7| rte| end go"), "", false)
	if len(r.Loops) != 1 || r.Loops[0].FirstLine != 8 || r.Loops[0].LastLine != 9 {
		t.Errorf("the loops are %+v", r.Loops)
	}
}
