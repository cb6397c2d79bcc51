package mips

import (
	"errors"
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/timing"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/mips/isa"
)

// exception is a fault that a handler in .ktext may take.
type exception struct {
	cause   uint32 // as the Cause register shows it
	message string
	address uint32 // of a load or store
}

func (e *exception) Error() string { return e.message }

const (
	noCause       = 0 // MARS enters the handler without telling it anything
	loadCause     = 4 << 2
	storeCause    = 5 << 2
	syscallCause  = 8 << 2
	breakCause    = 9 << 2
	overflowCause = 12 << 2
	trapCause     = 13 << 2

	causeBits = 0x37c // those that an exception replaces
)

var interruptCauses = [...]uint32{service.Keyboard: 1 << 8, service.Display: 1 << 9}

// The bits of the Status register.
const (
	interruptsAllowed = 1
	inException       = 2
	initialStatus     = 0xff11
)

// Recover implements [machine.Processor].
func (p *processor) Recover(at ir.Key, fault error) (ir.Key, error) {
	if access, ok := errors.AsType[*machine.AccessError](fault); ok && access.Access != machine.Execute {
		fault = p.addressError(at.PC, access)
	}
	e, ok := errors.AsType[*exception](fault)
	switch {
	case !ok:
		return ir.Key{}, fault
	case p.host.HasHandler:
		p.enterHandler(at.PC, e)
		return ir.Key{PC: p.memory.Handler()}, nil
	case p.spim && e.cause == overflowCause:
		return ir.Key{PC: at.PC + 4}, p.m.Console.Print("  Exception 12  [Arithmetic overflow]  occurred and ignored\n")
	}
	return ir.Key{}, fault
}

func (p *processor) enterHandler(from uint32, e *exception) {
	if e.cause == noCause {
		return
	}
	regs := p.m.Regs
	regs[exceptionPC], regs[cause] = from, regs[cause]&^causeBits|e.cause
	regs[status] |= inException
	if e.cause == loadCause || e.cause == storeCause {
		regs[badAddress] = e.address
	}
}

// addressError puts a fault of memory in the terms of the instruction or service that met it.
func (p *processor) addressError(pc uint32, access *machine.AccessError) *exception {
	e := &exception{cause: loadCause, address: access.Address}
	in, _ := p.instructionAt(pc)
	who, origin := fmt.Sprintf("service %d", p.m.Regs[isa.V0]), ""
	if in.Class == timing.Load || in.Class == timing.Store {
		base := in.Register(2)
		who, e.address = in.Name, p.m.Regs[base]+in.Operands[1]
		if base != isa.Zero && base != isa.AT {
			origin = fmt.Sprintf(" (%s is 0x%08x)", base, p.m.Regs[base])
		}
	}
	verb := "read"
	if access.Access == machine.Write || in.Class == timing.Store {
		e.cause, verb = storeCause, "write"
	}
	e.message = fmt.Sprintf("%s cannot %s address 0x%08x%s: %s", who, verb, e.address, origin, p.whyNot(in, access))
	return e
}

func (p *processor) whyNot(in isa.Instruction, access *machine.AccessError) string {
	switch {
	case in.Class == timing.Load && in.Register(2) == isa.Zero && !p.memory.Compact:
		return fmt.Sprintf("%s takes a number as an address; to get the number itself, use li", in.Name)
	case access.Problem == machine.Misaligned && in.Fields[0].Kind == isa.Double:
		return fmt.Sprintf("a double's address must be a multiple of %d", p.doubleAlignment())
	}
	return p.host.WhyNot(access)
}

// noInstruction is what comes of fetching from an address at which nothing was assembled.
func (p *processor) noInstruction(address uint32) error {
	switch {
	case address == 0 && p.spim:
		return errors.New("jump to address 0, where there is no code")
	case address == 0:
		return errors.New("jump to address 0: MARS does not call main, so jr $ra cannot end a program; " +
			"end it with li $v0, 10 and syscall, or use --dialect spim")
	case address%4 != 0 || !p.memory.IsText(address):
		return fmt.Errorf("jump to address 0x%08x, where there is no code", address)
	case p.spim:
		return errors.New("the program ran past its last instruction; end main with jr $ra")
	}
	return machine.Halt(0) // MARS calls this dropping off the bottom
}
