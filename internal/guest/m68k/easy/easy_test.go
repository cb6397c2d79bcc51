package easy_test

import (
	"encoding/hex"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/asm"
	"perf/internal/guest/m68k/easy"
	"perf/internal/source"
)

// assemble takes lines parted by " / ", between a label above them and one below.
func assemble(t *testing.T, lines string) (*asm.Program, *source.Log) {
	t.Helper()
	text := "K equ 3\n org $1000\nback\n" + strings.ReplaceAll(lines, " / ", "\n") + "\nfwd\nLATE equ 2\n end back\n"
	src, err := source.Open(fstest.MapFS{
		"t.X68": {Data: []byte(text)}, "Part.x68": {Data: []byte(" nop\r\n")}, "a.bin": {Data: []byte{1, 2}},
		"lib/a.x68": {Data: []byte(" include b.x68\n include lib\\b.x68\n incbin a.bin")}, "lib/b.x68": {Data: []byte(" rts")},
	}, "t.X68", "t.X68")
	if err != nil {
		t.Fatal(err)
	}
	var log source.Log
	return easy.Assemble([]*source.File{src}, nil, &log), &log
}

// The bytes are those of EASy68K 5.15.4, but for SIMHALT, which 5.16 lengthened.
var encodings = [][2]string{
	{" MoVe.L D0, d1 the rest is a comment", "2200"},
	{" lea back ,a1 / * a comment /  ; another", "43f81000"},
	{".. / no.1 nop / etc...: rts", "4e714e75"},
	{"ADDI.B /  move d0,d1 , a comment", "3200"},
	{"  here: bra here", "60fe"},
	{"a nop / .x bra .x / b nop / .x bra .x", "4e7160fe4e7160fe"},
	{" dc.b $1f,%101,@17,'it''s',0", "1f050f6974277300"},
	{" dc.w 'abc' /  dc.l 'a' /  move #'AB',d0", "6162630061000000303c4142"},
	{" dc.b 1 /  nop", "014e71"},
	{" dc.b 1 /  ds.w 1 /  dc.w *", "011004"},
	{" dcb.w 2,K", "00030003"},
	{" dc.b 1+2*3,2*3&1,1!2<<2,7\\4,-1>>28,~0^1,(1+2)*3", "070209030ffe09"},
	{" move.b 2(a0,d1),(4,a1,a2.l)", "13b01002a804"},
	{" move ($f,a0,a1),d4 /  move.b (back,pc,a5),(a2)+", "3830900f14fbd0fa"},
	{" move 0(a0),(a1)+ /  lea back(pc),a0", "32e8000041fafffa"},
	{" movep (a0),d1 /  movep.l d0,(a1)", "0308000001c90000"},
	{" moveq #200,d0", "70c8"},
	{" btst #$8000,d3 /  bset #$101,(a0)", "0803000008d00001"},
	{" move.l #K,d0 /  move.l #LATE,d0 /  move.l #5.l,d0", "7003203c00000002203c00000005"},
	{" add #8,d0 /  addi.l #1,(a0) /  adda #K,a0 /  sub #LATE,d0", "50405290564804400002"},
	{" add #9,d0 /  and #9,d0 /  cmp #9,d0 /  cmp (a0)+,(a1)+", "06400009c07c0009b07c0009b348"},
	{" bra back /  bra fwd /  bra.l back /  bhs.s back", "60fe600000086000fff864f4"},
	{" jmp back /  jmp fwd /  jmp $8000", "4ef810004ef9000010104ef900008000"},
	{"SAVED reg d0-d2/a0 /  movem.l SAVED,-(sp)", "48e7e080"},
	{"SAVED reg d0,d6 /  movem.l SAVED,-(sp)", "48e78000"},
	{" movem.l (sp)+,a0-a5,d0-d7", "4cdf3f00"},
	{"N set 1 /  dc.b N / N set N+1 /  dc.b N / K equ 3", "0102"},
	{" offset 0 / x ds.w 1 / y ds.l 1 /  org * /  dc.b y", "02"},
	{" include 'Part.x68' /  incbin a.bin", "4e710102"},
	{" include lib/a.x68", "4e754e750102"},
	{" simhalt", "ffffffff"},
	{"M macro /  move.\\0 \\1,\\2 / l\\@ bra l\\@ /  endm /  M.b d0,<(a0,d1)> /  M d0,d1", "1180100060fe320060fe"},
	{"M macro /  dc.b NARG /  ifarg 2 /  mexit /  endc /  dc.b 9 /  endm /  M 1 /  M 1,2", "010902"},
	{" ifeq K-3 /  dc.b 1 /  endc /  iflt K /  dc.b 2 /  endc /  ifnc 'a','b' /  dc.b 3 /  endc", "0103"},
	{" if.l d0 <gt> #9 then.s /  nop /  else.s /  rts /  endi", "b0bc000000096f044e7160024e75"},
	{" if #9 <gt> d0 or <cs> then /  nop /  endi", "b07c00096d04640000044e71"},
	{" while d0 <ne> d1 and d0 <lo> (a0) do.s /  nop /  endw", "b0416708b05064044e7160f4"},
	{" repeat /  nop", "4e71"},
	{" repeat /  nop /  until <eq> do", "4e7166fc"},
	{" for d1 = #9 downto #1 by #2 do /  nop /  endf", "323c0009600000064e715541b27c00016cf6"},
	{" dbloop d1 = #4 /  nop /  unless <ne>", "323c00044e7157c9fffc"},
}

