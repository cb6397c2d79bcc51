package m68k

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/core/machine"
	"perf/internal/testkit/guesttest"
)

var manual = guesttest.Table{
	Guest:      Guest{},
	Frame:      "here:\nCODE\nnext: nop\n nop\naway: rts\n.data\nm: .space 256\n",
	Flags:      []string{"x", "n", "z", "v", "c"},
	Start:      "a0=m a1=m+10 sp=m+80 system=2700",
	NewMachine: bareMachine,
}

// bareMachine has memory at every address, and so a table of exception vectors.
func bareMachine(t *testing.T, program *asm.Program) *machine.Machine {
	t.Helper()
	m, err := newMachine(program, machine.Segment{Size: addressBus + 1})
	if err != nil {
		t.Fatal(err)
	}
	m.Processor = processor{m, environment{vectored: true}}
	return m
}

func TestInstructionsAgainstTheManual(t *testing.T) {
	tested := map[string]bool{}
	for _, code := range manual.CheckFile(t, "testdata/instructions.txt") {
		fetch := func(address uint32) (uint32, error) { return uint32(binary.BigEndian.Uint16(code[address:])), nil }
		in, err := decode(fetch, 0)
		if err != nil {
			t.Fatal(err)
		}
		tested[in.bits] = true
	}
	for _, op := range opcodes {
		if !tested[op.bits] {
			t.Errorf("%s (%s) has no row", op.name, op.bits)
		}
	}
}

func TestConditionsAgainstTheManual(t *testing.T) {
	var rows strings.Builder
	for flags := range 16 {
		n, z, v, c := flags&8 != 0, flags&4 != 0, flags&2 != 0, flags&1 != 0
		for name, holds := range map[string]bool{
			"t": true, "f": false, "hi": !c && !z, "ls": c || z, "cc": !c, "cs": c, "ne": !z, "eq": z,
			"vc": !v, "vs": v, "pl": !n, "mi": n, "ge": n == v, "lt": n != v, "gt": n == v && !z, "le": n != v || z,
		} {
			result := "d0=0"
			if holds {
				result = "d0=ff"
			}
			fmt.Fprintf(&rows, "s%s %%d0 | d0=55 flags=%05b | %s\n", name, flags, result)
		}
	}
	manual.Check(t, rows.String())
}
