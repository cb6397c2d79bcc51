package x86

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/guest/x86/isa"
	"perf/internal/testkit/guesttest"
)

var manual = guesttest.Table{
	Guest: Guest{},
	Frame: ".686\n.model flat,stdcall\n.data\nm BYTE 256 DUP(0)\n.code\nhere:\nCODE\nnext: nop\naway: nop\nEND here\n",
	Flags: []string{"of", "sf", "zf", "af", "pf", "cf"},
	Start: "eax=0 ebx=0 ecx=0 edx=0 ebp=0 esi=m edi=m+10 esp=m+80",
}

// The tests against the processor and QEMU try far more operands, but need an x86 or an emulator to run.
func TestInstructionsAgainstTheManual(t *testing.T) {
	tested := map[string]bool{}
	for _, code := range manual.CheckFile(t, "testdata/instructions.txt") {
		in, ok := isa.Decode(code, 0)
		if !ok {
			t.Fatalf("%x does not decode", code)
		}
		tested[in.Op] = true
	}
	for name := range meanings {
		if !tested[name] {
			t.Errorf("%s has no row", name)
		}
	}
}

func TestConditionsAgainstTheManual(t *testing.T) {
	var rows strings.Builder
	for flags := range 16 {
		o, s, z, c := flags&8 != 0, flags&4 != 0, flags&2 != 0, flags&1 != 0
		p := z != c // parity combines with no other flag, so it need only differ from each
		bit := map[bool]int{true: 1}
		state := fmt.Sprintf("flags=%d%d%d0%d%d", bit[o], bit[s], bit[z], bit[p], bit[c])
		for name, holds := range map[string]bool{
			"o": o, "b": c, "e": z, "be": c || z, "s": s, "p": p, "l": s != o, "le": z || s != o,
		} {
			fmt.Fprintf(&rows, "set%s al; setn%s ah | %s | eax=%d0%d\n", name, name, state, bit[!holds], bit[holds])
		}
	}
	manual.Check(t, rows.String())
}
