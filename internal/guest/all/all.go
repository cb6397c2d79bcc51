// Package all lists the guests.
package all

import (
	"perf/internal/guest"
	"perf/internal/guest/lc3"
	"perf/internal/guest/m68k"
	"perf/internal/guest/mips"
	"perf/internal/guest/riscv"
	"perf/internal/guest/x86"
)

// Guests has one line for each.
var Guests = []guest.Guest{
	m68k.Guest{},
	lc3.Guest{},
	mips.Guest{},
	x86.Guest{},
	riscv.Guest{},
}
