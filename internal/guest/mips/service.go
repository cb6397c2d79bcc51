package mips

import (
	"fmt"
	"sync"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/mips/isa"
)

// service is what a syscall does. It gets $a0, $a1 and $a2.
type service func(p *processor, a0, a1, a2 uint32) error

const (
	f0, f12 = isa.F0, isa.F0 + 12

	exitService, exitWithService = 10, 17
	lastSPIMService              = 17
)

// serviceRow is a [guest.Service], with the code that runs it.
type serviceRow struct {
	name                    string
	run                     service
	reads, writes, optional ir.RegSet
}

var serviceRows = func() map[uint32]serviceRow {
	const v0, a0, a1, a2, a3 = isa.V0, isa.A0, isa.A1, isa.A2, isa.A2 + 1
	var none, character ir.RegSet
	character.Add(ir.Reg(a0), 0, 1)
	set := registerSet
	return map[uint32]serviceRow{
		1:  {"print an integer", (*processor).printInteger, set(a0), none, none},
		2:  {"print a float", printFloat(single), set(f12), none, none},
		3:  {"print a double", printFloat(double), set(f12, f12+1), none, none},
		4:  {"print a string", (*processor).printText, set(a0), none, none},
		5:  {"read an integer", (*processor).readInteger, none, set(v0), none},
		6:  {"read a float", readFloat(single), none, set(f0), none},
		7:  {"read a double", readFloat(double), none, set(f0, f0+1), none},
		8:  {"read a string", (*processor).readString, set(a0, a1), none, none},
		9:  {"allocate", (*processor).allocate, set(a0), set(v0), none},
		10: {"exit", (*processor).exit, none, none, none},
		11: {"print a character", (*processor).printCharacter, character, none, none},
		12: {"read a character", (*processor).readCharacter, none, set(v0), none},
		13: {"open a file", (*processor).openFile, set(a0, a1), set(v0), none},
		14: {"read a file", (*processor).readFile, set(a0, a1, a2), set(v0), none},
		15: {"write a file", (*processor).writeFile, set(a0, a1, a2), set(v0), none},
		16: {"close a file", (*processor).closeFile, set(a0), none, none},
		17: {"exit with a code", (*processor).exitWith, set(a0), none, none},

		30: {"time of day", (*processor).tellTime, none, set(a0, a1), none},
		31: {"play a note", (*processor).playNote, none, none, set(a0, a1, a2, a3)},
		32: {"sleep", (*processor).sleep, set(a0), none, none},
		33: {"play a note and wait", (*processor).waitForNote, none, none, set(a0, a1, a2, a3)},
		34: {"print in hexadecimal", printAs("0x%08x"), set(a0), none, none},
		35: {"print in binary", printAs("%032b"), set(a0), none, none},
		36: {"print unsigned", printAs("%d"), set(a0), none, none},

		// Any generator will do, so hardly anyone sets its number in $a0.
		40: {"set the seed", drawing((*processor).setSeed), set(a1), none, set(a0)},
		41: {"random integer", drawing((*processor).drawInteger), none, set(a0), set(a0)},
		42: {"random integer in a range", (*processor).drawBelow, set(a1), set(a0), set(a0)},
		43: {"random float", drawing((*processor).drawSingle), none, set(f0), set(a0)},
		44: {"random double", drawing((*processor).drawDouble), none, set(f0, f0+1), set(a0)},

		50: {"confirm", (*processor).confirm, set(a0), set(a0), none},
		51: {"ask for an integer", dialog((*processor).answerInteger), set(a0), set(a0, a1), none},
		52: {"ask for a float", dialog(answerFloat(single)), set(a0), set(f0, a1), none},
		53: {"ask for a double", dialog(answerFloat(double)), set(a0), set(f0, f0+1, a1), none},
		54: {"ask for a string", dialog((*processor).answerString), set(a0, a1, a2), set(a1), none},
		55: {"show a message", (*processor).tell, set(a0), none, set(a1)},
		56: {"show an integer", (*processor).tellInteger, set(a0, a1), none, none},
		57: {"show a float", tellFloat(single), set(a0, f12), none, none},
		58: {"show a double", tellFloat(double), set(a0, f12, f12+1), none, none},
		59: {"show a string", (*processor).tellString, set(a0, a1), none, none},
		60: {"clear the screen", (*processor).clearScreen, none, none, none},
	}
}()

var services = sync.OnceValue(func() *guest.Services {
	s := &guest.Services{ByNumber: make(map[uint32]guest.Service, len(serviceRows)), Register: ir.Reg(isa.V0), Size: 4}
	for number, row := range serviceRows {
		s.ByNumber[number] = guest.Service{
			Name: row.name, Reads: row.reads, Writes: row.writes, Optional: row.optional,
			Ends: number == exitService || number == exitWithService,
		}
	}
	return s
})

func (p *processor) serve(number uint32) error {
	run, regs := serviceRows[number].run, p.m.Regs
	switch {
	case run == nil:
		return serviceErrorf("there is no service %d: put the service's number in $v0 before syscall", int32(number))
	case p.spim && number > lastSPIMService:
		return serviceErrorf("SPIM has no service %d; MARS has: use --dialect mars", number)
	}
	return run(p, regs[isa.A0], regs[isa.A1], regs[isa.A2])
}

func serviceErrorf(format string, args ...any) error {
	return &exception{cause: syscallCause, message: fmt.Sprintf(format, args...)}
}

func (p *processor) allocate(bytes, _, _ uint32) error {
	if int32(bytes) < 0 {
		return serviceErrorf("service 9 cannot allocate %d bytes", int32(bytes))
	}
	end := (p.heap + bytes + 3) &^ 3
	if end >= p.memory.Data.End() {
		return serviceErrorf("service 9 cannot allocate %d bytes: only %d are left on the heap", bytes, p.memory.Data.End()-4-p.heap)
	}
	p.m.Regs[isa.V0], p.heap = p.heap, end
	return nil
}

// clearScreen empties MARS's window, and leaves no mark on its command line's output.
func (p *processor) clearScreen(_, _, _ uint32) error { return p.m.Console.Control("\x1b[2J\x1b[H") }

// playNote does nothing, since nobody would hear it.
func (*processor) playNote(_, _, _ uint32) error { return nil }

func (*processor) exit(_, _, _ uint32) error { return machine.Halt(0) }

func (*processor) exitWith(code, _, _ uint32) error { return machine.Halt(int(int32(code))) }
