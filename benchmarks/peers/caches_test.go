package peers_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

const twoWayCache = "size=4K,block=32,ways=2"

// cachegrindSlowdown runs native code under a data cache of the same shape. It always simulates two more caches as well.
func cachegrindSlowdown(b *testing.B, native contender) float64 {
	b.Helper()
	_, plain := execute(b, native.command...)
	out := "--cachegrind-out-file=" + filepath.Join(b.TempDir(), "out")
	_, cached := execute(b, slices.Concat([]string{"valgrind", "--tool=cachegrind", "--cache-sim=yes", "--D1=4096,2,32", out}, native.command)...)
	return cached / plain
}

// BenchmarkCaches gives the time of each kernel with a two-way data cache, as a multiple of its time without.
func BenchmarkCaches(b *testing.B) {
	perf := build(b)
	for _, g := range []guest{m68k, mips, x86} {
		var slowdowns, rates, cachegrind []float64
		for _, k := range g.kernels {
			b.Run(g.isa+"/"+k.name, func(b *testing.B) {
				e := g.prepare(b, withRounds(b, g.isa, k.name, k.rounds))
				var each, speeds []float64
				for b.Loop() {
					_, _, plain := runPerf(b, perf, "auto", e.perf)
					_, instructions, cached := runPerf(b, perf, "auto", append(slices.Clip(e.perf), "--dcache", twoWayCache))
					each, speeds = append(each, cached/plain), append(speeds, instructions/cached/1e6)
				}
				slowdowns, rates = append(slowdowns, median(each)), append(rates, median(speeds))
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(each), "cached/plain")
				b.ReportMetric(median(speeds), "M/s")
				if g.isa == m68k.isa { // only its kernels are C, and have a 64-bit twin
					cachegrind = append(cachegrind, cachegrindSlowdown(b, e.rest[0]))
					b.ReportMetric(cachegrind[len(cachegrind)-1], "cachegrind/native")
				}
			})
		}
		if len(slowdowns) > 0 {
			fmt.Printf("%s: geometric means: %.2f times as long with a cache, at %.0f M instructions/s\n",
				g.isa, geometricMean(slowdowns), geometricMean(rates))
		}
		if len(cachegrind) > 0 {
			fmt.Printf("cachegrind takes %.1f times as long as native code\n", geometricMean(cachegrind))
		}
	}
}
