package rewrite_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
	"perf/internal/core/machine"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/job"
)

// example is a subroutine, with ~ between its lines, to which a rule applies; and an edit after which it must not.
type example struct {
	rule, body string
	want       string // in the rewritten text
	old, new   string
	assumes    bool
}

var frames = map[string]string{
	"m68k": "f: %s~rts~g: rts",
	"mips": ".data~v: .word 3,4~.text~f: %s~jr $ra",
	"lc3":  ".ORIG x3000~f %s~RET~K .FILL #12~M .FILL #11~P .FILL V~V .FILL #5~S .BLKW 1~.END",
	"x86":  "INCLUDE Irvine32.inc~.data~v DWORD 3~.code~f PROC~%s~ret~f ENDP~END",
}

var examples = map[string][]example{
	"m68k": {
		{"needless", "move.w %d0,%d1~addq.w #1,%d0", "f:~addq", "#1,%d0", "#1,%d1~move.b %d1,%d0", false},
		{"needless", "moveq #7,%d1~add.b %d1,%d0~move.b #7,%d1~add.l %d1,%d0", "%d0~add.l", "moveq #7,%d1", "move.l %d0,%d1", false},
		{"needless-compare", "subq.w #1,%d0~tst.w %d0~beq g~moveq #1,%d0", "%d0~beq", "beq", "bgt", false},
		{"needless-move", "move.l %d0,%d1~move.l %d1,%d0~add.l %d1,%d0", "%d1~add.l", "move.l %d0", "move.w %d0", false},
		{"needless-save", "move.l %d3,-(%sp)~addq.l #1,%d0~move.l (%sp)+,%d3", "f:~addq.l #1,%d0~rts", "#1,%d0", "#1,%d3", false},
		{"needless-save", "movem.l %d3-%d5,-(%sp)~moveq #1,%d4~movem.l (%sp)+,%d3-%d5", "movem.l (%sp)+,%d4", "moveq #1", "move.l 16(%sp)", false},
		{"hoist", "moveq #5,%d1~l: move.l #1000,%d2~add.l %d2,%d0~dbra %d1,l", "move.l #1000,%d2~l:~", "move.l #1000", "move.l %d0", false},
		{"hoist", "moveq #5,%d1~l: lea g,%a0~add.w (%a0),%d0~move.l %d0,%a0~add.l %a0,%d0~dbra %d1,l", "lea g,%a1~l:~add.w (%a1)", "(%a0),", "(%a0)+,", false},
		{"jump-to-jump", "tst.l %d0~bne a~moveq #1,%d0~a: bra g", "bne g", "a: bra", "a: beq", false},
		{"branch-over-jump", "tst.l %d0~beq a~bra g~a: moveq #1,%d0", "bne g", "bra g", "b: bra g~bra b", false},
		{"test-at-foot", "moveq #0,%d1~l: cmp.w #4,%d1~bge e~addq.w #1,%d1~addq.l #3,%d0~bra l~e:", "cmp.w #4,%d1~blt again", "l: cmp", "l: bsr g~cmp", false},
		{"divide", "and.l #255,%d0~divu #8,%d0~swap %d0~ext.l %d0", "and.w #7,%d0", "#8", "#6", false},
		{"divide", "ext.l %d0~divs #8,%d0~ext.l %d0", "lsr.l #3,%d0", "#8", "#-8", true},
		{"divide", "moveq #16,%d1~divu %d1,%d0", "ror.l #4,%d0", "moveq #16", "move.l %d0", true},
		{"reciprocal", "and.l #255,%d0~divu #10,%d0~ext.l %d0", "mulu #52429,%d0", "ext.l", "tst.l", false},
		{"moveq", "move.b #5,%d1~btst #2,%d1~seq %d0", "moveq #5,%d1", "#2", "#9", false},
		{"multiply", "mulu #10,%d0", "add.l %d1,%d0", "%d0", "%d0~bmi g", false},
		{"merge-clean-ups", "pea 1~bsr g~addq.l #4,%sp~pea 2~bsr g~addq.l #4,%sp", "addq.l #8,%sp", "pea 2", "move.l (%sp),-(%sp)", false},
		{"dbra", "moveq #5,%d1~l: addq.l #2,%d0~subq.w #1,%d1~bne l", "move.w #4,%d1~l: addq.l #2,%d0~dbra %d1,l", "addq.l #2", "add.l %d1", false},
		{"dbra", "moveq #1,%d1~l: addq.l #2,%d0~addq.w #1,%d1~cmp.w #4,%d1~blt l", "move.w #2,%d1", "blt l", "blt l~add.w %d1,%d0", false},
		{"moveq", "move.w #5,%d1~add.w %d1,%d0", "moveq #5,%d1", "add.w", "add.l", false},
		{"addq", "addi.w #8,%d0", "addq.w #8,%d0", "#8", "#9", false},
		{"lea", "move.l %d0,%a0~suba.l #100,%a0~move.l %a0,%d0", "lea -100(%a0),%a0", "#100", "#100000", false},
		{"word-for-long", "move.l %d0,%d1~add.l %d0,%d1~move.w %d1,%d0", "add.w %d0,%d1", "move.w", "move.l", false},
		{"needless", "andi.w #65535,%d0~addq.l #1,%d0", "f:~addq", "#65535", "#32767", false},
		{"word-compare", "moveq #0,%d1~l: add.l %d1,%d0~addq.l #1,%d1~cmp.l #26,%d1~blt l", "cmp.w #26,%d1", "moveq #0,%d1", "move.l %d0,%d1", false},
		{"unroll", "lea -16(%sp),%a0~moveq #3,%d1~l: move.w %d0,(%a0)~addq.l #2,%a0~dbra %d1,l~add.w -4(%a0),%d0",
			"move.w #0,%d1~l: move.w %d0,(%a0)~move.w %d0,2(%a0)", "%d0,(%a0)", "%d1,(%a0)", true},
		{"short-branch", "tst.l %d0~beq g~nop", "beq.s g", "nop", ".rept 70~nop~.endr", false},
	},
	"mips": {
		{"needless", "li $t0,1~li $v0,2", "f:~li $v0", "li $v0,2", "move $v0,$t0", false},
		{"needless-move", "addiu $t0,$a0,1~move $v0,$t0", "addiu $v0,$a0,1", "$v0,$t0", "$v0,$t0~addu $v0,$v0,$t0", false},
		{"needless-save", "sw $s0,-4($sp)~move $v0,$a0~lw $s0,-4($sp)", "f:~move $v0,$a0~jr", "move $v0", "move $s0", false},
		{"hoist", "li $t1,5~l: li $t0,9~addu $v0,$v0,$t0~subu $t0,$v0,$t1~addu $v0,$v0,$t0~addiu $t1,$t1,-1~bnez $t1,l", "addu $v0,$v0,$t9", "li $t0,9", "addiu $t0,$t0,9", false},
		{"jump-to-jump", "beqz $a0,a~li $v0,1~a: j b~nop~b:", "beqz $a0,b", "j b", "bnez $a1,b", false},
		{"test-at-foot", "li $t0,0~l: bge $t0,$a0,e~addiu $t0,$t0,1~addu $v0,$v0,$t0~j l~e:", "blt $t0,$a0,again", "j l", "bnez $t0,l", false},
		{"divide", "rem $v0,$a0,8", "andi $v0,$a0,7", "8", "8~mflo $v0", true},
		{"divide", "li $t0,4~divu $a0,$t0~mflo $a0~mfhi $v0~addu $v0,$v0,$a0", "andi $v0,$a0,3~srl $a0,$a0,2", "li $t0,4", "move $t0,$a0", false},
		{"multiply", "move $v0,$a0~mul $v0,$v0,7", "sll $t9,$v0,3~subu $v0,$t9,$v0", "7", "7~mfhi $v0", false},
		{"pseudo-constant", "li $v0,0~l: addiu $v0,$v0,1~blt $v0,100000,l", "li $t9,100000~l: addiu $v0,$v0,1~blt $v0,$t9,l", "100000", "$a0", false},
		{"pseudo-constant", "li $v0,0~l: lw $t0,v~addu $v0,$v0,$t0~blt $v0,$a0,l", "lw $t0,0($t9)", "lw $t0,v", "addiu $t0,$a0,1", false},
		{"pseudo-constant", "li $t1,4~l: sw $a0,v($t1)~addiu $t1,$t1,-4~bgez $t1,l~lw $v0,v", "addu $t8,$t9,$t1~sw $a0,0($t8)", "bgez $t1,l", "bgez $t1,e~e:", false},
		{"reciprocal", "li $t0,10~div $a0,$t0~mflo $v0", "li $t9,0xcccccccd", "mflo $v0", "mflo $v0~nop~mfhi $v0", true},
		{"unroll", "la $t0,v~addiu $t1,$t0,16~l: sw $a0,($t0)~addiu $t0,$t0,4~bne $t0,$t1,l~lw $v0,v+8", "sw $a0,12($t0)~addiu $t0,$t0,16", "sw $a0", "sw $t0", true},
		{"fill-stall", "lw $t0,v~addu $v0,$t0,$a0~addiu $a1,$a1,1", "addiu $a1,$a1,1~addu $v0", "$a1,$a1,1", "$a0,$a1,1", false},
	},
	"lc3": {
		{"needless", "LD R1,K~ADD R0,R0,R1~LD R1,K~ADD R0,R0,R1", "R1~ADD R0,R0,R1~RET", "LD R1,K~ADD R0,R0,R1~LD", "LD R1,K~ADD R0,R0,R1~ST R0,K~LD", false},
		{"needless-compare", "ADD R0,R0,#1~ADD R0,R0,#0~BRz E~NOT R0,R0~E", "#1~BRz", "ADD R0,R0,#1", "ADD R1,R0,#1", false},
		{"needless-move", "ADD R1,R0,#3~ADD R0,R1,#0", "ADD R0,R0,#3", "R1,#0", "R1,#0~ADD R0,R0,R1", false},
		{"needless-save", "ST R1,S~ADD R0,R0,#1~LD R1,S", "f~ADD R0,R0,#1~RET", "ADD R0,R0,#1", "LD R0,S", false},
		{"hoist", "LD R2,K~AND R1,R1,#0~L ADD R1,R1,#1~NOT R3,R2~ADD R3,R3,#1~ADD R3,R3,R1~BRn L~ADD R0,R1,#0", "NOT R5,R2~ADD R5,R5,#1~L", "NOT R3,R2", "NOT R3,R1", false},
		{"hoist", "LD R2,K~L LD R1,M~ADD R0,R0,R1~ADD R2,R2,#-1~BRp L", "LD R1,M~L~", "ADD R0,R0,R1", "ADD R0,R0,R1~ST R0,M", false},
		{"jump-to-jump", "ADD R0,R0,#0~BRp A~NOT R0,R0~A BRnzp B~NOT R0,R0~B", "BRp B", "A BRnzp", "A BRn", false},
		{"test-at-foot", "LD R1,K~L ADD R1,R1,#-1~BRz E~ADD R0,R0,R1~BRnzp L~E", "BRnp again", "BRnzp", "BRp", false},
		{"indirect", "LD R2,K~L STI R2,P~ADD R2,R2,#-1~BRp L~LD R0,V", "STR R2,R5,#0", "STI R2,P", "STI R2,P~LEA R1,S~ST R1,P", false},
		{"multiply", "ADD R1,R0,#0~LD R2,M~L ADD R0,R0,R1~ADD R2,R2,#-1~BRp L", "ADD R0,R0,R2", "R0,R0,R1", "R0,R0,R2", true},
		{"unroll", "LD R2,K~L ADD R0,R0,R0~ADD R2,R2,#-1~BRp L", "ADD R2,R2,#-12", "R2,K", "R2,M", true},
		{"unroll", "LD R2,K~L ADD R0,R0,R0~BRzp C~ADD R0,R0,#1~C ADD R2,R2,#-1~BRp L~E", "BRzp SKIP_3A~ADD R0,R0,#1~SKIP_3A", "BRzp C", "BRzp E", true},
		{"unroll", "LD R2,K~LEA R1,S~L ADD R1,R1,#1~STR R0,R1,#8~ADD R2,R2,#-1~BRp L~LDR R0,R1,#1", "STR R0,R1,#19~ADD R1,R1,#12~STR R0,R1,#8", "R0,R1,#8", "R2,R1,#8", true},
	},
	"x86": {
		{"needless", "mov ebx,1~inc eax", "PROC~inc", "inc eax", "add al,bl", false},
		{"needless-compare", "dec eax~cmp eax,0~je e~inc eax~e:", "eax~je", "je", "ja", false},
		{"needless-save", "push ebx~inc eax~pop ebx~add eax,ebx", "PROC~inc eax~add", "inc eax", "inc ebx", false},
		{"needless-save", "push ebx~mov ebx,2~add eax,ebx~pop ebx", "ebx~ret", "mov ebx,2", "mov ebx,[esp]", true},
		{"hoist", "mov ecx,5~l: mov ebx,v~add eax,ebx~loop l", "mov ebx,v~l:", "loop l", "inc v~loop l", false},
		{"jump-to-jump", "cmp eax,1~jne a~inc eax~a: jmp b~inc eax~b:", "jne b", "jmp b", "jg b", false},
		{"test-at-foot", "l: cmp eax,99~jge e~inc eax~jmp l~e:", "jl again", "jmp l", "jnz l", false},
		{"divide", "xor edx,edx~mov ebx,8~div ebx~add eax,edx", "and edx,7~shr eax,3", "ebx,8", "ebx,9", false},
		{"divide", "mov bl,4~idiv bl", "mov ah,al~and ah,3~shr al,2", "bl,4", "bl,al", true},
		{"multiply", "imul eax,10", "lea eax,[eax+eax*4]~shl eax,1", "10", "10~adc eax,0", false},
		{"loop", "mov ecx,3~l: add eax,ecx~loop l", "dec ecx~jnz l", "loop l", "loop l~setz al", false},
		{"unroll", "mov esi,0~l: add al,BYTE PTR v[esi]~inc esi~cmp esi,4~jb l", "add al,BYTE PTR v[esi+3]~add esi,4", "al,BYTE PTR v[esi]", "eax,esi", true},
		{"pushad", "pushad~mov ebx,1~add v,ebx~popad", "push ebx~mov ebx,1~add v,ebx~pop ebx", "mov ebx,1", "mov [esp+28],ebx", false},
		{"variable-in-register", "mov ecx,5~l: add v,ecx~loop l~mov eax,v", "add ebx,ecx~loop l~mov v,ebx", "mov ecx,5", "mov esi,OFFSET v~mov ecx,5", false},
	},
}

