package tasks

import (
	"time"
)

const tick = time.Second / 100

// Hertz is the pace of the clock that programs see.
const Hertz = 8_000_000

// Seed picks the time of day at which a run starts.
func (s *Simulator) Seed(seed uint64) { s.seed = seed }

// timeOfDay runs at 8 MHz, so that a program which waits for the clock in a loop gets there.
func (s *Simulator) timeOfDay() error {
	const cyclesInTick, day, spread = Hertz / 100, uint64(24 * time.Hour / tick), 1_234_567
	s.m.Regs[d1] = uint32((s.seed*spread + day/2 + uint64(s.m.Console.Slept()/tick) + s.m.Cycles()/cyclesInTick) % day)
	return nil
}

func (s *Simulator) delay() error {
	s.m.Console.Sleep(time.Duration(s.m.Regs[d1]) * tick)
	s.lookIn(0)
	return nil
}

func (s *Simulator) clearCounter() error {
	s.countsFrom = s.m.Cycles()
	return nil
}

func (s *Simulator) readCounter() error {
	s.m.Regs[d1] = uint32(s.m.Cycles() - s.countsFrom)
	return nil
}
