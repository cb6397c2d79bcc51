package timing_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/outcome"
	"perf/internal/guest"
	"perf/internal/run"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

// plainCache is the textbook's cache, written without a thought for speed. Each set lists its blocks, the next to go first.
type plainCache struct {
	block, sets, ways uint32
	fifo              bool
	contents          map[uint32][]uint32
	accesses, misses  uint64
}

func (c *plainCache) access(address uint32) {
	block := address / c.block
	set := c.contents[block%c.sets]
	c.accesses++
	switch i := slices.Index(set, block); {
	case i < 0:
		c.misses++
		set = append(set, block)
	case !c.fifo:
		set = append(slices.Delete(set, i, i+1), block)
	}
	c.contents[block%c.sets] = set[max(0, len(set)-int(c.ways)):]
}

// tracer feeds plain caches what each instruction fetched, loaded and stored.
type tracer struct {
	*machine.Machine
	data, code *plainCache
	cycles     uint64
}

func (*tracer) Started() {}

func (t *tracer) Ran(step *machine.Step) bool {
	t.cycles += uint64(step.Cycles)
	if step.Counts[ir.Bit(step.Taken)] > 0 {
		t.code.access(step.Address)
	}
	for _, op := range step.Ops {
		if address := t.OnBus(step.Values[op.Args[0]]); (op.Code == ir.Load || op.Code == ir.Store) && !step.Library && !t.IsDevice(address) {
			t.data.access(address / t.Config().Unit)
		}
	}
	return true
}

func TestOtherGuestsAgainstAPlainModel(t *testing.T) {
	testkit.Slow(t)
	for isa, file := range map[string]string{
		"m68k": "benchmarks/m68k/easy68k/sieve.X68",
		"lc3":  "internal/guest/lc3/testdata/tic.asm",
		"x86":  "benchmarks/x86/kernels/sort.asm",
	} {
		g, _ := run.Guest(isa)
		path := testkit.Root(file)
		program := guesttest.Assemble(t, g, guest.Options{}, guesttest.Open(t, filepath.Dir(path), filepath.Base(path))...)
		for _, shape := range []plainCache{{block: 8, sets: 4, ways: 1}, {block: 4, sets: 3, ways: 2, fifo: true}, {block: 2, sets: 2, ways: 24}} {
			data, code := shape, shape
			data.contents, code.contents = map[uint32][]uint32{}, map[uint32][]uint32{}
			traced := guesttest.Boot(t, g, program, guest.Options{}, guesttest.SlowPath)
			trace := &tracer{Machine: traced.Machine, data: &data, code: &code}
			traced.Observe(trace)
			guesttest.Run(t, traced.Machine, "", 60_000)
			guesttest.Close(t, traced)
			if data.misses < 10 || code.misses < 3 {
				t.Fatalf("%s misses too seldom to show anything", file)
			}

			// With the penalties in the budget, a run must stop at the very same instruction.
			spec := fmt.Sprintf("size=%d,block=%d,ways=%d,replace=%s",
				shape.block*shape.sets*shape.ways, shape.block, shape.ways, map[bool]string{false: "lru", true: "fifo"}[shape.fifo])
			options := guest.Options{Settings: map[string]string{"dcache": spec + ",services=false,penalty=7", "icache": spec + ",penalty=3"}}
			cycles := trace.cycles + 7*data.misses + 3*code.misses
			for _, engine := range guesttest.Engines() {
				system := guesttest.Boot(t, g, program, options, engine)
				guesttest.Run(t, system.Machine, "", cycles)
				d, i := system.Caches().Counts(outcome.DCache), system.Caches().Counts(outcome.ICache)
				got := []uint64{d.Accesses, d.Misses, i.Accesses, i.Misses, system.Cycles()}
				if want := []uint64{data.accesses, data.misses, code.accesses, code.misses, cycles}; !slices.Equal(got, want) {
					t.Errorf("%s with %s on %s: accesses, misses and cycles are %v, want %v", file, spec, engine, got, want)
				}
				guesttest.Close(t, system)
			}
		}
	}
}