var argument = map[string]string{"m68k": "d0", "mips": "a0", "lc3": "R0", "x86": "eax"}

func request(isa, text string, value int) job.Job {
	return job.Job{
		Program: run.Program{ISA: isa, Sources: []*source.File{source.New("f.s", text)}},
		Input:   run.Input{Call: "f", Set: []string{fmt.Sprint(argument[isa], "=", value)}},
	}
}

func execute(t *testing.T, request job.Job) *result.Result {
	t.Helper()
	r, err := request.Run(t.Context(), run.Instruments{})
	if err != nil || r.Status != machine.OK {
		t.Fatalf("%v %+v in\n%s", err, r.Error, request.Sources[0].Text)
	}
	return r
}

func subroutineOf(isa, body string) string {
	return strings.ReplaceAll(fmt.Sprintf(frames[isa], body), "~", "\n ") + "\n"
}

// apply returns a rule's first rewrite, or nil, and the text after it.
func apply(t *testing.T, isa, rule, text string) (*rewrite.Proposal, string) {
	t.Helper()
	request := request(isa, text, 45)
	ran := execute(t, request)
	a, err := run.Assemble(request.Program)
	if err != nil {
		t.Fatal(err)
	}
	g := a.Guest.(rewrite.Guest).Rules(ran.Dialect)
	for _, s := range flow.Analyse(a.Guest, guesttest.Boot(t, a.Guest, a.Program, a.Options, "interp"), &g.Language, request.Sources[0], ran.Profile).Statements {
		for _, proposal := range g.Propose(s) {
			if proposal.Rule != rule {
				continue
			}
			lines := slices.Clone(request.Sources[0].Lines())
			for _, edit := range proposal.Edits {
				lines[edit.At.Line-1] = strings.Join(edit.Lines, "\n")
			}
			return proposal, strings.Join(lines, "\n") + "\n"
		}
	}
	return nil, text
}

