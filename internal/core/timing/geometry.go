package timing

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/sys/limits"
)

// Replacement says which block of a full set gives way.
type Replacement uint8

// The policies.
const (
	LRU Replacement = iota
	FIFO
	Random
)

var replacementNames = []string{"lru", "fifo", "random"}

// CacheSpec describes one cache.
type CacheSpec struct {
	Level       outcome.Level
	Size, Block uint32 // in the guest's unit of address
	Ways        uint32
	Replace     Replacement
	Seed        uint32 // of random replacement

	WriteThrough bool
	Allocate     bool // a write that misses brings its block in
	Penalty      uint32
	Classify     bool // tell compulsory, capacity and conflict misses apart, which is slower
	Services     bool // count what system calls and library code touch
}

var cacheKeys = []string{"size", "block", "ways", "replace", "seed", "write", "allocate", "penalty", "classify"}

var cachePresets = map[string]string{
	"mars":      "size=128,block=16", // what MARS's Data Cache Simulator starts with: 8 blocks of 4 words
	"transpose": "size=1K,block=32",  // that of the exercise in Bryant and O'Hallaron's textbook
}

var usualPenalties = [outcome.Levels]uint32{outcome.DCache: 10, outcome.ICache: 10, outcome.L2: 100}

// ParseCache reads the value of --dcache, --icache or --l2.
func ParseCache(level outcome.Level, text string) (*CacheSpec, error) {
	keys := cacheKeys
	if level == outcome.DCache {
		keys = append(slices.Clip(keys), "services")
	}
	s := readSpec(text, keys, cachePresets)
	c := &CacheSpec{
		Level:        level,
		Size:         s.number("size", 0, 1, limits.CacheSize),
		Block:        s.number("block", 0, 1, limits.CacheBlockSize),
		Replace:      Replacement(s.choice("replace", replacementNames...)),
		Seed:         s.number("seed", 0, 0, 1<<32-1),
		WriteThrough: s.choice("write", "back", "through") == 1,
		Allocate:     s.isOn("allocate", true),
		Penalty:      s.number("penalty", usualPenalties[level], 0, limits.Penalty),
		Classify:     s.isOn("classify", false),
		Services:     s.isOn("services", true),
	}
	if c.Size == 0 || c.Block == 0 {
		s.failf("it needs a size and a block, as in size=1K,block=32, or a preset such as mars")
		return nil, s.err
	}
	if s.values["ways"] == "full" {
		c.Ways = max(c.Blocks(), 1)
	} else {
		c.Ways = s.number("ways", 1, 1, limits.CacheBlocks)
	}
	if s.err != nil {
		return nil, s.err
	}
	return c, c.checkGeometry()
}

// Blocks returns how many blocks the cache holds.
func (c *CacheSpec) Blocks() uint32 { return c.Size / c.Block }

// Sets returns how many sets they make.
func (c *CacheSpec) Sets() uint32 { return c.Blocks() / c.Ways }

func (c *CacheSpec) checkGeometry() error {
	switch blocks := c.Blocks(); {
	case bits.OnesCount32(c.Block) != 1:
		below := uint32(1) << (bits.Len32(c.Block) - 1)
		return fmt.Errorf("a block of %d is not a power of two: %d or %d would fit", c.Block, below, 2*below)
	case blocks == 0:
		return fmt.Errorf("a block of %d is larger than the whole cache of %d: a size of %d or more would fit", c.Block, c.Size, c.Block)
	case c.Size%c.Block != 0:
		return fmt.Errorf("a size of %d is not a whole number of blocks of %d: %d or %d would fit",
			c.Size, c.Block, blocks*c.Block, (blocks+1)*c.Block)
	case blocks > limits.CacheBlocks:
		return fmt.Errorf("that is %d blocks, and the limit is %d: with blocks of %d, a size up to %d would fit",
			blocks, limits.CacheBlocks, c.Block, limits.CacheBlocks*c.Block)
	case blocks%c.Ways != 0:
		return fmt.Errorf("its %d blocks do not make whole sets of %d ways: %s ways would fit, or a size of %d",
			blocks, c.Ways, alternatives(nearestDivisors(blocks, c.Ways)), (blocks/c.Ways+1)*c.Ways*c.Block)
	}
	return nil
}

// nearestDivisors returns the divisors of n on either side of a number that is not one.
func nearestDivisors(n, near uint32) []uint32 {
	below := min(near, n)
	for n%below != 0 {
		below--
	}
	for above := near; above <= n; above++ {
		if n%above == 0 {
			return []uint32{below, above}
		}
	}
	return []uint32{below}
}

// String is the spec as its flag would take it, with only what changes a count and is not the default.
func (c *CacheSpec) String() string {
	parts := []string{fmt.Sprintf("size=%d,block=%d", c.Size, c.Block)}
	add := func(unusual bool, key string, value any) {
		if unusual {
			parts = append(parts, fmt.Sprintf("%s=%v", key, value))
		}
	}
	add(c.Ways != 1, "ways", c.Ways)
	add(c.Replace != LRU, "replace", replacementNames[c.Replace])
	add(c.Replace == Random && c.Seed != 0, "seed", c.Seed)
	add(c.WriteThrough, "write", "through")
	add(!c.Allocate, "allocate", false)
	add(c.Penalty != usualPenalties[c.Level], "penalty", c.Penalty)
	add(!c.Services, "services", false)
	return strings.Join(parts, ",")
}

// CacheSpecs has a spec for each level, or nil where there is no such cache.
type CacheSpecs [outcome.Levels]*CacheSpec

// ParseCaches reads the settings that are named after the levels. With none of them it returns nil.
func ParseCaches(settings map[string]string) (*CacheSpecs, error) {
	var specs CacheSpecs
	for level := range outcome.Levels {
		text, given := settings[level.String()]
		if !given || strings.EqualFold(text, "off") {
			continue
		}
		spec, err := ParseCache(level, text)
		if err != nil {
			return nil, fmt.Errorf("--%s %s: %w", level, text, err)
		}
		specs[level] = spec
	}
	if specs == (CacheSpecs{}) {
		return nil, nil
	}
	return &specs, specs.checkSecondLevel()
}

func (s *CacheSpecs) checkSecondLevel() error {
	second := s[outcome.L2]
	if second == nil {
		return nil
	}
	if s[outcome.DCache] == nil && s[outcome.ICache] == nil {
		return fmt.Errorf("--%s serves the misses of a first level: add --%s or --%s", outcome.L2, outcome.DCache, outcome.ICache)
	}
	for _, first := range s[:outcome.L2] {
		if first != nil && first.Block > second.Block {
			return fmt.Errorf("--%s has blocks of %d, which cannot hold those of --%s: %d or more would fit",
				outcome.L2, second.Block, first.Level, first.Block)
		}
	}
	return nil
}
