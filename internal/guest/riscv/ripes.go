package riscv

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/riscv/isa"
)

func ripesFarewell(code uint32) string { return fmt.Sprintf("\nProgram exited with code: %d\n", code) }

func (p *processor) ripesServices() service.Table {
	rars, t := p.rarsServices(), service.Table{}
	for _, number := range []uint32{1, 4, 11, 30, 34, 35, 36, getDirectory, seek, service.Exit} {
		t[number] = rars[number]
	}
	for _, number := range renumbered {
		t[number] = rars[number]
	}
	p.host.OpenMode = service.UnixMode
	t.Replace(34, p.host.PrintAs("0x%04x"))
	t.Replace(35, p.host.PrintAs("0b%032b"))
	t.Replace(exitWith, p.exitRipes)
	t.Replace(service.Exit, func(_, _, _ uint32) error { return p.exitRipes(0, 0, 0) })

	var none ir.RegSet
	succeed := func(_, _, _ uint32) error {
		p.host.Return(0)
		return nil
	}
	t[2] = service.NewRow("print a float", p.printBitsAsFloat, ir.Set(isa.A0), none)
	t[31] = service.NewRow("count the cycles", p.tellCycles, none, ir.Set(isa.A0, isa.A1))
	t[80] = service.NewRow("describe a file", succeed, none, ir.Set(isa.A0))
	t[214] = service.NewRow("move the heap's end", succeed, ir.Set(isa.A0), ir.Set(isa.A0))
	return t
}

func (p *processor) exitRipes(code, _, _ uint32) error {
	return cmp.Or(p.m.Console.Print(ripesFarewell(code)), machine.Halt(int(int32(code))))
}

// printBitsAsFloat has Qt's format, which is printf's %g.
func (p *processor) printBitsAsFloat(bits, _, _ uint32) error {
	text := strconv.FormatFloat(ir.Single.Decode(bits, 0), 'g', 6, 64)
	return p.m.Console.Print(strings.ToLower(strings.TrimPrefix(text, "+")))
}

func (p *processor) tellCycles(_, _, _ uint32) error {
	cycles := p.m.Cycles()
	p.m.Regs[isa.A0], p.m.Regs[isa.A1] = uint32(cycles), uint32(cycles>>32)
	return nil
}
