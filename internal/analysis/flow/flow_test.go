package flow_test

import (
	"slices"
	"strings"
	"testing"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
	"perf/internal/guest"
	"perf/internal/guest/lc3"
	"perf/internal/guest/m68k"
	"perf/internal/guest/mips"
	"perf/internal/guest/x86"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
	"perf/profile"
)

// analyse returns the statements of a program that has not run, by line.
func analyse(t *testing.T, g rewrite.Guest, lines ...string) (*flow.Program, map[int]*flow.Statement) {
	t.Helper()
	src := source.New("f.s", strings.Join(lines, "\n")+"\n")
	options := guest.Options{Model: g.Info().Models[0]}
	program := guesttest.Assemble(t, g, options, src)
	system := guesttest.Boot(t, g, program, options, "interp")
	p := flow.Analyse(g, system, &g.Rules(program.Dialect).Language, src, &profile.Profile{})
	byLine := map[int]*flow.Statement{}
	for _, s := range p.Statements {
		byLine[s.Line] = s
	}
	return p, byLine
}

func TestLivenessIsByByte(t *testing.T) {
	p, line := analyse(t, m68k.Guest{},
		"f: moveq #1,%d1",
		" move.w %d0,%d1",
		" move.l %d1,%d0",
		" rts")
	d1, _ := p.Register("d1")
	if got := line[1].LiveOut.Within(flow.Whole(d1)); got != flow.Part(d1, 2, 2) {
		t.Errorf("only the upper word of d1 outlives the move.w, but the live bytes are %x", got[0])
	}
	if line[3].LiveOut.Has(d1) || !line[3].LiveOut.Meets(p.Named("d0")) || !line[3].FlagsDead() {
		t.Error("at the return the result is live, and scratch registers and flags are not")
	}
}

func TestLivenessPassesThroughCalls(t *testing.T) {
	p, line := analyse(t, mips.Guest{},
		"main: li $t0,1",
		" li $t1,2",
		" li $t2,3",
		" jal f",
		" addu $a0,$t1,$t2",
		" li $v0,17",
		" syscall",
		"f: move $t1,$t0",
		" jr $ra")
	if got := line[4].LiveIn.Within(p.Named("t0", "t1", "t2")); got != p.Named("t0", "t2") {
		t.Error("f reads $t0, overwrites $t1, and lets $t2 through")
	}
	if !line[4].Changes.Meets(p.Named("t1")) || line[4].Changes.Meets(p.Named("t2")) {
		t.Error("the call changes $t1 and not $t2")
	}
	if line[7].Next != nil || !line[7].Reads.Meets(p.Named("a0")) {
		t.Error("service 17 reads $a0, and ends the program")
	}
}

func TestKnownBitsMeetWherePathsJoin(t *testing.T) {
	p, line := analyse(t, mips.Guest{},
		"f: li $t0,12",
		" li $t1,7",
		" beqz $a0,join",
		" li $t0,10",
		"join: addu $v0,$t0,$t1",
		" jr $ra")
	t0, _ := p.Register("t0")
	t1, _ := p.Register("t1")
	if known := line[5].Known(t0); known.Unknown() != 0b0110 || known.Most() != 0b1110 {
		t.Errorf("12 or 10 is known as %#x", known)
	}
	if value, ok := line[5].Known(t1).Value(); !ok || value != 7 {
		t.Errorf("$t1 is 7 on both paths, not %d, %t", value, ok)
	}
}

func TestLoops(t *testing.T) {
	p, line := analyse(t, mips.Guest{},
		"f: li $t0,3",
		"outer: li $t1,4",
		"inner: addiu $t1,$t1,-1",
		" bnez $t1,inner",
		" addiu $t0,$t0,-1",
		" bnez $t0,outer",
		" jr $ra")
	var got [][3]int
	for _, loop := range line[3].Loops() {
		got = append(got, [3]int{loop.Preheader.Line, loop.Head.Line, loop.Foot.Line})
	}
	if want := [][3]int{{2, 3, 4}, {1, 2, 6}}; !slices.Equal(got, want) {
		t.Errorf("the loops are %v, want %v", got, want)
	}
	if t1, _ := p.Register("t1"); line[3].Known(t1).Exact() {
		t.Error("a counter is taken for a constant")
	}

	p, _ = analyse(t, mips.Guest{}, "f: beqz $a0,b", "a: addiu $a1,$a1,-1", "b: bnez $a1,a", " jr $ra")
	if len(p.Loops) != 0 {
		t.Error("a loop with two ways in has no place for what is hoisted")
	}
}

func TestLinesAreDividedAsTheAssemblerDid(t *testing.T) {
	masm := func(line string) string { return "INCLUDE Irvine32.inc~.code~f PROC~" + line + "~ret~f ENDP~END" }
	for _, c := range []struct {
		guest      rewrite.Guest
		text       string // with ~ between its lines
		line       int
		op, labels string // labels is what stays when the instruction is dropped
	}{
		{m68k.Guest{}, "f: g: move.b #'|',%d0 | bar~ rts", 1, "move.b", "f: g: | bar"},
		{m68k.Guest{}, "f: nop; nop~ rts", 1, "", ""},
		{m68k.Guest{}, ".macro one~ moveq #1,%d0~.endm~f: one~ rts", 4, "", ""},
		{m68k.Guest{}, " ORG $1000~f NOP bare words~ SIMHALT~ END f", 2, "nop", "f ; bare words"},
		{mips.Guest{}, "f: li $t0 '#' # hash~ jr $ra", 1, "li", "f: # hash"},
		{lc3.Guest{}, ".ORIG x3000~ADDS ADD R0,R0,#1 ; more~HALT~.END", 2, "add", "ADDS ; more"},
		{x86.Guest{}, masm("l: mov al,';' ; semicolon"), 4, "mov", "l: ; semicolon"},
		{x86.Guest{}, masm("mov eax,~ 1"), 4, "", ""},
	} {
		_, line := analyse(t, c.guest, strings.Split(c.text, "~")...)
		s := line[c.line]
		if s.Op != c.op {
			t.Errorf("%s: the operation is %q, want %q", c.text, s.Op, c.op)
		} else if c.op != "" && !slices.Equal(s.Replace().Lines, []string{c.labels}) {
			t.Errorf("%s: %q is left, want %q", c.text, s.Replace().Lines, c.labels)
		}
	}
}
