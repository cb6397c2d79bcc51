package timing

import "perf/internal/core/outcome"

// classifier sorts a cache's misses into Hill's three kinds.
type classifier struct {
	kinds  outcome.MissKinds
	shadow *sets             // the same cache, but fully associative
	missed map[uint32]uint64 // a bit for each block that has ever missed, 64 to an entry
}

func newClassifier(spec *CacheSpec) *classifier {
	return &classifier{shadow: newSets(1, spec.Blocks(), spec.Replace, spec.Seed), missed: map[uint32]uint64{}}
}

// note is told of every access, since the shadow must see the hits too.
func (c *classifier) note(block uint32, hit, allocate bool) {
	shadowHit, _ := c.shadow.touch(block, 0, allocate)
	if hit {
		return
	}
	entry, bit := block/64, uint64(1)<<(block%64)
	switch {
	case shadowHit:
		c.kinds.Conflict++
	case c.missed[entry]&bit == 0:
		c.kinds.Compulsory++
	default:
		c.kinds.Capacity++
	}
	c.missed[entry] |= bit
}

func (c *classifier) empty() {
	c.shadow.empty()
	clear(c.missed)
}
