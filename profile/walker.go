package profile

import (
	"cmp"
	"maps"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// hop is an instruction in one state of the pipeline, and the way that it goes.
type hop struct {
	*Instruction
	variant machine.Variant
	taken   bool
}

// walker follows the commonest way through a range of lines, and through what they call.
type walker struct {
	*Profile
	inRange func(*Instruction) bool
	start   *Instruction
	visited map[*Instruction]bool // those of the range
	returns []uint32
}

// choose returns an instruction's commonest outcome among some variants, unless only another leads somewhere new.
func (w *walker) choose(in *Instruction, variants []machine.Variant) (chosen hop, ok bool) {
	var best uint64
	for _, v := range variants {
		for outcome, runs := range v.Runs {
			h := hop{in, v, outcome == 1}
			if next, _ := w.after(h); runs > 0 && next != nil && (next == w.start || !w.visited[next] && w.mayEnter(h, next)) {
				runs += 1 << 63
			}
			if runs > best {
				chosen, best = h, runs
			}
		}
	}
	w.visited[in] = len(w.returns) == 0
	return chosen, best > 0
}

func (w *walker) mayEnter(from hop, next *Instruction) bool {
	return len(w.returns) > 0 || from.taken && from.variant.Transfer == ir.Call || w.inRange(next)
}

// after returns the instruction that a hop leads to, or nil, and the mode in which it does.
func (w *walker) after(h hop) (next *Instruction, mode uint32) {
	to, _ := h.variant.FallsThrough()
	if h.taken {
		var fixed bool
		to, fixed = h.variant.FixedTarget()
		switch {
		case h.variant.Transfer == ir.Return && len(w.returns) > 0:
			to.PC = w.returns[len(w.returns)-1]
		case !fixed && len(h.targets) == 0:
			return nil, 0
		case !fixed:
			to.PC = slices.MaxFunc(slices.Sorted(maps.Keys(h.targets)), func(x, y uint32) int { return cmp.Compare(h.targets[x], h.targets[y]) })
		}
	}
	i, found := slices.BinarySearchFunc(w.Instructions, to.PC, func(in *Instruction, pc uint32) int { return cmp.Compare(in.Address, pc) })
	if !found {
		return nil, 0
	}
	return w.Instructions[i], to.Mode
}

func (w *walker) advance(h hop) (hop, bool) {
	next, mode := w.after(h)
	if next == nil || !w.mayEnter(h, next) {
		return hop{}, false
	}
	if h.taken && h.variant.Transfer == ir.Call {
		w.returns = append(w.returns, h.variant.Next)
	} else if h.taken && h.variant.Transfer == ir.Return && len(w.returns) > 0 {
		w.returns = w.returns[:len(w.returns)-1]
	}
	if len(w.returns) == 0 && (!w.inRange(next) || w.visited[next] && next != w.start) {
		return hop{}, false
	}
	return w.choose(next, slices.DeleteFunc(slices.Clone(next.variants), func(v machine.Variant) bool { return v.Issue.Arrival != mode }))
}
