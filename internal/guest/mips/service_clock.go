package mips

import (
	"fmt"
	"math/rand/v2"
	"time"

	"perf/internal/guest/mips/isa"
)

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
