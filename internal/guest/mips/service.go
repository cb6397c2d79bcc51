package mips

import (
	"fmt"
	"math/rand/v2"
	"time"

	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/java"
	"perf/internal/ir"
	"perf/internal/limits"
	"perf/internal/machine"
)

// service is what a syscall does. It gets $a0, $a1 and $a2.
type service func(p *processor, a0, a1, a2 uint32) error

const (
	f0, f12 = isa.F0, isa.F0 + 12

	lastSPIMService = 17
)

var services = map[uint32]service{
	1:  func(p *processor, a0, _, _ uint32) error { return p.printf("%d", int32(a0)) },
	2:  func(p *processor, _, _, _ uint32) error { return p.m.Console.Print(p.floatText(single)) },
	3:  func(p *processor, _, _, _ uint32) error { return p.m.Console.Print(p.floatText(double)) },
	4:  func(p *processor, a0, _, _ uint32) error { return p.printString(a0, "") },
	5:  (*processor).readInteger,
	6:  readFloat(single),
	7:  readFloat(double),
	8:  (*processor).readString,
	9:  (*processor).allocate,
	10: func(*processor, uint32, uint32, uint32) error { return machine.Halt(0) },
	11: func(p *processor, a0, _, _ uint32) error { return p.printByte(a0) },
	12: (*processor).readCharacter,
	13: (*processor).openFile,
	14: (*processor).readFile,
	15: (*processor).writeFile,
	16: (*processor).closeFile,
	17: func(_ *processor, a0, _, _ uint32) error { return machine.Halt(int(int32(a0))) },

	30: (*processor).tellTime,
	31: func(*processor, uint32, uint32, uint32) error { return nil }, // a MIDI note, which nobody hears
	32: (*processor).sleep,
	33: (*processor).waitForNote,
	34: func(p *processor, a0, _, _ uint32) error { return p.printf("0x%08x", a0) },
	35: func(p *processor, a0, _, _ uint32) error { return p.printf("%032b", a0) },
	36: func(p *processor, a0, _, _ uint32) error { return p.printf("%d", a0) },

	40: drawing(func(_ *processor, r *java.Random, a1 uint32) { *r = java.NewRandom(int64(int32(a1))) }),
	41: drawing(func(p *processor, r *java.Random, _ uint32) { p.m.Regs[isa.A0] = uint32(r.Int()) }),
	42: (*processor).drawBelow,
	43: drawing(func(p *processor, r *java.Random, _ uint32) { p.setFloat(f0, single, float64(r.Float())) }),
	44: drawing(func(p *processor, r *java.Random, _ uint32) { p.setFloat(f0, double, r.Double()) }),

	50: (*processor).confirm,
	51: dialog((*processor).answerInteger),
	52: dialog(answerFloat(single)),
	53: dialog(answerFloat(double)),
	54: dialog((*processor).answerString),
	55: func(p *processor, a0, _, _ uint32) error { return p.printString(a0, "\n") },
	56: func(p *processor, a0, a1, _ uint32) error { return p.printString(a0, fmt.Sprintln(int32(a1))) },
	57: func(p *processor, a0, _, _ uint32) error { return p.printString(a0, p.floatText(single)+"\n") },
	58: func(p *processor, a0, _, _ uint32) error { return p.printString(a0, p.floatText(double)+"\n") },
	59: func(p *processor, a0, a1, _ uint32) error {
		if err := p.printString(a0, ""); err != nil {
			return err
		}
		return p.printString(a1, "\n")
	},
}

// newSyscall makes the helper, which is given $v0. What else it reads depends on the service.
func (p *processor) newSyscall() *ir.Helper {
	return &ir.Helper{Name: "syscall", Writes: registerSet(isa.V0, isa.A0, isa.A1, f0, f0+1), Exactly: serviceTouches, Run: func(number, _, _ uint32) (uint32, error) {
		do, regs := services[number], p.m.Regs
		if do == nil {
			return 0, serviceErrorf("there is no service %d: put the service's number in $v0 before syscall", int32(number))
		}
		if p.spim && number > lastSPIMService {
			return 0, serviceErrorf("SPIM has no service %d; MARS has: use --dialect mars", number)
		}
		return 0, do(p, regs[isa.A0], regs[isa.A1], regs[isa.A2])
	}}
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

// stream returns one of the independent sequences that follow from the run's seed.
func (p *processor) stream(number uint64) *rand.ChaCha8 {
	var key [32]byte
	copy(key[:], fmt.Sprintf("%016x%016x", p.seed, number))
	return rand.NewChaCha8(key)
}

// tellTime reads a virtual clock. It starts on a day in 2024 that the seed picks, and counts sleeps and cycles.
func (p *processor) tellTime(_, _, _ uint32) error {
	const (
		newYear, year       = 1_704_067_200_000, 365 * 24 * 60 * 60 * 1000
		cyclesInMillisecond = 10_000 // about the pace of MARS
		clockStream         = 1 << 32
	)
	if p.epoch == 0 {
		p.epoch = newYear + p.stream(clockStream).Uint64()%year
	}
	now := p.epoch + uint64(p.m.Console.Slept().Milliseconds()) + p.m.Cycles()/cyclesInMillisecond
	p.m.Regs[isa.A0], p.m.Regs[isa.A1] = uint32(now), uint32(now>>32)
	return nil
}

func (p *processor) sleep(milliseconds, _, _ uint32) error {
	if int32(milliseconds) < 0 {
		return serviceErrorf("service 32 cannot sleep for %d milliseconds", int32(milliseconds))
	}
	p.m.Console.Sleep(time.Duration(milliseconds) * time.Millisecond)
	return nil
}

func (p *processor) waitForNote(_, milliseconds, _ uint32) error {
	if int32(milliseconds) < 0 {
		milliseconds = 1000 // MARS's default
	}
	return p.sleep(milliseconds, 0, 0)
}

var errGenerators = &machine.Stop{Status: machine.Limit, Message: fmt.Sprintf(
	"the program uses over the limit of %d random generators: set $a0 to 0 before asking for a number", limits.RandomGenerators)}

// drawing is a service on the random generator whose number is in $a0.
func drawing(draw func(p *processor, r *java.Random, a1 uint32)) service {
	return func(p *processor, number, a1, _ uint32) error {
		r, exists := p.generators[number]
		if !exists {
			if len(p.generators) >= limits.RandomGenerators {
				return errGenerators
			}
			r = java.NewRandom(int64(p.stream(uint64(number)).Uint64()))
		}
		draw(p, &r, a1)
		p.generators[number] = r
		return nil
	}
}

func (p *processor) drawBelow(number, bound, _ uint32) error {
	if int32(bound) < 1 {
		return serviceErrorf("service 42 needs an upper bound of at least 1 in $a1, not %d", int32(bound))
	}
	return drawing(func(p *processor, r *java.Random, _ uint32) { p.m.Regs[isa.A0] = uint32(r.Below(int32(bound))) })(p, number, bound, 0)
}
