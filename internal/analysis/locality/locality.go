// Package locality watches a data cache, to find which data misses, and with what stride each line walks through it.
package locality

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/result"
)

// Recorder follows the look-ups of one machine.
type Recorder struct {
	program *asm.Program
	labels  []asm.Symbol // by address
	stack   uint32       // where it starts, or 0 if the guest keeps none

	accesses   uint64
	areas      map[string]*result.Area
	unlabelled map[uint32]string // the names of stretches of memory
	walks      map[*ir.Site]*walk
	sampler
}

// walk is one instruction's accesses.
type walk struct {
	accesses, misses uint64
	last             uint32
	area             *result.Area
	from, to         uint32 // addresses that are known to lie in that area

	stride  int32            // of the last step
	repeats map[int32]uint64 // how often a step was of the same stride as the one before
}

// New starts a recorder for a program whose stack grows down from an address.
func New(program *asm.Program, stack uint32) *Recorder {
	labels := slices.Clone(program.Symbols)
	slices.SortStableFunc(labels, func(x, y asm.Symbol) int { return cmp.Compare(x.Address, y.Address) })
	return &Recorder{
		program:    program,
		labels:     labels,
		stack:      stack,
		areas:      map[string]*result.Area{},
		unlabelled: map[uint32]string{},
		walks:      map[*ir.Site]*walk{},
		sampler:    sampler{random: rand.NewPCG(1, 2)},
	}
}

// Watch is a [machine.AccessWatcher].
func (r *Recorder) Watch(site *ir.Site, address uint32, missed bool) {
	w := r.walks[site]
	if w == nil {
		w = &walk{repeats: map[int32]uint64{}}
		r.walks[site] = w
	}
	if address < w.from || address >= w.to {
		r.findArea(w, address)
	}
	w.step(address, missed)
	w.area.Note(address, missed)
	r.offer(sample{w.area, result.Access{Time: r.accesses, Address: address, Missed: missed}})
	r.accesses++
}

func (w *walk) step(address uint32, missed bool) {
	const mostStrides = 64
	stride := int32(address - w.last)
	if stride == w.stride && (len(w.repeats) < mostStrides || w.repeats[stride] > 0) {
		w.repeats[stride]++
	}
	w.stride = stride
	w.last = address
	w.accesses++
	w.misses += uint64(ir.Bit(missed))
}

// usualStride returns the commonest, and whether most steps repeat the one before.
func (w *walk) usualStride() (usual int32, regular bool) {
	var repeated uint64
	for _, stride := range slices.Sorted(maps.Keys(w.repeats)) {
		repeated += w.repeats[stride]
		if w.repeats[stride] > w.repeats[usual] {
			usual = stride
		}
	}
	return usual, 2*repeated > w.accesses
}

// findArea names the data at an address, and notes how far around it that name holds.
func (r *Recorder) findArea(w *walk, address uint32) {
	const stackSize, aboveStack, page, stretch = 8 << 20, 4 << 10, 256, 64 << 10
	span, inProgram := r.program.SpanAt(address)
	after, _ := slices.BinarySearchFunc(r.labels, address, func(s asm.Symbol, address uint32) int {
		return cmp.Or(cmp.Compare(s.Address, address), -1)
	})
	var name string
	switch {
	case inProgram && after > 0:
		name = r.labels[after-1].Name
		w.from, w.to = span.Address, span.End()
	case r.stack != 0 && r.stack+aboveStack-address < stackSize:
		name = "the stack"
		w.from, w.to = address&^(page-1), address|(page-1)
	default:
		start := address &^ (stretch - 1)
		name = r.unlabelled[start]
		if name == "" {
			name = fmt.Sprintf("memory with no label, from %#x", start)
			r.unlabelled[start] = name
		}
		w.from, w.to = address, address+1 // a label may be near
	}
	if r.areas[name] == nil {
		r.areas[name] = &result.Area{Name: name, Lowest: address, Highest: address}
	}
	w.area = r.areas[name]
}

// Result returns what has been seen so far, with the most misses first.
func (r *Recorder) Result() *result.Locality {
	l := &result.Locality{Accesses: r.accesses}
	for _, name := range slices.Sorted(maps.Keys(r.areas)) {
		l.Areas = append(l.Areas, *r.areas[name])
	}
	slices.SortStableFunc(l.Areas, func(x, y result.Area) int { return cmp.Compare(y.Misses, x.Misses) })
	places := map[string]int{}
	for i, area := range l.Areas {
		places[area.Name] = i
	}
	for _, s := range r.samples {
		area := &l.Areas[places[s.area.Name]]
		area.Sample = append(area.Sample, s.Access)
	}
	for site, w := range r.walks {
		span, ok := r.program.SpanAt(site.Address)
		if !ok || site.Library || w.misses == 0 {
			continue
		}
		stride, regular := w.usualStride()
		l.Walks = append(l.Walks, result.Walk{
			Place: result.At(span.Pos), Address: site.Address, Area: w.area.Name,
			Accesses: w.accesses, Misses: w.misses, Stride: stride, Regular: regular,
		})
	}
	slices.SortFunc(l.Walks, func(x, y result.Walk) int {
		return cmp.Or(cmp.Compare(y.Misses, x.Misses), cmp.Compare(x.Address, y.Address))
	})
	return l
}
