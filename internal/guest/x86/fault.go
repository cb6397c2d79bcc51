package x86

import (
	"errors"
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/x86/irvine"
	"perf/internal/guest/x86/reg"
)

var errPastTheEnd = errors.New("the program ran past its last instruction: end main with exit, and every other procedure with ret")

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
