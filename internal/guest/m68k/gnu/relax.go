package gnu

import (
	"cmp"
	"slices"

	"perf/internal/source"
)

// tail ends a fragment with something whose size depends on addresses.
type tail interface {
	// measure returns the size under the present layout, given how far the fragment has moved in this pass.
	measure(f *fragment, moved int64) (int64, *source.Diagnostic)
	// emit appends the final bytes to the fragment.
	emit(u *unit, f *fragment) *source.Diagnostic
}

const (
	// plainPasses is far more than real code needs. Up to here the passes are exactly those of GNU as,
	// which matters because padding makes the outcome depend on their order.
	plainPasses = 32

	// mostPasses ends sizes that depend on each other in a circle.
	mostPasses = 2 * plainPasses
)

// relax sizes the sections' tails and turns them into bytes.
// The sections go together because a count in one may measure another.
func (u *unit) relax(sections ...*section) {
	for _, s := range sections {
		u.firstLayout(s)
	}
	for pass := 1; !u.log.Stopped(); pass++ {
		var changed *fragment
		for _, s := range sections {
			if pass > plainPasses {
				relaxBackward(s)
			}
			changed = cmp.Or(u.relaxForward(s), changed)
		}
		if changed == nil {
			break
		}
		if pass == mostPasses {
			u.report(changed.site, errorf("the size of this statement never settles").
				WithHint("does it depend on a label that it moves?").AsFatal())
		}
	}
	for _, s := range sections {
		u.emitTails(s)
	}
}

func (u *unit) emitTails(s *section) {
	for _, f := range s.fragments {
		s.size = f.tailStart() + f.tailSize
		if f.tail == nil || u.log.Stopped() {
			continue
		}
		if err := f.tail.emit(u, f); err != nil {
			u.report(f.site, err)
		}
	}
}

// firstLayout gives every tail its least size.
func (u *unit) firstLayout(s *section) {
	slices.SortStableFunc(s.fragments, func(a, b *fragment) int { return cmp.Compare(a.subsection, b.subsection) })
	address, region := int64(0), 0
	for i, f := range s.fragments {
		f.index = i
		f.region = region
		f.start = address
		switch t := f.tail.(type) {
		case *elastic:
			t.start(u, f)
			f.tailSize = t.length()
		case *padding:
			if t.boundary != 0 {
				f.tailSize, _ = t.measure(f, 0) // a boundary cannot fail
			}
			if t.count == nil {
				region++
			}
		}
		address = f.tailStart() + f.tailSize
	}
}

// relaxForward measures every tail again, and returns the last fragment that changed size.
func (u *unit) relaxForward(s *section) (changed *fragment) {
	u.epoch++
	address := int64(0)
	for _, f := range s.fragments {
		moved := address - f.start
		f.start = address
		if f.tail != nil {
			size, err := f.tail.measure(f, moved)
			if err != nil {
				u.report(f.site, err)
				f.tail = nil
			}
			if size != f.tailSize {
				f.tailSize, changed = size, f
			}
		}
		address = f.tailStart() + f.tailSize
	}
	return changed
}

// relaxBackward settles at once a chain of forward branches in which each one's growth pushes the one before
// out of reach. Forward passes would take one pass for each link.
func relaxBackward(s *section) {
	grown := make([]int64, len(s.fragments)+1) // by the tails from each fragment on
	for i, f := range slices.Backward(s.fragments) {
		grown[i] = grown[i+1]
		if e, ok := f.tail.(*elastic); ok && e.near.symbol != nil && e.near.symbol.fragment.index > i {
			e.reach(e.distance(f) + grown[i] - grown[e.near.symbol.fragment.index])
			grown[i] += e.length() - f.tailSize
		}
	}
}
