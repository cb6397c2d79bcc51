package locality

import (
	"math/rand/v2"
	"slices"

	"perf/internal/result"
)

// sampler keeps every access of a short run, and a fair share of a long one's.
// It chooses at random, since every nth access would beat against the program's own loops.
type sampler struct {
	samples []sample
	random  *rand.PCG
	skip    uint64 // an access is kept if these bits of a random number are all 0
}

type sample struct {
	area *result.Area
	result.Access
}

const mostSamples = 1 << 16

func (s *sampler) offer(offered sample) {
	if s.random.Uint64()&s.skip != 0 {
		return
	}
	s.samples = append(s.samples, offered)
	if len(s.samples) == mostSamples {
		s.samples = slices.DeleteFunc(s.samples, func(sample) bool { return s.random.Uint64()&1 != 0 })
		s.skip = s.skip<<1 | 1
	}
}