func squeezed(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(strings.ReplaceAll(line, ", ", ",")); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "~")
}

func sameResults(t *testing.T, isa, text, rewritten string, values ...int) {
	t.Helper()
	for _, engine := range guesttest.Engines() {
		for _, value := range values {
			before, after := request(isa, text, value), request(isa, rewritten, value)
			before.Engine, after.Engine = engine, engine
			if want, got := *execute(t, before).Returned, *execute(t, after).Returned; got != want {
				t.Fatalf("given %d it returns %#x, not %#x:\n%s", value, got, want, rewritten)
			}
		}
	}
}

func TestRules(t *testing.T) {
	testkit.Slow(t)
	for isa, examples := range examples {
		for _, e := range examples {
			t.Run(isa+"/"+e.rule, func(t *testing.T) {
				text := subroutineOf(isa, e.body)
				proposal, rewritten := apply(t, isa, e.rule, text)
				if proposal == nil || !strings.Contains(squeezed(rewritten), e.want) {
					t.Fatalf("want %s in %s", e.want, squeezed(rewritten))
				}
				if e.assumes != (proposal.Assumes != "") {
					t.Errorf("it assumes %q", proposal.Assumes)
				}
				sameResults(t, isa, text, rewritten, 45, 77)
				if proposal, rewritten := apply(t, isa, e.rule, subroutineOf(isa, strings.Replace(e.body, e.old, e.new, 1))); proposal != nil {
					t.Errorf("it must not apply, but gives %s", squeezed(rewritten))
				}
			})
		}
	}
}

