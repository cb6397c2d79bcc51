package irvine

import (
	"errors"
	"time"

	"perf/internal/guest/x86/reg"
	"perf/internal/ir"
)

// clock is the time of day, and the random numbers that follow from it.
type clock struct {
	seed       uint64
	randomized bool
	waited     time.Duration // for input
	started    time.Time     // really, once an interactive run has asked
}

const (
	cycleTime  = 30 * time.Nanosecond    // a processor of 33 MHz
	typingTime = 1237 * time.Millisecond // no round number, so that Randomize after each answer gives a new seed
)

var noon = time.Date(2000, time.January, 1, 12, 0, 0, 0, time.UTC)

// Seed sets the time at which the program starts: so many milliseconds after noon.
func (r *Runtime) Seed(seed uint64) { r.seed = seed }

func (r *Runtime) now() time.Time {
	const halfADay = 12 * 60 * 60 * 1000
	start := noon.Add(time.Duration(r.seed%halfADay) * time.Millisecond)
	if !r.m.Console.Interactive {
		return start.Add(time.Duration(r.m.Cycles())*cycleTime + r.m.Console.Slept() + r.waited)
	}
	if r.started.IsZero() {
		r.started = time.Now()
	}
	return start.Add(time.Since(r.started))
}

func (r *Runtime) milliseconds() uint32 {
	now := r.now()
	return uint32(now.Sub(now.Truncate(24 * time.Hour)).Milliseconds())
}

func (r *Runtime) sleep(milliseconds uint32) {
	if r.err == nil {
		r.fail(r.m.Console.Flush())
		r.m.Console.Sleep(time.Duration(milliseconds) * time.Millisecond)
	}
}

func (r *Runtime) delay()       { r.sleep(r.get(reg.EAX)) }
func (r *Runtime) getMseconds() { r.set(reg.EAX, r.milliseconds()) }
func (r *Runtime) getDateTime() { r.storeFileTime(r.argument(0), r.now()) }

// randomize takes the clock's milliseconds. The first time they are those of the start, so that a seed names one game.
func (r *Runtime) randomize() {
	if r.set(reg.Random, uint32(r.seed%1000)); r.randomized {
		r.set(reg.Random, r.milliseconds()%1000)
	}
	r.randomized = true
}

func random32(b *ir.Builder) {
	seed := b.AddConst(b.Mul(b.Get(reg.Random), b.Const(0x343FD)), 0x269EC3)
	b.Put(reg.Random, seed)
	b.Put(reg.EAX, b.RotateLeft(seed, b.Const(24)))
}

func randomRange(b *ir.Builder) {
	choices := b.Get(reg.EAX)
	b.FailIf(b.CompareConst(ir.Equal, 4, choices, 0), errors.New("in RandomRange: eax is 0, but must say how many numbers there are to choose from"))
	random32(b)
	_, remainder := b.Div(b.Get(reg.EAX), choices)
	b.Put(reg.EAX, remainder)
}

// A FILETIME counts tenths of a microsecond since 1601.
const (
	ticksPerMillisecond = 10_000
	fileTimeOf1970      = 11_644_473_600_000 // in milliseconds
)

func (r *Runtime) storeFileTime(address uint32, t time.Time) {
	ticks := uint64(t.UnixMilli()+fileTimeOf1970) * ticksPerMillisecond
	r.store(address, 4, uint32(ticks), uint32(ticks>>32))
}

func (r *Runtime) loadFileTime(address uint32) time.Time {
	ticks := uint64(r.load(address, 4)) | uint64(r.load(address+4, 4))<<32
	return time.UnixMilli(int64(ticks/ticksPerMillisecond) - fileTimeOf1970).UTC()
}

func (r *Runtime) storeSystemTime(address uint32, t time.Time) {
	for i, field := range []int{t.Year(), int(t.Month()), int(t.Weekday()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1e6} {
		r.store(address+2*uint32(i), 2, uint32(field))
	}
}

func (r *Runtime) loadSystemTime(address uint32) time.Time {
	field := func(i uint32) int { return int(r.load(address+2*i, 2)) }
	return time.Date(field(0), time.Month(field(1)), field(3), field(4), field(5), field(6), field(7)*1e6, time.UTC)
}
