package lc3

import (
	"perf/internal/core/ir"
	"perf/internal/guest"
)

const (
	haltVector   = 0x25
	printNVector = 0x30 // p3os's
)

// services is the traps that every operating system has, by vector. Each is a routine in LC-3 code, so it also
// changes the condition codes and, in the second edition, R7; and it may use the stack.
var services = func() *guest.Services {
	input := func(name string) guest.Service {
		return guest.Service{Name: name, Optional: ir.Set(r6), Writes: ir.Set(r0, r7)}
	}
	output := func(name string) guest.Service {
		return guest.Service{Name: name, Reads: ir.Set(r0), Optional: ir.Set(r6), Writes: ir.Set(r7)}
	}
	return &guest.Services{ByNumber: map[uint32]guest.Service{
		0x20:       input("GETC"),
		0x21:       output("OUT"),
		0x22:       output("PUTS"),
		0x23:       input("IN"),
		0x24:       output("PUTSP"),
		haltVector: {Name: "HALT", Ends: true},
	}}
}()
