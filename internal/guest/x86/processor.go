package x86

import (
	"fmt"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/x86/irvine"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/masm"
	"perf/internal/guest/x86/x87"
)

type processor struct {
	m        *machine.Machine
	program  *asm.Program
	model    model
	landings []byte // for the 80386; see landingCosts
	fpu      *x87.FPU
	runtime  *irvine.Runtime
}

func (p *processor) Lift(b *ir.Builder, at ir.Key) error {
	room, err := p.codeAt(at.PC)
	if err != nil {
		return err
	}
	code := p.m.Peek(at.PC, min(room, isa.MaxLen))
	inst, ok := isa.Decode(code, at.PC)
	for i := range uint32(max(inst.Len, 1)) {
		if _, err := p.m.Fetch(at.PC+i, 1); err != nil {
			return err
		}
	}
	if !ok {
		b.Describe(at.PC+1, ir.Other)
		b.Fail(fmt.Errorf("the bytes % X are no instruction that runs here: did the program run into data in .code?", code[:min(len(code), 4)]))
		return nil
	}
	l := lifter{Builder: b, Instruction: inst, p: p, pc: at.PC, mode: mode(at.Mode)}
	l.run()
	return nil
}

// codeAt returns how many bytes of code there are from an address on. As under Windows, data cannot be run.
func (p *processor) codeAt(address uint32) (uint32, error) {
	for _, section := range p.program.Sections {
		if offset, size := address-section.Address, uint32(len(section.Bytes)); section.Code && offset < size {
			return size - offset, nil
		}
	}
	if missing, _ := p.program.Private.(masm.Missing); missing[address] != "" {
		return 0, fmt.Errorf("no file defines %s, and it is not a supported library or Windows call: if another file defines it, name that file too", missing[address])
	}
	if address == p.codeEnd() {
		return 0, errPastTheEnd
	}
	return 0, &machine.AccessError{Access: machine.Execute, Address: address}
}

// codeEnd returns the address after the program's last instruction, or that of an entry with none.
func (p *processor) codeEnd() uint32 {
	end := p.program.Entry
	for _, section := range p.program.Sections {
		if section.Code {
			end = max(end, section.Address+uint32(len(section.Bytes)))
		}
	}
	return end
}

func (p *processor) Snapshot() (restore func()) {
	fpu, restoreRuntime := *p.fpu, p.runtime.Snapshot()
	return func() {
		*p.fpu = fpu
		restoreRuntime()
	}
}
