package gnu_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/asm"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

func TestPalmDifferences(t *testing.T) {
	for _, c := range []struct{ text, gnu, palm string }{
		{"tst.w 0(%a0)", "4a50", "4a680000"},
		{".globl x; x: lea x,%a0", "41f900010000", "41fafffe"},
		{".globl x; x: jbsr x", "4eb900010000", "61fe"},
		{"jbsr get", "4eb90000fffc", "6100fffa"},
		{"jeq get", "66064ef90000fffc", "6700fffa"},
		{"jsr get", "4eb90000fffc", "4eb90000fffc"},
		{"lea x@END.w(%a5),%a0; .data; x: .word 1; .lcomm y,4", "41edfff80001000000000000", "41edfff80001000000000000"},
	} {
		for dialect, want := range map[string]string{"gnu": c.gnu, "palm": c.palm} {
			if got := fmt.Sprintf("%x", image(mustAssemble(t, dialect, c.text))); got != want {
				t.Errorf("%s as %s: got %s, want %s", c.text, dialect, got, want)
			}
		}
	}
}

func describe(program *asm.Program) (lines []string) {
	for _, s := range program.Sections {
		lines = append(lines, fmt.Sprintf("%s %x %x code=%t library=%t", s.Name, s.Address, s.Bytes, s.Code, s.Library))
	}
	for _, s := range program.Symbols {
		lines = append(lines, fmt.Sprintf("%s %x %s global=%t library=%t", s.Name, s.Address, s.Pos, s.Global, s.Library))
	}
	for _, s := range program.Spans {
		lines = append(lines, fmt.Sprintf("%x+%d %s code=%t", s.Address, s.Size, s.Pos, s.Code))
	}
	return lines
}

func TestLayoutWithALibrary(t *testing.T) {
	stubs := source.NewLibrary("lib.s", ".globl f, g\nf: bra g\ng: rts\n.data\nsecret: .word 7")
	user := source.New("a.s", ".globl g\n.macro two\nnop\nnop\n.endm\ng: two\n.L1: 1: jne f\n.data\nx: .byte 1,2")
	log := &source.Log{}
	program := gnu.Assemble([]*source.File{stubs, user}, gnu.Options{}, log)
	if program == nil {
		t.Fatal(log)
	}
	want := []string{
		".text fff4 600000024e75 code=true library=true",
		".data fffc 0007 code=false library=true",
		".text 10000 4e714e7167064ef90000fff4 code=true library=false",
		".data 1000c 0102 code=false library=false",
		"f fff4 lib.s:2 global=true library=true",
		"g fff8 lib.s:3 global=true library=true",
		"secret fffc lib.s:5 global=false library=true",
		"g 10000 a.s:6 global=true library=false",
		"x 1000c a.s:9 global=false library=false",
		"@END 10010  global=false library=false",
		"fff4+4 lib.s:2 code=true", "fff8+2 lib.s:3 code=true", "fffc+2 lib.s:5 code=false",
		"10000+2 a.s:6 code=true", "10002+2 a.s:6 code=true", "10004+2 a.s:7 code=true", "10006+6 a.s:7 code=true", "1000c+2 a.s:9 code=false",
	}
	if diff := cmp.Diff(want, describe(program)); diff != "" {
		t.Error(diff)
	}

	for _, c := range [][3]string{
		{"secret: rts", "bsr secret", "1:5 secret is not defined"},
		{"bsr mine", ".globl mine; mine: rts", "1:5 mine is not defined"},
		{".space 0x8001", "rts", "0:0 the library's code and data take 32772 bytes, over the limit of 32768"},
	} {
		log := &source.Log{}
		gnu.Assemble([]*source.File{source.NewLibrary("lib.s", c[0]), source.New("a.s", c[1])}, gnu.Options{}, log)
		if got := asmtest.Brief(log.Errors); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

func TestLinesOfPalmC(t *testing.T) {
	c := source.New("mixed.c", read(t, glob(t, "mixed.c")[0]))
	compiled := source.New("mixed.s", read(t, glob(t, "palmgcc_O0_g.s")[0]))
	log := &source.Log{}
	program := gnu.Assemble([]*source.File{compiled}, gnu.Options{FromC: map[*source.File]gnu.LineMap{compiled: {Main: c}}}, log)
	if program == nil {
		t.Fatal(log)
	}
	code := image(program)
	multiply := strings.Index(string(code), "\xc3\xfc\x00\x0d") // muls.w #13,%d1
	if span, _ := program.SpanAt(uint32(gnu.Origin + multiply)); !strings.Contains(span.Pos.Text(), "* 13") {
		t.Errorf("the multiplication by 13 is at %s: %s", span.Pos, span.Pos.Text())
	}
}

func TestRecognize(t *testing.T) {
	for text, want := range map[string]int{
		"move.w #1,%d0\nmovew sp@+,d1\nx: rts\n| move.w d0,d1\n.word 1":                                 3,
		"ADD R1,R1,#1\nAND R0,R0,#0\nLEA R0,A1\nJSR D1\nNOT R1,R1 ; move.w\nRET":                        0,
		"add $t0,$a0,$a1\nmove $a0,$sp\nadd.s $f0,$f1,$f2\nbeq $t0,$0,x\nsubi $a0,$a0,1\nmov.s $f0,$f1": 0,
		"mov eax,d1\nadd sp,4\njne a1\nlea esi,a0\nmovl %eax,%ebx\nret":                                 0,
	} {
		if got := gnu.Recognize(source.New("x", text)); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}
