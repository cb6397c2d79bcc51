package x86

import (
	"errors"
	"fmt"

	"perf/internal/asm"
	"perf/internal/guest/x86/irvine"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
	"perf/internal/guest/x86/x87"
	"perf/internal/ir"
	"perf/internal/machine"
)

type processor struct {
	m        *machine.Machine
	program  *asm.Program
	model    model
	landings []byte // for the 80386; see landingCosts
	fpu      *x87.FPU
	runtime  *irvine.Runtime
}

var errPastTheEnd = errors.New("the program ran past its last instruction: end main with exit, and every other procedure with ret")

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
	l := lifter{Builder: b, Inst: inst, p: p, pc: at.PC, mode: mode(at.Mode)}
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

// Recover adds the likely cause to a fault of memory.
func (p *processor) Recover(_ ir.Key, fault error) (ir.Key, error) {
	const smallNumber = 0x10000
	access, ok := errors.AsType[*machine.AccessError](fault)
	if !ok || access.Problem != machine.Unmapped {
		return ir.Key{}, fault
	}
	nearStack := max(access.Address, p.m.Regs[reg.ESP])-min(access.Address, p.m.Regs[reg.ESP]) < smallNumber
	switch {
	case access.Access == machine.Execute:
		fault = fmt.Errorf("jump to address %08Xh, where there is no code: at a ret, this means that pushes and pops do not pair up", access.Address)
	case nearStack && access.Address >= stackTop:
		fault = fmt.Errorf("%w: more was popped than pushed, or the access is past the top of the stack", fault)
	case nearStack && access.Address >= smallNumber:
		fault = fmt.Errorf("stack overflow: endless recursion, or pushes that are never popped (%w)", fault)
	case access.Address < smallNumber:
		fault = fmt.Errorf("%w: a register holds a small number instead of an address; is OFFSET missing?", fault)
	case access.Address >= firstData && access.Address < irvine.HeapBase:
		fault = fmt.Errorf("%w: this is far past the last variable; does a loop run too long?", fault)
	}
	return ir.Key{}, fault
}
