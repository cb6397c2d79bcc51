package assembler

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

// logOf assembles a source with "|" between its lines.
func logOf(text string, options Options) *source.Log {
	var log source.Log
	Assemble([]*source.File{source.New("t.asm", strings.ReplaceAll(text, "|", "\n"))}, options, &log)
	return &log
}

const orSPIM = " / 0 SPIM accepts this line: if the program was written for it, use --dialect spim"

func TestErrors(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"adde $t0, $t0, $t1", `1:1 "adde" is not an instruction / did you mean add?`},
		{"sycall", `1:1 "sycall" is not an instruction / did you mean syscall?`},
		{"loop", `1:1 "loop" is not an instruction / if it is a label, it needs a colon: "loop:"`},
		{"mov $t0, $t1", `1:1 "mov" is not an instruction / to copy a register, write move`},
		{"add t0, $t0, $t1", `1:5 "t0" is not a register / did you mean $t0?`},
		{"li $vo, 4", `1:4 "$vo" is not a register / did you mean $v0?`},
		{"lw $t0, 4($SP)", `1:11 "$SP" is not a register / did you mean $sp?`},
		{"move $t0, $zeor", `1:11 "$zeor" is not a register / did you mean $zero?`},
		{"li $t10, 4", `1:4 "$t10" is not a register / there are $v0-$v1, $a0-$a3, $t0-$t9, $s0-$s7, $zero, $sp, $fp, $gp, $ra and $f0-$f31`},
		{"sll $t0, $t0, 32", `1:15 32 is out of range: sll takes 0 to 31 here`},
		{"lui $t0, -1", `1:10 -1 is out of range: lui takes 0 to 65535 here / li puts any number in a register`},
		{"move $t0, 5", `1:1 move does not take these operands / write move register, register; li loads a number`},
		{"sw $t0, $t1", `1:1 sw does not take these operands / write sw register, address; an address in a register goes in parentheses: ($t1)`},
		{"addi $t0, 1", `1:1 addi does not take these operands / write addi register, register, number` + orSPIM},
		{"div $t0, 2", `1:1 div does not take these operands / write div register, register  or  div register, register, register  or  div register, register, number`},
		{"li $t0, 1 ; set it", `1:11 the character ';' cannot be used here / a comment starts with #`},
		{"N = 4", `1:3 the character '=' cannot be used here / a constant is defined like this: .eqv SIZE 4` + orSPIM},
		{"li $t0, 10h", `1:9 "10h" is neither a number nor a name / numbers are decimal, or hexadecimal after 0x; a name cannot start with a digit`},
		{"li $t0, 'ab'", `1:9 'ab' is not a character / a character is written 'A' or '\n'; a string goes between double quotes`},
		{"li $t0, –1", `1:9 – is an en dash, which a word processor puts in / retype it as -`},
		{".data|s: .asciiz \x93hi\x94", `2:12 “ is a curly quote, which a word processor puts in / retype it as "`},
		{"table: lw $t0, table+4", `1:16 MARS cannot read a + right after a name that ends in e, which it takes for an exponent / put a space before the +` + orSPIM},
		{"Loop: j loop", `1:9 there is no label "loop" / letter case matters in labels: did you mean Loop?`},
		{"finish: j finsih", `1:11 there is no label "finsih" / did you mean finish?`},
		{"x: nop|x: nop", `2:1 the label "x" is defined twice / 1 it was first defined here`},
		{"x: .half 1", `1:4 .half cannot be used among instructions / put .data above it, and .text above the code`},
		{`.data|s .asciiz "a"`, `2:1 "s" is not an instruction / if it is a label, it needs a colon: "s:"`},
		{`.data|.word "a"`, `2:7 .word takes whole numbers and labels, not "a" / a string needs .asciiz`},
		{".data|.float 1e39", `2:8 "1e39" is too large for a .float / use .double`},
		{".data|f:|.text|jal f", `4:5 "f" is at 0x10010000, which a jump cannot reach from here / if it labels code, see that .text stands above it`},
		{"nop|.text 0x400000|nop", `3:0 there is already an instruction at 0x00400000 / 1 it is this one` + orSPIM},
		{".macro m(%r)|li %r, 1|.end_macro|m(5)", `4:0 li does not take these operands / write li register, number / 2 in the macro m`},
		{".macro m(%r)|.end_macro|m(4($sp))", `3:1 the macro "m" takes 1 argument, not 4 / an argument is one word, number or string: 4($sp) counts as four, and -1 after a name as two / 1 it is defined here`},
		{"m|.macro m|.end_macro", `1:1 "m" is not an instruction / a macro must be defined above its first use / 2 it is defined here`},
		{".macro m|nop", `1:8 this macro has no .end_macro`},
		{".eqv A 1|.eqv A 2", `2:6 "A" already stands for something else / 1 it was defined here`},
		// MARS's order of phases, with none hiding another.
		{"j away|frob $t0|nop @", "3:5 the character '@' cannot be used here\n2:1 \"frob\" is not an instruction\n1:3 there is no label \"away\""},
	} {
		if got := asmtest.BriefWithNotes(logOf(test.text, Options{}).Errors); got != test.want {
			t.Errorf("%s:\ngot  %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestErrorsOfSPIM(t *testing.T) {
	for text, want := range map[string]string{
		"nop":                    "0:0 SPIM starts a program at the label main, and there is none",
		"main: subi $t0, $t0, 1": `1:7 "subi" is not an instruction / did you mean sub? / 0 MARS accepts this line: if the program was written for it, use --dialect mars`,
	} {
		if got := asmtest.BriefWithNotes(logOf(text, Options{SPIM: true}).Errors); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"li\u00a0$t0,\u00a01": "1:3 this is a no-break space, which MARS would refuse / they come with text pasted from a handout: replace them all with ordinary spaces",
		`.data|.asciz "a"`:    `2:1 there is no directive ".asciz", so the line is ignored / did you mean .ascii?`,
		".data|li $t0, 1":     "2:1 this line is in the data segment, so MARS leaves it out / put .text above the code",
		".data|.byte 255 256": "2:11 256 does not fit in a .byte, so only its low bits are kept",
		"divu $ $t0, $t1":     "1:6 MARS takes a $ by itself for $zero",
		"add: b add":          "1:8 MARS's b goes nowhere when its label is named like an instruction / rename the label, or use j",
		".data|año: .byte 1":  "",
	} {
		if log := logOf(text, Options{}); asmtest.BriefWithNotes(log.Warnings) != want || log.Failed() {
			t.Errorf("%s:\ngot  %swant %s", text, log, want)
		}
	}
}

func TestLimits(t *testing.T) {
	doubling := func(first, next string) string {
		for i := range 40 {
			first += fmt.Sprintf(next, i+1, i)
		}
		return first
	}
	for text, want := range map[string]string{
		".macro m|m|m|.end_macro|m": `the macro "m" uses itself`,
		".eqv A C|.eqv C A|A":       `"C" is defined in terms of itself, or through over 100 other names`,
		".data|.word 0:1000000000":  "the program's code and data are over the limit of 4 MiB",
		".data|.space 2000000000":   "2000000000 bytes are over the limit of 4 MiB that the data segment holds",
		doubling(".macro m0|.end_macro", "|.macro m%d|m%d|m%[2]d|.end_macro") + "|m40": "with its macros, repeats and includes, the program is over the limit of 1048576 lines",
		doubling(".eqv c0 1", "|.eqv c%d c%d c%[2]d") + "|.data|.byte c40":             "with its macros, repeats and includes, the program is over the limit of 64 MiB of text",
	} {
		if log := logOf(text, Options{}); len(log.Errors) != 1 || log.Errors[0].Message != want {
			t.Errorf("%.40s:\ngot  %.300s\nwant %s", text, asmtest.BriefWithNotes(log.Errors), want)
		}
	}
}

func TestIncludes(t *testing.T) {
	folder := fstest.MapFS{
		"twice.asm":   {Data: []byte(".include \"LIB\\M.asm\"\n.include \"lib/m.asm\"\nm")},
		"lib/m.asm":   {Data: []byte(".macro m\nnop\n.end_macro")},
		"self.asm":    {Data: []byte(`.include "self.asm"`)},
		"outside.asm": {Data: []byte(`.include "../m.asm"`)},
	}
	for file, want := range map[string]string{
		"twice.asm":   `2:10 "lib/m.asm" is already part of this file / MARS lets a file be included only once`,
		"self.asm":    `1:10 "self.asm" is already part of this file / MARS lets a file be included only once`,
		"outside.asm": `1:10 "../m.asm" lies outside the program's folder`,
	} {
		src, err := source.Open(folder, file, file)
		if err != nil {
			t.Fatal(err)
		}
		var log source.Log
		if Assemble([]*source.File{src}, Options{}, &log); asmtest.BriefWithNotes(log.Errors) != want {
			t.Errorf("%s:\ngot  %s\nwant %s", file, asmtest.BriefWithNotes(log.Errors), want)
		}
	}
}
