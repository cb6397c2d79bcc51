package guesttest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"perf/internal/core/outcome"
	"perf/internal/core/timing"
)

// RandomCaches returns settings for one to three small caches, so that a short program fills them.
func RandomCaches(random *rand.Rand) map[string]string {
	pick := func(options ...any) any { return options[random.IntN(len(options))] }
	spec := func(block int) string {
		ways := pick(1, 1, 2, 2, 3, 4, 20).(int)
		return fmt.Sprintf("size=%d,block=%d,ways=%d,replace=%s,write=%s,allocate=%t,penalty=%d,classify=%t",
			block*ways*pick(1, 2, 3, 8).(int), block, ways, pick("lru", "lru", "fifo", "random"), pick("back", "back", "through"),
			pick(true, true, false), pick(0, 1, 10, 37), pick(false, false, true))
	}
	settings := map[string]string{}
	levels := 1 + random.IntN(3)
	if levels&1 != 0 {
		settings[outcome.DCache.String()] = spec(1<<random.IntN(6)) + fmt.Sprint(",services=", pick(true, false))
	}
	if levels&2 != 0 {
		settings[outcome.ICache.String()] = spec(1 << random.IntN(6))
	}
	if random.IntN(2) == 0 {
		settings[outcome.L2.String()] = spec(32 << random.IntN(2))
	}
	return settings
}

func parseCaches(t testing.TB, settings map[string]string) *timing.CacheSpecs {
	t.Helper()
	specs, err := timing.ParseCaches(settings)
	if err != nil {
		t.Fatal(err)
	}
	return specs
}