func TestEncodings(t *testing.T) {
	for _, each := range encodings {
		program, log := assemble(t, each[0])
		got := ""
		for i := 0; program != nil && i < len(program.Sections); i++ {
			got += hex.EncodeToString(program.Sections[i].Bytes)
		}
		if got != each[1] {
			t.Errorf("%q gives %s, want %s\n%s", each[0], got, each[1], log)
		}
	}
}

// The bytes are those of EASy68K 5.15.4, which warns of each of these and goes on.
func TestWhatEASy68KOnlyWarnsOf(t *testing.T) {
	for _, c := range []struct{ lines, bytes, warning string }{
		{" move.l #'ABCDE',d0", "203c42434445", "keeps only 'BCDE'"},
		{" move.l #$123456789,d0", "203c23456789", "keeps only $23456789"},
		{" move.l #99999999999,d0", "203c4876e7ff", "does not fit 32 bits"},
		{" move.w $12345.w,d0", "30382345", "this reaches $2345"},
		{" if d0 <eq> d1 /  nop /  endi", "b041660000044e71", "THEN is missing"},
		{" while d0 <eq> d1 /  nop /  endw", "b041660000064e7160f6", "DO is missing"},
		{" for d0 = #1 to #3 /  nop /  endf", "303c0001600000064e715240b07c00036ff6", "DO is missing"},
	} {
		program, log := assemble(t, c.lines)
		if program == nil || hex.EncodeToString(program.Sections[0].Bytes) != c.bytes || strings.Count(log.String(), c.warning) != 1 {
			t.Errorf("%s: want %s and %q, got %v and:\n%s", c.lines, c.bytes, c.warning, program != nil, log)
		}
	}
}

func TestErrorsNameTheCauseAndTheFix(t *testing.T) {
	for lines, want := range map[string]string{
		"move.l d0,d1":                       "column 1",
		"rts d0,d1":                          "indent rts",
		" loop move d0,d1":                   "a label must start in column 1",
		" mvoe d0,d1":                        "did you mean MOVE?",
		" move #FF,d0":                       "starts with $",
		" move #0x10,d0":                     "starts with $",
		" move %d0,d1":                       "no % in EASy68K",
		" move #1+ 2,d0":                     "a blank ends the operands",
		` dc.b "text"`:                       "single quotes",
		" ds.b LATE":                         "must be defined above",
		" dc.b 1/0":                          "divides by zero",
		"back nop / back nop":                "already defined",
		"a nop / .x nop / b bra .x":          "known only up to",
		" if d0 <eq> d1 then":                "this IF has no ENDI",
		" if d0 = d1 then /  endi":           "a condition such as <EQ>",
		" if <eq> then /  endif":             "did you mean ENDI?",
		" endw":                              "belongs to nothing",
		"M macro":                            "no ENDM",
		"M macro /  M /  endm /  M":          "does a macro use itself",
		" include t.X68":                     "include itself?",
		" dcb.l 4000000,0 /  dcb.l 300000,0": "over the limit of 16 MiB",
		" dc.b " + strings.Repeat("(", 500):  "nested deeper than",
	} {
		if program, log := assemble(t, lines); program != nil || !strings.Contains(log.String(), want) || strings.Contains(log.String(), "_$") {
			t.Errorf("%.40q: want %q in\n%s", lines, want, log)
		}
	}
}

func TestBitmapsMayFillMemory(t *testing.T) {
	if program, log := assemble(t, " dcb.l 1500000,0"); program == nil {
		t.Error(log)
	}
}

func TestAMissingIncludeIsTheOnlyError(t *testing.T) {
	if _, log := assemble(t, " bra fwd /  include absent.x68"); len(log.Errors) != 1 || !strings.Contains(log.String(), "absent.x68") {
		t.Errorf("got:\n%s", log)
	}
}

func TestAnOddStartIsRoundedUp(t *testing.T) {
	if program, log := assemble(t, " dc.b 1 / main: /  nop /  end main"); program == nil || program.Entry != 0x1002 {
		t.Errorf("got %+v: %s", program, log)
	}
}

func TestRecognize(t *testing.T) {
	for text, want := range map[string]bool{
		" ORG 0\nf RTS\n END f":                                        true,
		" ORG $1000\nSTART MOVE.B #1,D0\n END START":                   true,
		"\t.text\nmain: move.l %d0,%d1\n move.l #$10,%d0\n SIMHALT":    false,
		"main: move.l d0,d1\n rts":                                     false,
		"N EQU 3\n.code\nmain PROC\n add eax,N\nmain ENDP\n END main":  false,
		" .ORIG x3000\n ADD R0,R0,#1\n TRAP x25\n .END":                false,
		" .text\nmain: add.s $f0,$f1,$f2\n move $a0,$t0\nend: j end\n": false,
	} {
		if got := easy.Recognize(source.New("t.asm", text)) > 0; got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestOpeningFilesCountsAgainstTheLimit(t *testing.T) {
	const want = "with its macros, repeats and includes, the program is over the limit of 1048576 lines"
	for _, directive := range []string{"include Part.x68", "incbin a.bin"} {
		many := "M macro" + strings.Repeat(" /  "+directive, 110) + " /  endm" + strings.Repeat(" /  M", 100)
		if _, log := assemble(t, many); len(log.Errors) != 1 || log.Errors[0].Message != want {
			t.Errorf("%s: got %.300s", directive, log)
		}
	}
}

func TestNoBreakSpacesInCommentsAndStringsAreLeft(t *testing.T) {
	program, log := assemble(t, " dc.b '\xa0' a\u00a0comment /  rts another\xa0one")
	if program == nil || program.Sections[0].Bytes[0] != 0xa0 || len(log.Warnings) > 0 {
		t.Errorf("got %+v: %s", program, log)
	}
}
