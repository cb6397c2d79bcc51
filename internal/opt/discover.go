package opt

import (
	"cmp"
	"slices"

	"perf/internal/ir"
)

// graph is the flow of control among a region's instructions. The entry is the first node.
type graph struct {
	nodes []*node
	byKey map[ir.Key]*node
	shape Shape
}

type node struct {
	*ir.Instruction
	next, taken *node // nil where there is no such edge, or where it leaves the region
	entrances   int
	leads       bool // a block starts here
	depth       int  // how many loops hold it
	versions    []version
	live        ir.RegSet // on entry
}

func discover(source Source, entry ir.Key, shape Shape) *graph {
	g := &graph{byKey: map[ir.Key]*node{}, shape: shape}
	first := g.add(source(entry))
	first.leads = true
	limit := largestRegion
	if shape == OneBlock {
		limit = longestBlock
	}
	reach := func(key ir.Key) *node {
		to := g.byKey[key]
		if to != nil && shape == OneBlock {
			return nil
		}
		if to == nil && len(g.nodes) < limit {
			if in := source(key); in != nil && in.Library == first.Library {
				to = g.add(in)
			}
		}
		if to != nil {
			to.entrances++
		}
		return to
	}
	// Breadth first, so that a region at its limit holds what is nearest.
	for i := 0; i < len(g.nodes); i++ {
		n := g.nodes[i]
		if key, ok := n.FallsThrough(); ok && (shape == Loops || !n.loops()) {
			n.next = reach(key)
		}
		if key, ok := n.FixedTarget(); ok && n.Transfer == ir.Jump && (shape == Loops || n.Condition == ir.None && !n.loops()) {
			n.taken = reach(key)
		}
	}
	g.findLeaders()
	g.findDepths()
	slices.SortStableFunc(g.nodes[1:], func(a, b *node) int { return cmp.Compare(a.Address-entry.PC, b.Address-entry.PC) })
	return g
}

func (g *graph) add(in *ir.Instruction) *node {
	n := &node{Instruction: in}
	g.nodes = append(g.nodes, n)
	g.byKey[in.Key()] = n
	return n
}

// loops reports whether the instruction jumps backward, which is then the way it is expected to go.
func (n *node) loops() bool {
	key, ok := n.FixedTarget()
	return ok && n.Transfer == ir.Jump && key.PC <= n.Address
}

// prefersTaken reports whether a block goes on along the transfer, and leaves if it is not taken.
func (n *node) prefersTaken() bool {
	return n.Transfer != ir.FallThrough && (n.Condition == ir.None || n.loops())
}

// successors gives the node that a block would go on to, and the one that it would leave for.
func (n *node) successors() (likely, unlikely *node) {
	if n.prefersTaken() {
		return n.taken, n.next
	}
	return n.next, n.taken
}

func (g *graph) findLeaders() {
	for _, n := range g.nodes {
		likely, unlikely := n.successors()
		if unlikely != nil {
			unlikely.leads = true
		}
		if likely != nil && (likely.entrances > 1 || likely.Address <= n.Address) {
			likely.leads = true
		}
	}
	// Long blocks are cut, since every exit lists all that was written before it.
	for _, leader := range g.nodes {
		if !leader.leads {
			continue
		}
		n, _ := leader.successors()
		for length := 1; n != nil && !n.leads; length++ {
			n.leads = length%longestBlock == 0
			n, _ = n.successors()
		}
	}
}

// findDepths counts the loops around each node, taking a loop to be all between a backward jump and its target.
// That only guides where effort is spent.
func (g *graph) findDepths() {
	feet := map[*node]uint32{}
	for _, n := range g.nodes {
		if n.taken != nil && n.mayPauseBefore(n.taken) {
			feet[n.taken] = max(feet[n.taken], n.Address)
		}
	}
	for head, foot := range feet {
		for _, n := range g.nodes {
			n.depth += int(ir.Bit(head.Address <= n.Address && n.Address <= foot))
		}
	}
}
