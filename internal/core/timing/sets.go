package timing

import (
	"slices"

	"perf/internal/sys/javarand"
)

// line is one way of a set: the number of its block, and two bits below that. The zero line is empty.
type line uint64

const (
	dirty line = 1 << iota
	valid

	stateBits = 2
)

func lineOf(block uint32) line { return line(block)<<stateBits | valid }

func (l line) block() uint32 { return uint32(l >> stateBits) }

func (l line) holds(block uint32) bool { return l&^dirty == lineOf(block) }

// sets knows which blocks a cache holds, and which goes next.
type sets struct {
	lines       []line // set after set
	count, ways uint32
	replace     Replacement
	seed        uint32
	random      javarand.Random // MARS's, so that its tool's choices can be repeated

	// Narrow sets are searched, and kept in order with the newest first. Wide ones would take too long that way.
	wide *wideSets
}

const widestSearched = 16

func newSets(count, ways uint32, replace Replacement, seed uint32) *sets {
	s := &sets{lines: make([]line, count*ways), count: count, ways: ways, replace: replace, seed: seed}
	if ways > widestSearched {
		s.wide = newWideSets(count, ways)
	}
	s.empty()
	return s
}

func (s *sets) empty() {
	clear(s.lines)
	s.random = javarand.New(int64(s.seed))
	if s.wide != nil {
		s.wide.empty(s.ways)
	}
}

func (s *sets) clone() *sets {
	cloned := *s
	cloned.lines = slices.Clone(s.lines)
	if s.wide != nil {
		cloned.wide = s.wide.clone()
	}
	return &cloned
}

// touch looks a block up, and marks it with state if it is there or is brought in. It returns the line that gave way, if any.
func (s *sets) touch(block uint32, state line, allocate bool) (hit bool, evicted line) {
	set := block % s.count
	if s.wide != nil {
		return s.touchWide(set, block, state, allocate)
	}
	ways := s.lines[set*s.ways:][:s.ways]
	for way, l := range ways {
		if !l.holds(block) {
			continue
		}
		if s.replace == LRU {
			putFirst(ways, way, l|state)
		} else {
			ways[way] |= state
		}
		return true, 0
	}
	if !allocate {
		return false, 0
	}
	way := len(ways) - 1
	if s.replace != Random {
		evicted = ways[way]
		putFirst(ways, way, lineOf(block)|state)
		return false, evicted
	}
	if ways[way] == 0 {
		way = slices.Index(ways, 0)
	} else {
		way = int(s.draw())
	}
	evicted, ways[way] = ways[way], lineOf(block)|state
	return false, evicted
}

// putFirst moves the ways before one down over it, and puts a line in front.
func putFirst(ways []line, way int, l line) {
	for ; way > 0; way-- {
		ways[way] = ways[way-1]
	}
	ways[0] = l
}

func (s *sets) draw() uint32 {
	if s.ways == 1 {
		return 0
	}
	return uint32(s.random.Below(int32(s.ways)))
}

func (s *sets) dirtyLines() (count uint64) {
	for _, l := range s.lines {
		count += uint64(l & dirty)
	}
	return count
}
