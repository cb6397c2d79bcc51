package timing

import (
	"math/bits"

	"perf/internal/core/outcome"
)

// Cache is one level. It keeps tags and counts, and no data. Its rules are those of the simulator Dinero IV.
// Addresses and sizes are in bytes.
type Cache struct {
	*CacheSpec
	counts outcome.CacheCounts

	sets       *sets
	blockBits  uint8
	next       *Cache      // nil for memory
	classifier *classifier // nil unless misses are classified
}

// Tally is what some accesses cost.
type Tally struct {
	Misses [outcome.Levels]uint64
	Stalls [outcome.Levels]uint64 // cycles
}

func newCache(spec *CacheSpec, unit uint32, next *Cache) *Cache {
	c := &Cache{
		CacheSpec: spec,
		sets:      newSets(spec.Sets(), spec.Ways, spec.Replace, spec.Seed),
		blockBits: uint8(bits.TrailingZeros32(spec.Block * unit)),
		next:      next,
	}
	if spec.Classify {
		c.classifier = newClassifier(spec)
	}
	return c
}

// Access makes one look-up, by the first address. It adds its misses to a tally, and returns the cycles that it stalls.
func (c *Cache) Access(address, size uint32, write bool, tally *Tally) (stall uint32) {
	return c.access(address, size, write, true, tally)
}

// access is awaited unless it comes from the write buffer of the level above, for which nobody waits.
func (c *Cache) access(address, size uint32, write, awaited bool, tally *Tally) (stall uint32) {
	block, blockBytes := address>>c.blockBits, uint32(1)<<c.blockBits
	allocate := !write || c.Allocate
	var state line
	if write && !c.WriteThrough {
		state = dirty
	}
	hit, evicted := c.sets.touch(block, state, allocate)
	c.count(block, write, hit, tally)

	if !hit && allocate {
		if awaited {
			stall = c.Penalty
			tally.Stalls[c.Level] += uint64(stall)
		}
		if coversBlock := write && size >= blockBytes; !coversBlock {
			c.counts.BytesIn += uint64(blockBytes)
			if c.next != nil {
				stall += c.next.access(block<<c.blockBits, blockBytes, false, awaited, tally)
			}
		}
	}
	if write && (c.WriteThrough || !hit && !allocate) {
		c.sendDown(address, size, tally)
	}
	if evicted&dirty != 0 {
		c.counts.Writebacks++
		c.sendDown(evicted.block()<<c.blockBits, blockBytes, tally)
	}
	return stall
}

func (c *Cache) count(block uint32, write, hit bool, tally *Tally) {
	c.counts.Accesses++
	if write {
		c.counts.Writes++
	}
	if c.classifier != nil {
		c.classifier.note(block, hit, !write || c.Allocate)
	}
	if hit {
		return
	}
	c.counts.Misses++
	tally.Misses[c.Level]++
	if write {
		c.counts.WriteMisses++
	}
}

func (c *Cache) sendDown(address, size uint32, tally *Tally) {
	c.counts.BytesOut += uint64(size)
	if c.next != nil {
		c.next.access(address, size, true, false, tally)
	}
}

func (c *Cache) snapshot() *outcome.CacheCounts {
	counts := c.counts
	counts.Hits = counts.Accesses - counts.Misses
	counts.DirtyAtEnd += c.sets.dirtyLines()
	if c.classifier != nil {
		counts.MissKinds = new(c.classifier.kinds)
	}
	return &counts
}

func (c *Cache) empty() {
	c.counts.DirtyAtEnd += c.sets.dirtyLines()
	c.sets.empty()
	if c.classifier != nil {
		c.classifier.empty()
	}
}
