package opt

import (
	"slices"

	"perf/internal/core/ir"
)

var everything = func() (set ir.RegSet) {
	for i := range set {
		set[i] = ^uint64(0)
	}
	return set
}()

// findLiveness fills in node.live. Whoever is outside the region may read anything, so all is live
// wherever control can get there: at a fault, at a pause, and on the way out.
func (g *graph) findLiveness() {
	if !livenessPass.On {
		for _, n := range g.nodes {
			n.live = everything
		}
		return
	}
	for changed := g.shape == Loops; changed; {
		changed = false
		for _, n := range slices.Backward(g.nodes) {
			if live := n.liveOnEntry(); live != n.live {
				n.live, changed = live, true
			}
		}
	}
}

func (n *node) liveOnEntry() ir.RegSet {
	if n.mayPause() {
		return everything
	}
	var live ir.RegSet
	if _, ok := n.FallsThrough(); ok {
		live.Union(n.liveAlong(n.next))
	}
	if n.Transfer != ir.FallThrough {
		live.Union(n.liveAlong(n.taken))
	}
	for _, op := range slices.Backward(n.Ops) {
		switch {
		case op.MayLeave():
			return everything
		case op.Code == ir.Put:
			live.Remove(ir.Reg(op.Imm), op.Offset, op.Size)
		case op.Code == ir.Get:
			live.Add(ir.Reg(op.Imm), op.Offset, op.Size)
		}
	}
	live.Add(ir.Fuel, 0, 4)
	live.Add(ir.LogEnd, 0, 4)
	return live
}

func (n *node) liveAlong(to *node) *ir.RegSet {
	if to == nil || n.mayPauseBefore(to) {
		return &everything
	}
	return &to.live
}

// mayPauseBefore reports whether the fuel is checked on an edge. Every loop has such an edge.
func (n *node) mayPauseBefore(to *node) bool { return to.Address <= n.Address }
