package mips

import (
	"strings"
	"testing"

	"perf/internal/guest/mips/isa"
	"perf/internal/testkit/guesttest"
)

func TestInstructionsAgainstTheManual(t *testing.T) {
	manual := guesttest.Table{
		Guest: Guest{},
		Frame: ".data\nm: .space 64\n.text\nhere: CODE\nnext: nop\naway: nop\n",
		Flags: []string{strings.TrimPrefix(isa.Flag0.String(), "$")},
		Start: "s0=m",
	}
	tested := map[string]bool{}
	for _, code := range manual.CheckFile(t, "testdata/instructions.txt") {
		mnemonic, _, _ := strings.Cut(Guest{}.Disassemble(code, 0), " ")
		tested[mnemonic] = true
	}
	for _, op := range isa.Table {
		if !tested[op.Name] {
			t.Errorf("%s has no row", op.Name)
		}
	}
}
