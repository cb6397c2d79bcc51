package riscv

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/riscv/isa"
)

// The machine's registers are those of package isa, and then these.
const (
	fcsr = isa.Registers + iota
	ustatus
	uie
	utvec
	uscratch
	uepc
	ucause
	utval
	uip

	retired // instructions, if the program reads their count
	retiredHigh
	heapEnd      // Venus's
	mayInterrupt // a device has been told to
	nextLook     // when the devices are next asked
)

// plainCSRs are those that are a whole register, in the order above.
var plainCSRs = []uint32{isa.FCSR, isa.UStatus, isa.UIE, isa.UTVec, isa.UScratch, isa.UEPC, isa.UCause, isa.UTVal, isa.UIP}

func (p *processor) registers() []ir.Register {
	var list []ir.Register
	for n, name := range isa.GeneralNames {
		list = append(list, ir.Register{Name: name, Aliases: []string{fmt.Sprint("x", n)}})
	}
	list[isa.S0].Aliases = append(list[isa.S0].Aliases, "fp")
	for n, name := range isa.FloatNames {
		list = append(list, ir.Register{Name: name, Aliases: []string{fmt.Sprint("f", n)}}, ir.Register{Name: name + ".hi"})
	}
	for _, csr := range plainCSRs {
		register := ir.Register{Name: isa.CSRNames[csr]}
		if !p.isRARS() || csr == isa.FCSR && !p.uses.floatStatus { // then nobody keeps it up to date
			register.Kind = ir.Hidden
		}
		list = append(list, register)
	}
	for _, name := range []string{"retired", "retired, high", "heap end", "may interrupt"} {
		list = append(list, ir.Register{Name: name, Kind: ir.Hidden})
	}
	return append(list, ir.Register{Name: "next look", Kind: ir.Time})
}

// floats reads each floating-point register as a single if it holds one, and otherwise as a double.
func (p *processor) floats() []guest.Float {
	var floats []guest.Float
	for r := isa.F0; r < isa.Registers; r += 2 {
		format := ir.Double
		if p.m.Regs[r+1] == service.Box {
			format = ir.Single
		}
		floats = append(floats, guest.Float{Name: isa.Name(r), Value: p.host.Float(r, format), Single: format == ir.Single, Regs: []ir.Reg{r, r + 1}})
	}
	return floats
}
