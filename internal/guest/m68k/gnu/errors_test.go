package gnu_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/asm"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

func TestErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"x: mvoe.w %d0,%d1", `1:4 "mvoe.w" is not a 68000 instruction / did you mean move.w?`},
		{"move.d %d0,%d1", `1:1 "move.d" is not a 68000 instruction / move has no size .d`},
		{".wrod 1", `1:1 ".wrod" is not a directive / did you mean .word?`},
		{"loop nop\nbra loop", `1:1 "loop" is not a 68000 instruction / a label needs a colon: loop:`},
		{"N equ 5\nmove.w #N,%d0", `1:1 "N" is not a 68000 instruction / write N = 5`},
		{" ORG $1000", `1:2 "ORG" is not a 68000 instruction / GNU as needs no ORG: start the code with .text and the data with .data`},
		{"dcb.w 2,5", `1:1 "dcb.w" is not a 68000 instruction / write .dcb.w, with a dot`},
		{"jhs x", `1:1 "jhs" is not a 68000 instruction / write jcc, which is the same condition`},
		{"rts ; all done", `1:7 "all" is not an instruction / in GNU as, ; starts another statement: a comment starts with |`},
		{"rts ; first; second", `1:7 "first" is not an instruction / in GNU as, ; starts another statement: a comment starts with |`},
		{"clr.w %d0 // zero", `1:11 unexpected "// zero" / in GNU as a comment starts with |, not //`},
		{"move.w #1|2,%d0", `1:1 move.w needs 2 operands, not 1 / in GNU as, | starts a comment even here: to join separate bits, use +`},
		{"// a title", `1:1 unexpected "// a title" / in GNU as a comment starts with |, not //`},
		{"move.w %d0 %d1", `1:12 unexpected "%d1" / put a comma between operands, and | before a comment`},
		{"move.w #$ff,%d0", `1:8 $ff is not defined / in GNU as, $ does not mean hexadecimal: write 0xff`},
		{"addq #$1,%d0", `1:6 the value of $1 must be known at this point / in GNU as, $ does not mean hexadecimal: write 0x1`},
		{"move.w #%101,%d0", `1:9 %101 is not a number in GNU as / write binary as 0b101`},
		{"move.w #0ffh,%d0", `1:9 0ffh is not a number / write hexadecimal as 0x0ff`},
		{".word 09", `1:7 09 is not a number / a leading 0 makes a number octal: leave it out`},
		{"dc.b 'text'", `1:6 single quotes hold just one character / write text as .ascii "text", or .asciz "text" to end it with a zero`},
		{"move.w #–1,%d0", `1:1 – is an en dash, which a word processor puts in / retype it as -`},
		{"clr.w %d8", `1:7 the 68000 has no register %d8 / the registers are %d0 to %d7, %a0 to %a7, %sp, %fp, %pc, %sr, %ccr and %usp`},
		{"clr.l %a0", `1:1 clr.l cannot take An / it takes clr.b/.w/.l <Dn or memory>`},
		{"eor.w (%a0),%d0", `1:1 eor.w cannot take (An),Dn / it takes eor.b/.w/.l Dn,<Dn or memory>  or  eor.b/.w/.l #n,<Dn or memory>  or  eor.b #n,CCR  or  eor.w #n,SR`},
		{"mulu.l %d0,%d1", `1:1 the 68000 has no mulu.l / it takes mulu.w <Dn, memory or #n>,Dn`},
		{"tst.b %a0", `1:1 tst.b cannot take an address register, which has no byte size / it takes tst.b/.w/.l <Dn or memory>`},
		{"swap", `1:1 swap needs 1 operand, not 0 / it takes swap.w Dn`},
		{"addq 1,%d0", `1:1 addq cannot take address,Dn / a constant needs a #: #1,%d0`},
		{"addq #12,%d0", `1:6 12 is out of range: a quick constant must be from 1 to 8 / add and sub take any constant`},
		{"moveq #200,%d0", `1:7 200 is out of range: the constant of moveq must be from -128 to 127 / move.l takes any constant`},
		{"lsl.w #k,%d0\nk=2", `1:7 the value of k must be known at this point / define it as a number above this line`},
		{"tst (%a0,%d0.w*4)", `1:13 the 68000 cannot scale an index / that came with the 68020: shift or add the index first`},
		{"tst (%d0)", `1:5 only an address register or %pc can point to memory / copy the address to one first, as in move.l %d0,%a0`},
		{"bra.s x\nx:", `1:7 a short branch cannot go to the very next instruction / remove the branch, or use its word form, .w`},
		{"bra.s x\n.space 128\nx:", `1:7 128 is out of range: the distance of a short branch must be from -128 to 127 / use the word form of the branch, .w`},
		{"bra x\n.space 40000\nx:", `1:5 40002 is out of range: the distance of a branch must be from -32768 to 32767 / jmp and jsr reach any address`},
		{"x: move.w #x,%d0", `1:11 an address needs 32 bits and does not fit here / store it with .long, move it with .l, or load it into an address register with lea`},
		{"x: .long x*2", `1:10 * cannot be applied to an address / a number can be added to a label, and one label taken from another; compute the rest with instructions`},
		{"jbsr hilight\nbra Loop\nloop: bra Loop", "1:6 hilight is not defined / did you mean highlight?\n2:5 Loop is not defined / did you mean loop?"},
		{"bra 1f", `1:5 there is no label 1: below this line / 1b means the last one above`},
		{"bra 1b", `1:5 there is no label 1: above this line / 1f means the next one below`},
		{"x: nop\nx: nop", `2:1 x is already defined`},
		{"a=b\nb=a\n.word a", `3:7 a is defined in terms of itself`},
		{".word 1/0", `1:8 division by zero`},
		{".bss\n.word 1", `2:1 .bss can hold only zeros / put .data before values, and .text before code`},
		{".align 3", `1:8 an alignment must be a power of 2, not 3 / it counts bytes: .align 2 or .align 4`},
		{"nop\n.org 0", `2:1 .org cannot move backwards / in GNU as it counts from the start of the section; code needs no .org`},
		{".if 1\nnop", `1:1 this .if has no .endif`},
		{".macro m\nnop", `1:1 this .macro has no .endm`},
		{`.include "../x.s"`, `1:10 "../x.s" lies outside the program's folder`},

		{strings.Repeat("x:;", 1<<20+1), `1:0 the file has more than the limit of 1048576 statements`},
		{".space 1<<40", `1:1 the program's code and data are over the limit of 4 MiB`},
		{".space n\nn=1<<62", `1:1 the program's code and data are over the limit of 4 MiB`},
		{".macro m\nm\n.endm\nm", `4:1 macros are nested deeper than the limit of 100 / does a macro use itself without end?`},
		{".rept 1<<30\n.rept 1<<30\n.endr\n.endr", `2:1 with its macros, repeats and includes, the program is over the limit of 1048576 lines`},
		{".macro m a\nm \\a\\a\n.endm\nm x", `4:1 with its macros, repeats and includes, the program is over the limit of 64 MiB of text`},
		{".word " + strings.Repeat("(", 1e5), `1:1 this expression is nested deeper than the limit of 200`},
		{".word x" + strings.Repeat("*x", 1e5) + "\nx=1", `1:7 this value goes through more than the limit of 10000 operators and symbols`},
		{"a: .space 2-(b-a)\nb:", `1:4 the size of this statement never settles / does it depend on a label that it moves?`},
	} {
		if program, log := assemble("", c[0]); program != nil || asmtest.Brief(log.Errors) != c[1] {
			t.Errorf("%.60q\n got %s\nwant %s", c[0], asmtest.Brief(log.Errors), c[1])
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range [][2]string{
		{"move.w d0,d1\nclr.w (a0)", `1:8 registers are written without %, which GNU as takes only with --register-prefix-optional / write %d0`},
		{"move.w d0,%d1\nd0: .word 0", ""},
		{"clr.w\u00a0%d0\nclr.w\xa0%d1", `1:6 this is a no-break space, which GNU as would refuse / it comes with text pasted from a document: type an ordinary space`},
		{".byte 1\nnop\nnop", `2:1 this instruction is at an odd address, where the 68000 cannot run it / put .even after the bytes or text above it`},
		{".byte 300", `1:7 300 does not fit in 8 bits, so 44 is stored`},
	} {
		if program, log := assemble("", c[0]); program == nil || asmtest.Brief(log.Warnings) != c[1] {
			t.Errorf("%q\n got %s\nwant %s", c[0], log, c[1])
		}
	}
}

func TestErrorInMacroShowsUseAndDefinition(t *testing.T) {
	_, log := assemble("", ".macro zero r\n\tclr.l \\r\n.endm\n\tzero %a0")
	const want = `a.s:4: error: clr.l cannot take An
    4 | 	zero %a0
      | 	^
  hint: it takes clr.b/.w/.l <Dn or memory>
a.s:2: note: in the macro zero
    2 | 	clr.l \r
`
	if got := log.String(); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestErrorsBetweenFiles(t *testing.T) {
	for _, c := range [][3]string{
		{"bsr f", "f: rts", "1:5 f is not defined / b.s has one, but keeps it to itself: add .globl f there"},
		{".globl f\nf: rts", "f: rts\n.globl f", "1:1 f is already defined in another file"},
	} {
		if _, log := assemble("", c[0], c[1]); asmtest.Brief(log.Errors) != c[2] {
			t.Errorf("got %s\nwant %s", asmtest.Brief(log.Errors), c[2])
		}
	}
}

func TestIncludes(t *testing.T) {
	folder := fstest.MapFS{
		"main.s":    {Data: []byte(".include \"Sub\\NEW.s\"\nrts")},
		"sub/new.s": {Data: []byte(`.incbin "bytes",1,2`)},
		"sub/bytes": {Data: []byte{1, 2, 3, 4}},
		"self.s":    {Data: []byte(`.include "self.s"`)},
	}
	build := func(name string) (*asm.Program, *source.Log) {
		src, err := source.Open(folder, name, name)
		if err != nil {
			t.Fatal(err)
		}
		log := &source.Log{}
		return gnu.Assemble([]*source.File{src}, gnu.Options{}, log), log
	}
	program, log := build("main.s")
	if program == nil || fmt.Sprintf("%x", image(program)) != "02034e75" || len(program.Sources) != 2 {
		t.Errorf("got %+v\n%s", program, log)
	}
	const want = "1:1 includes are nested deeper than the limit of 32 / does a file include itself?"
	if _, log = build("self.s"); asmtest.Brief(log.Errors) != want {
		t.Errorf("got %s", log)
	}
}
