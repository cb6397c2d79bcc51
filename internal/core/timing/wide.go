package timing

import (
	"maps"
	"slices"
)

// wideSets finds a block by a map, and leaves each line where it is. A ring through each set's lines gives their ages.
type wideSets struct {
	places       map[uint32]uint32 // by block
	newer, older []uint32          // by place
	oldest       []uint32          // by set
}

func newWideSets(count, ways uint32) *wideSets {
	return &wideSets{
		places: map[uint32]uint32{},
		newer:  make([]uint32, count*ways),
		older:  make([]uint32, count*ways),
		oldest: make([]uint32, count),
	}
}

// empty makes the empty ways the oldest, in order, so that they are filled first.
func (w *wideSets) empty(ways uint32) {
	clear(w.places)
	for set := range w.oldest {
		first := uint32(set) * ways
		w.oldest[set] = first
		for way := range ways {
			w.newer[first+way] = first + (way+1)%ways
			w.older[first+way] = first + (way+ways-1)%ways
		}
	}
}

func (w *wideSets) clone() *wideSets {
	return &wideSets{maps.Clone(w.places), slices.Clone(w.newer), slices.Clone(w.older), slices.Clone(w.oldest)}
}

// renew makes a line the newest of its set, which in a ring is the one before the oldest.
func (w *wideSets) renew(set, place uint32) {
	oldest := w.oldest[set]
	if place == oldest {
		w.oldest[set] = w.newer[place]
		return
	}
	w.newer[w.older[place]] = w.newer[place]
	w.older[w.newer[place]] = w.older[place]
	newest := w.older[oldest]
	w.newer[newest], w.older[place] = place, newest
	w.newer[place], w.older[oldest] = oldest, place
}

func (s *sets) touchWide(set, block uint32, state line, allocate bool) (hit bool, evicted line) {
	w := s.wide
	if place, ok := w.places[block]; ok {
		s.lines[place] |= state
		if s.replace == LRU {
			w.renew(set, place)
		}
		return true, 0
	}
	if !allocate {
		return false, 0
	}
	place := w.oldest[set]
	if s.replace == Random && s.lines[place] != 0 {
		place = set*s.ways + s.draw()
	}
	evicted = s.lines[place]
	if evicted != 0 {
		delete(w.places, evicted.block())
	}
	s.lines[place] = lineOf(block) | state
	w.places[block] = place
	w.renew(set, place)
	return false, evicted
}
