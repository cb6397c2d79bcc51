package timing

import (
	"iter"
	"maps"
)

// Snapshot returns a function that brings the caches' contents and counts back to what they are now, any number of times.
// The ports' tallies must have been taken before either.
func (c *Caches) Snapshot() (restore func()) {
	c.hearPorts()
	saved := map[*Cache]Cache{}
	for _, cache := range c.Levels {
		if cache != nil {
			saved[cache] = cache.clone()
		}
	}
	return func() {
		c.hearPorts()
		for cache, then := range saved {
			lines := cache.sets.lines // which the ports have too
			*cache = then.clone()
			copy(lines, cache.sets.lines)
			cache.sets.lines = lines
		}
	}
}

func (c *Cache) clone() Cache {
	cloned := *c
	cloned.sets = c.sets.clone()
	if k := c.classifier; k != nil {
		cloned.classifier = &classifier{k.kinds, k.shadow.clone(), maps.Clone(k.missed)}
	}
	return cloned
}

// Bytes estimates the size of a snapshot.
func (c *Caches) Bytes() (size int) {
	for _, cache := range c.Levels {
		if cache == nil {
			continue
		}
		size += cache.sets.bytes()
		if k := cache.classifier; k != nil {
			size += k.shadow.bytes() + 24*len(k.missed)
		}
	}
	return size
}

func (s *sets) bytes() int {
	if s.wide != nil {
		return 32 * len(s.lines)
	}
	return 8 * len(s.lines)
}

// Held is a block in a cache.
type Held struct {
	Set     uint32
	Address uint32 // in bytes
	Dirty   bool
}

// Contents yields the blocks that a cache holds, set by set.
func (c *Cache) Contents() iter.Seq[Held] {
	return func(yield func(Held) bool) {
		for i, l := range c.sets.lines {
			if l != 0 && !yield(Held{uint32(i) / c.sets.ways, l.block() << c.blockBits, l&dirty != 0}) {
				return
			}
		}
	}
}
