package irvine

import (
	"time"

	"perf/internal/guest/x86/reg"
)

// clock is the time of day, and the random numbers that follow from it.
type clock struct {
	seed       uint64
	randomized bool
	waited     time.Duration // for input
	pacedTo    uint64        // the cycle
	started    time.Time     // really, once an interactive run has asked
}

const (
	cycleTime  = 30 * time.Nanosecond    // a processor of 33 MHz
	typingTime = 1237 * time.Millisecond // no round number, so that Randomize after each answer gives a new seed
)

// Hertz is roughly the pace of the PCs for which students tune their loops of delay.
// A program that waits for the clock instead is slowed to that clock's own; see keepPace.
const Hertz = 2_000_000_000

var noon = time.Date(2000, time.January, 1, 12, 0, 0, 0, time.UTC)

// Seed sets the time at which the program starts: so many milliseconds after noon.
func (r *Runtime) Seed(seed uint64) { r.seed = seed }

func (r *Runtime) now() time.Time {
	const halfADay = 12 * 60 * 60 * 1000
	start := noon.Add(time.Duration(r.seed%halfADay) * time.Millisecond)
	if !r.m.Console.Interactive || r.m.Console.Pacer != nil {
		r.keepPace()
		return start.Add(time.Duration(r.m.Cycles())*cycleTime + r.m.Console.Slept() + r.waited)
	}
	if r.started.IsZero() {
		r.started = time.Now()
	}
	return start.Add(time.Since(r.started))
}

// keepPace tells a host that keeps time what the cycles since the last look at the clock stand for.
func (r *Runtime) keepPace() {
	const shortest, longest = time.Millisecond, 20 * time.Millisecond
	if owed := time.Duration(r.m.Cycles()-r.pacedTo) * cycleTime; owed >= shortest && r.m.Console.Pacer != nil {
		r.pacedTo = r.m.Cycles()
		r.m.Console.Pace(min(owed, longest))
	}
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
