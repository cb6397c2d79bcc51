package result

import (
	"fmt"
	"iter"

	"perf/internal/core/outcome"
)

// Caches has what each of a run's caches counted.
type Caches struct {
	DCache *outcome.CacheCounts `json:"dcache,omitempty"`
	ICache *outcome.CacheCounts `json:"icache,omitempty"`
	L2     *outcome.CacheCounts `json:"l2,omitempty"`
}

// All yields the caches that there are. c may be nil.
func (c *Caches) All() iter.Seq2[outcome.Level, *outcome.CacheCounts] {
	return func(yield func(outcome.Level, *outcome.CacheCounts) bool) {
		if c == nil {
			return
		}
		for level, counts := range [...]*outcome.CacheCounts{c.DCache, c.ICache, c.L2} {
			if counts != nil && !yield(outcome.Level(level), counts) {
				return
			}
		}
	}
}

// Locality is where and when a run used its data cache. Addresses and sizes are in the guest's unit.
type Locality struct {
	Unit     string // "byte" or "word"
	Block    uint32
	Accesses uint64
	Areas    []Area // the most misses first
	Walks    []Walk // likewise; only the user's that missed
}

// Area is the data under one label, or the stack.
type Area struct {
	Name             string
	Lowest, Highest  uint32 // of the addresses that were used
	Accesses, Misses uint64
	Sample           []Access
}

// Note counts one access.
func (a *Area) Note(address uint32, missed bool) {
	a.Lowest = min(a.Lowest, address)
	a.Highest = max(a.Highest, address)
	a.Accesses++
	if missed {
		a.Misses++
	}
}

// Access is one look-up in the data cache. Its time is the number of those before it.
type Access struct {
	Time    uint64
	Address uint32
	Missed  bool
}

// Walk is one instruction's way through memory.
type Walk struct {
	Place
	Address          uint32
	Area             string
	Accesses, Misses uint64
	Stride           int32
	Regular          bool // most of its steps are of that stride
}

// Observations names the lines whose way through memory causes many of the misses, and could cause fewer.
func (l *Locality) Observations() (found []Observation) {
	const most, leastShare, leastMisses = 3, 10, 16
	var misses uint64
	for _, area := range l.Areas {
		misses += area.Misses
	}
	for _, w := range l.Walks {
		if why := l.diagnose(w); why != "" && w.Misses >= max(misses/leastShare, leastMisses) && len(found) < most {
			found = append(found, Observation{File: w.File, Line: w.Line, Message: fmt.Sprintf(
				"Line %d misses the data cache on %d%% of its accesses to %s. %s", w.Line, 100*w.Misses/w.Accesses, w.Area, why)})
		}
	}
	return found
}

func (l *Locality) diagnose(w Walk) string {
	stride, block := uint64(max(int64(w.Stride), -int64(w.Stride))), uint64(l.Block)
	switch {
	case !w.Regular && 2*w.Misses > w.Accesses:
		return "It follows no one stride. Keep together the data that is used together."
	case !w.Regular:
		return ""
	case stride > block:
		return fmt.Sprintf("Its stride is %d %ss and a block holds %d, so each access needs another block. "+
			"Walk in the order of memory, or work on tiles that fit in the cache.", stride, l.Unit, block)
	case w.Misses*block > 2*w.Accesses*max(stride, 1): // twice what its stride alone would cause
		return fmt.Sprintf("Its stride of %d %ss stays within a block of %d, but other accesses evict the block before it returns. "+
			"Finish with a block before moving on, or move the data that shares its set.", stride, l.Unit, block)
	default:
		return ""
	}
}
