package timing

import "perf/internal/core/outcome"

// Caches are a machine's.
type Caches struct {
	Levels [outcome.Levels]*Cache // nil where there is none
	Ports  []Port                 // by number; 0 leads nowhere
}

// lowestFirst has each level before those that it serves.
var lowestFirst = [...]outcome.Level{outcome.L2, outcome.DCache, outcome.ICache}

// NewCaches makes empty caches for a guest whose addresses are of unit bytes each.
func NewCaches(specs *CacheSpecs, unit uint32) *Caches {
	c := &Caches{Ports: make([]Port, 1)}
	for _, level := range lowestFirst {
		if specs[level] != nil {
			c.Levels[level] = newCache(specs[level], unit, c.Levels[outcome.L2])
		}
	}
	return c
}

func (c *Caches) hearPorts() {
	for i := range c.Ports {
		c.Ports[i].report()
	}
}

// Counts returns all that one level has counted, or nil if there is none.
// Its dirty blocks are those now, and those at each time that it was emptied.
func (c *Caches) Counts(level outcome.Level) *outcome.CacheCounts {
	if c.Levels[level] == nil {
		return nil
	}
	c.hearPorts()
	return c.Levels[level].snapshot()
}

// Misses returns those of each level so far.
func (c *Caches) Misses() (misses outcome.Misses) {
	c.hearPorts()
	for _, cache := range c.Levels {
		if cache != nil {
			*misses.At(cache.Level) = cache.counts.Misses
		}
	}
	return misses
}

// WorstStall returns the most cycles that one access to a first level can stall.
func (c *Caches) WorstStall(level outcome.Level) uint32 {
	if second := c.Levels[outcome.L2]; second != nil {
		return c.Levels[level].Penalty + second.Penalty
	}
	return c.Levels[level].Penalty
}

// Empty makes the caches cold again, and keeps their counts.
func (c *Caches) Empty() {
	for _, cache := range c.Levels {
		if cache != nil {
			cache.empty()
		}
	}
}

// Scratch returns a copy with no ports, on which to find what some accesses would stall, without making them.
func (c *Caches) Scratch() *Caches {
	var scratch Caches
	for _, level := range lowestFirst {
		if c.Levels[level] == nil {
			continue
		}
		copied := *c.Levels[level]
		copied.sets = copied.sets.clone()
		copied.next = scratch.Levels[outcome.L2]
		copied.classifier = nil
		scratch.Levels[level] = &copied
	}
	return &scratch
}