func TestDividingByConstants(t *testing.T) {
	for _, c := range []struct {
		isa, body string
		most      int
	}{
		{"m68k", "divu #%d,%%d0~ext.l %%d0", 1<<15 - 1},
		{"m68k", "divs #%d,%%d0~swap %%d0~ext.l %%d0", 1<<15 - 1},
		{"mips", "div $v0,$a0,%d", 1<<31 - 1},
		{"mips", "rem $a0,$a0,%d~move $v0,$a0", 1<<31 - 1},
	} {
		for _, n := range []int{3, 7, 10, 641, 32767} {
			text := subroutineOf(c.isa, fmt.Sprintf(c.body, n))
			proposal, rewritten := apply(t, c.isa, "reciprocal", text)
			if proposal == nil {
				t.Fatalf("no rewrite of %s", squeezed(text))
			}
			// A reciprocal errs first just below a large multiple.
			sameResults(t, c.isa, text, rewritten, c.most, c.most/n*n, c.most/n*n-1)
		}
	}
}

func TestMultiplyingByConstants(t *testing.T) {
	bodies := map[string][]string{
		"m68k": {"mulu #%d,%%d0", "muls #%d,%%d0", "muls #%d,%%d0~ext.l %%d0"},
		"mips": {"mul $v0,$a0,%d", "li $t0,%d~mult $t0,$a0~mflo $a0~move $v0,$a0"},
		"x86":  {"imul eax,%d", "mov ecx,%d~mul ecx"},
	}
	for isa, bodies := range bodies {
		for _, body := range bodies {
			for _, n := range []int{2, 3, 6, 7, 9, 14, 23, 31, 44, 100, 640, 1024} {
				text := subroutineOf(isa, fmt.Sprintf(body, n))
				proposal, rewritten := apply(t, isa, "multiply", text)
				if proposal == nil {
					t.Fatalf("no rewrite of %s", squeezed(text))
				}
				sameResults(t, isa, text, rewritten, -0x12345)
			}
		}
	}
}
