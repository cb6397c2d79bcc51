package mips

import (
	"strconv"

	"perf/internal/core/ir"
	"perf/internal/guest/mips/isa"
)

// The machine's registers are those of package isa, and then these.
const (
	badAddress = ir.Reg(isa.Registers + iota)
	status
	cause
	exceptionPC
	delayedTarget // of a jr or jalr, during its delay slot
	mayInterrupt  // a device has been told to
	nextLook      // when the devices are next asked
)

// controlRegisters are those of coprocessor 0, by number.
var controlRegisters = map[uint32]ir.Reg{8: badAddress, 12: status, 13: cause, 14: exceptionPC}

var registers = func() []ir.Register {
	var list []ir.Register
	for r := range isa.Register(isa.Registers) {
		register := ir.Register{Name: r.String()}
		switch {
		case r < isa.HI:
			register.Aliases = []string{register.Name[1:], "$" + strconv.Itoa(int(r))}
		case r >= isa.Flag0:
			register.Kind = ir.Flag
		case r >= isa.F0:
			register.Aliases = []string{register.Name[1:]}
		}
		list = append(list, register)
	}
	return append(list,
		ir.Register{Name: "vaddr"}, ir.Register{Name: "status"}, ir.Register{Name: "cause"}, ir.Register{Name: "epc"},
		ir.Register{Name: "delayed target", Kind: ir.Hidden},
		ir.Register{Name: "may interrupt", Kind: ir.Hidden},
		ir.Register{Name: "next look", Kind: ir.Time})
}()
