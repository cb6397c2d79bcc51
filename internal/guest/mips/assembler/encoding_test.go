package assembler

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/mars"
	"perf/internal/guest/mips/isa"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

// surroundings are those in which MARS assembled each recorded statement.
const surroundings = `.data 0x10010020
near: .word 0
.data 0x10017ffc
edge: .word 0
far: .word 0
.text
back: nop
%s
.text 0x00400100
fwd: nop
`

// words returns a statement's machine words in hexadecimal, or "error".
func words(statement string, options Options) string {
	src := source.New("t.asm", fmt.Sprintf(surroundings, statement)+"main:\n")
	program := Assemble([]*source.File{src}, options, &source.Log{})
	if program == nil {
		return "error"
	}
	var list []string
	for _, span := range program.Spans {
		if span.Pos.Source == src && span.Pos.Line == 8 {
			list = append(list, fmt.Sprintf("%08x", binary.LittleEndian.Uint32(bytesAt(program, span.Address))))
		}
	}
	return strings.Join(list, " ")
}

func bytesAt(program *asm.Program, address uint32) []byte {
	for _, section := range program.Sections {
		if offset := address - section.Address; offset < uint32(len(section.Bytes)) {
			return section.Bytes[offset:]
		}
	}
	return nil
}

func TestRecordedEncodings(t *testing.T) {
	asmtest.CheckEncodings(t, "mips-encodings.tsv", 2000, func(statement string) string { return words(statement, Options{}) })
}

func TestDisassemblyAssemblesToTheSameWord(t *testing.T) {
	const address = mars.TextBase + 4
	for _, op := range isa.Table {
		in := isa.Instruction{Op: op, Operands: [3]uint32{2, 4, 6}}
		if n := len(op.Fields) - 1; n >= 0 && (op.Fields[n].Kind == isa.Offset || op.Fields[n].Kind == isa.Target) {
			in.Operands[n] = 0x00400100
		}
		word := in.Encode(address)
		decoded, ok := isa.Decode(word, address)
		if !ok || decoded.Op != op {
			t.Fatalf("%s: %08x does not decode to it", op.Name, word)
		}
		text := strings.Replace(decoded.String(), "0x00400100", "fwd", 1)
		if got := words(text, Options{}); got != fmt.Sprintf("%08x", word) {
			t.Errorf("%s: got %s, want %08x", text, got, word)
		}
	}
}

// The words are those that SPIM 8.0 lists, or MARS with delayed branching on.
func TestEncodingsUnderOptions(t *testing.T) {
	spim, delayed := Options{SPIM: true}, Options{DelayedBranch: true}
	for _, test := range []struct {
		options         Options
		statement, want string
	}{
		{spim, "addi $t0, 5", "21080005"},
		{spim, "slt $t0, $t1, 5", "29280005"},
		{spim, "sll $t0, $t1, $t2", "01494004"},
		{spim, "l.s $f0, 4($sp); l.d $f0, 4($sp)", "c7a00004 d7a00004"},
		{spim, "li.d $f2, 0.1", "3c019999 3421999a 44811000 3c013fb9 34219999 44811800"},
		{spim, "N = 4; addi $t0, $t0, -N", "2108fffc"},
		{spim, "j $ra", "03e00008"},
		{spim, "add $s8, $t0", "error"},
		{spim, "subi $t0, $t0, 1", "error"},
		{spim, "ADD $t0, $t0, $t0", "error"},
		{spim, ".eqv N 4", "error"},
		{delayed, "div $t0, $t1, $t2", "15400002 00000000 0000000d 012a001a 00004012"},
	} {
		if got := words(test.statement, test.options); got != test.want {
			t.Errorf("%s with %+v: got %s, want %s", test.statement, test.options, got, test.want)
		}
	}
}
