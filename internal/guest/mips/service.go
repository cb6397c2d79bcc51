package mips

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/mips/isa"
)

// service is what a syscall does. It gets $a0, $a1 and $a2.
type service func(p *processor, a0, a1, a2 uint32) error

const (
	f0, f12 = isa.F0, isa.F0 + 12

	lastSPIMService = 17
)

// serviceRow has what a service reads and writes, besides its number.
type serviceRow struct {
	run           service
	reads, writes ir.RegSet
}

var services = func() map[uint32]serviceRow {
	const v0, a0, a1, a2 = isa.V0, isa.A0, isa.A1, isa.A2
	var none, character ir.RegSet
	character.Add(ir.Reg(a0), 0, 1)
	set := registerSet
	return map[uint32]serviceRow{
		1:  {(*processor).printInteger, set(a0), none},
		2:  {printFloat(single), set(f12), none},
		3:  {printFloat(double), set(f12, f12+1), none},
		4:  {(*processor).printText, set(a0), none},
		5:  {(*processor).readInteger, none, set(v0)},
		6:  {readFloat(single), none, set(f0)},
		7:  {readFloat(double), none, set(f0, f0+1)},
		8:  {(*processor).readString, set(a0, a1), none},
		9:  {(*processor).allocate, set(a0), set(v0)},
		10: {func(*processor, uint32, uint32, uint32) error { return machine.Halt(0) }, none, none},
		11: {(*processor).printCharacter, character, none},
		12: {(*processor).readCharacter, none, set(v0)},
		13: {(*processor).openFile, set(a0, a1), set(v0)},
		14: {(*processor).readFile, set(a0, a1, a2), set(v0)},
		15: {(*processor).writeFile, set(a0, a1, a2), set(v0)},
		16: {(*processor).closeFile, set(a0), none},
		17: {(*processor).exitWith, set(a0), none},

		30: {(*processor).tellTime, none, set(a0, a1)},
		31: {func(*processor, uint32, uint32, uint32) error { return nil }, none, none}, // a MIDI note, which nobody hears
		32: {(*processor).sleep, set(a0), none},
		33: {(*processor).waitForNote, none, none},
		34: {printAs("0x%08x"), set(a0), none},
		35: {printAs("%032b"), set(a0), none},
		36: {printAs("%d"), set(a0), none},

		// Any generator will do, so hardly anyone sets its number in $a0: that does not count as read.
		40: {drawing((*processor).setSeed), set(a1), none},
		41: {drawing((*processor).drawInteger), none, set(a0)},
		42: {(*processor).drawBelow, set(a1), set(a0)},
		43: {drawing((*processor).drawSingle), none, set(f0)},
		44: {drawing((*processor).drawDouble), none, set(f0, f0+1)},

		50: {(*processor).confirm, set(a0), set(a0)},
		51: {dialog((*processor).answerInteger), set(a0), set(a0, a1)},
		52: {dialog(answerFloat(single)), set(a0), set(f0, a1)},
		53: {dialog(answerFloat(double)), set(a0), set(f0, f0+1, a1)},
		54: {dialog((*processor).answerString), set(a0, a1, a2), set(a1)},
		55: {(*processor).tell, set(a0), none},
		56: {(*processor).tellInteger, set(a0, a1), none},
		57: {tellFloat(single), set(a0, f12), none},
		58: {tellFloat(double), set(a0, f12, f12+1), none},
		59: {(*processor).tellString, set(a0, a1), none},
	}
}()

// newSyscall makes the helper, which is given $v0. What else it reads depends on the service.
func (p *processor) newSyscall() *ir.Helper {
	return &ir.Helper{
		Name: "syscall", Run: p.serve, Writes: registerSet(isa.V0, isa.A0, isa.A1, f0, f0+1),
		Exactly: func(number uint32) (reads, writes ir.RegSet) { return services[number].reads, services[number].writes },
	}
}

func (p *processor) serve(number, _, _ uint32) (uint32, error) {
	run, regs := services[number].run, p.m.Regs
	switch {
	case run == nil:
		return 0, serviceErrorf("there is no service %d: put the service's number in $v0 before syscall", int32(number))
	case p.spim && number > lastSPIMService:
		return 0, serviceErrorf("SPIM has no service %d; MARS has: use --dialect mars", number)
	}
	return 0, run(p, regs[isa.A0], regs[isa.A1], regs[isa.A2])
}

func serviceErrorf(format string, args ...any) error {
	return &exception{cause: syscallCause, message: fmt.Sprintf(format, args...)}
}

func (p *processor) allocate(bytes, _, _ uint32) error {
	if int32(bytes) < 0 {
		return serviceErrorf("service 9 cannot allocate %d bytes", int32(bytes))
	}
	end := (p.heap + bytes + 3) &^ 3
	if end >= isa.DataEnd {
		return serviceErrorf("service 9 cannot allocate %d bytes: only %d are left on the heap", bytes, isa.DataEnd-4-p.heap)
	}
	p.m.Regs[isa.V0], p.heap = p.heap, end
	return nil
}

func (*processor) exitWith(code, _, _ uint32) error { return machine.Halt(int(int32(code))) }
