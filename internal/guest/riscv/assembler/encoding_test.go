package assembler

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"perf/internal/guest/mars"
	"perf/internal/guest/riscv/isa"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

// surroundings are those in which RARS assembled each recorded statement.
const surroundings = `.data 0x10010020
near: .word 0
.data 0x100107fc
edge: .word 0, 0
far: .word 0
.text
back: nop
%s
.text 0x00400100
fwd: nop
.text 0x00401000
mid: nop
distant: nop
`

// wordsOn returns the machine words of one line in hexadecimal, or "error".
func wordsOn(text string, line int, dialect string) string {
	program := Assemble([]*source.File{source.New("t.asm", text)}, Options{Dialect: dialect}, &source.Log{})
	if program == nil {
		return "error"
	}
	var list []string
	for _, span := range program.Spans {
		for _, section := range program.Sections {
			if offset := span.Address - section.Address; span.Pos.Line == line && offset < uint32(len(section.Bytes)) {
				list = append(list, fmt.Sprintf("%08x", binary.LittleEndian.Uint32(section.Bytes[offset:])))
			}
		}
	}
	return strings.Join(list, " ")
}

func wordsInRARS(statement string) string {
	return wordsOn(fmt.Sprintf(surroundings, statement), 8, RARS)
}

func TestRecordedEncodings(t *testing.T) {
	asmtest.CheckEncodings(t, "riscv-encodings.tsv", 1700, wordsInRARS)
}

func TestDisassemblyAssemblesToTheSameWord(t *testing.T) {
	const address = mars.TextBase + 4
	for _, op := range isa.Table() {
		in := isa.Instruction{Op: op, Operands: [5]uint32{2, 4, 3, 1, 0}}
		if op.Has(isa.Target) {
			in.Operands[len(op.Fields)-1] = 0x00400100
		}
		word := in.Encode(address)
		decoded, ok := isa.Decode(word, address)
		if !ok || decoded.Op != op {
			t.Fatalf("%s: %08x does not decode to it", op.Name, word)
		}
		text := strings.Replace(decoded.String(), "0x00400100", "fwd", 1)
		if got := wordsInRARS(text); got != fmt.Sprintf("%08x", word) {
			t.Errorf("%s: got %s, want %08x", text, got, word)
		}
	}
}
