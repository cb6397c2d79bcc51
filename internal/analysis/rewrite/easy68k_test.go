package rewrite_test

import (
	"regexp"
	"strings"
	"testing"

	"perf/internal/testkit"
)

// easySource takes lines with ~ between them, as they are.
func easySource(body string) string {
	return strings.ReplaceAll(" ORG $1000~"+body+"~ rts~g rts~ END f~", "~", "\n")
}

// The GNU examples, in capitals and with a bare comment on each line.
func TestEveryRuleWritesEASy68K(t *testing.T) {
	testkit.Slow(t)
	gnu, labelled := regexp.MustCompile(`%|0x`), regexp.MustCompile(`(?m)^ (\w+):`)
	for _, e := range examples["m68k"] {
		t.Run(e.rule, func(t *testing.T) {
			if e.rule == "addq" { // EASy68K does this itself, unless the constant is defined below
				e.body = "addi.w #eight,%d0~eight: equ 8"
			}
			lines := strings.Split(strings.ToUpper(strings.ReplaceAll("f: "+e.body, "%", "")), "~")
			for i, line := range lines {
				if lines[i] = labelled.ReplaceAllString(" "+line, "$1"); !strings.HasSuffix(line, ":") {
					lines[i] += " so, it's said"
				}
			}
			text := easySource(strings.Join(lines, "~"))
			proposal, rewritten := apply(t, "m68k", e.rule, text)
			if proposal == nil || gnu.MatchString(rewritten+proposal.Why) || strings.Count(rewritten, "so, it's said") != strings.Count(text, "so, it's said") {
				t.Fatalf("%+v gives\n%s", proposal, rewritten)
			}
			sameResults(t, "m68k", text, rewritten, 45, 77)
		})
	}
}

func TestEASy68KLayout(t *testing.T) {
	testkit.Slow(t)
	const loop = "f moveq #0,d1~top cmp.w #4,d1~ bge out~ addq.w #1,d1~%s addq.l #3,d0~ bra top~out"
	for _, c := range []struct{ name, rule, body, want string }{ // with no want, the rule must not apply
		{"hex", "multiply", "f MULU #10, D0 times ten", "f AND.L #$FFFF, D0 times ten~MOVE.L D0, D1"},
		{"lone comment", "needless", "f move.w d0,d1 unused~ addq.w #1,d0", "f ; unused~addq"},
		{"quoted blank", "moveq", "f move.b #' ',d1 a blank~ add.b d1,d0", "f moveq #' ',d1 a blank"},
		{"hex like a register", "hoist", "f moveq #5,d1~l lea g,a0~ add.w $a0(a0),d0~ move.l d0,a0~ add.l a0,d0~ dbra d1,l", "add.w $a0(a1),d0"},
		{"new label", "test-at-foot", strings.Replace(loop, "%s", ".in", 1), "bge out~.again:~addq"},
		{"new label out of scope", "test-at-foot", strings.Replace(loop, "%s", "in", 1), ""},
		{"local target", "jump-to-jump", "f tst.l d0~ bne .a~ nop~.a bra .z~ nop~.z", "bne .z"},
		{"another scope's target", "jump-to-jump", "f tst.l d0~ bne a~.z nop~a bra .z~ nop~.z", ""},
		{"another scope's constant", "hoist", "f moveq #5,d1~l move.w .k,d2~ add.w d2,d0~ dbra d1,l~ rts~.k dc.w 3", ""},
		{"macro", "moveq", "five MACRO~ move.w #5,d1~ ENDM~f five~ add.w d1,d0", ""},
		{"task in a macro", "needless", "show MACRO~ moveq #3,d0~ trap #15~ ENDM~f moveq #7,d1~ show", ""},
		{"answer in a register", "needless", "f tst.l d0~ bne g~ moveq #7,d2~ SIMHALT", ""},
		{"structured branch", "short-branch", "f tst.l d0~ IF <NE> THEN~ addq.l #1,d0~ ENDI", ""},
		{"structured jump", "jump-to-jump", "f IF.L d0 <NE> #1 THEN~ addq.l #1,d0~ ELSE~ addq.l #2,d0~ ENDI~ bra g~ nop", ""},
		{"inside a structure", "moveq", "f WHILE.W d0 <LT> #99 DO~ move.w #5,d1~ add.w d1,d0~ ENDW", "DO~moveq #5,d1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := easySource(c.body)
			proposal, rewritten := apply(t, "m68k", c.rule, text)
			if (proposal == nil) != (c.want == "") || !strings.Contains(squeezed(rewritten), squeezed(c.want)) {
				t.Fatalf("want %q in\n%s", c.want, rewritten)
			}
			sameResults(t, "m68k", text, rewritten, 45)
		})
	}
}
