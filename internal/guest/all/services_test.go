package all_test

import (
	"testing"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/guest/m68k"
	"perf/internal/guest/mips"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

// Each program's first instruction is privileged but calls nothing, and its second is a system call.
func TestOnlySystemCallsCallServices(t *testing.T) {
	for _, c := range []struct {
		guest          guest.Guest
		text, register string
		value, number  uint32
	}{
		{mips.Guest{}, "mfc0 $t0,$12\nsyscall\n", "v0", 10, 10},
		{m68k.Guest{}, " ORG $1000\nf ANDI #0,CCR\n TRAP #15\n END f\n", "d0", 0xffff09, 9},
	} {
		options := guest.Options{Model: c.guest.Info().Models[0]}
		program := guesttest.Assemble(t, c.guest, options, source.New("f.s", c.text))
		system := guesttest.Boot(t, c.guest, program, options, "interp")
		address := program.Entry
		for _, want := range []bool{false, true} {
			in, err := system.Lifted(ir.Key{PC: address})
			if err != nil || system.CallsService(in) != want {
				t.Fatalf("%s: at %#x, want a service: %t; error: %v", c.text, address, want, err)
			}
			address = in.Next
		}
		reg, err := system.Register(c.register)
		if err != nil {
			t.Fatal(err)
		}
		system.Regs[reg] = c.value
		if got := system.ServiceNumber(); got != c.number || !system.Services.ByNumber[got].Ends {
			t.Errorf("%s: the service is %d, want %d, which ends the program", c.text, got, c.number)
		}
	}
}
