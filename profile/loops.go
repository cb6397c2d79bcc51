package profile

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// A loop is a strongly connected part of the flow that really ran. That finds a compiler's rotated loops and
// a student's tangled ones alike, and is not fooled by a backward jump that never comes round.

// flow is one function's instructions, by address.
type flow map[uint32]*step

type step struct {
	*Instruction
	cycles uint64 // in this function, with what it calls
	runs   uint64
	to     map[uint32]uint64
	from   map[uint32]uint64
}

func (b *builder) addFlow(f *Function, site *ir.Site, count *machine.Count) {
	if b.flows[f] == nil {
		b.flows[f] = flow{}
	}
	s := b.flows[f][site.Address]
	if s == nil {
		s = &step{Instruction: b.instruction(site), to: map[uint32]uint64{}, from: map[uint32]uint64{}}
		b.flows[f][site.Address] = s
	}
	s.cycles += count.Cycles
	if site.Next == site.Address {
		return // an interrupt, or a device's turn, is no round of a loop
	}
	s.runs += count.Onward
	if count.Onward > 0 {
		s.to[site.Next] += count.Onward
	}
	for target, n := range count.Jumps {
		s.to[target] += n
		s.runs += n
	}
}

func (b *builder) addLoops() {
	walk(b.Roots, func(c *Context) {
		if c.calledAt == nil {
			return
		}
		if s := b.flows[c.Parent.Function][c.calledAt.Address]; s != nil {
			s.cycles += c.Total
		}
	})
	for _, function := range b.Functions {
		f := b.flows[function]
		for address, s := range f {
			for target, n := range s.to {
				if next := f[target]; next != nil {
					next.from[address] += n
				}
			}
		}
		b.findLoops(function, f, nil, 1)
	}
	slices.SortFunc(b.Loops, func(x, y *Loop) int {
		return cmp.Or(cmp.Compare(y.Cycles, x.Cycles), cmp.Compare(x.Depth, y.Depth), cmp.Compare(x.Function, y.Function),
			cmp.Compare(x.FirstLine, y.FirstLine), cmp.Compare(x.LastLine, y.LastLine), cmp.Compare(x.Iterations, y.Iterations),
			cmp.Compare(x.File, y.File), cmp.Compare(x.Entries, y.Entries))
	})
}

// findLoops adds the loops among some steps, leaving out the edges into the head of the loop that they make up.
func (b *builder) findLoops(function *Function, steps flow, outerHead *step, depth int) {
	const deepest = 8
	for _, body := range circles(steps, outerHead) {
		loop, head := describeLoop(function, body)
		loop.Depth = depth
		b.Loops = append(b.Loops, loop)
		if depth < deepest {
			b.findLoops(function, body, head, depth+1)
		}
	}
}

// circles returns the strongly connected parts that have an edge. Straight runs of steps are one node each, for speed.
func circles(steps flow, outerHead *step) (bodies []flow) {
	var runs [][]*step
	runOf := map[uint32]simple.Node{} // by its first address
	var previous *step
	for _, address := range slices.Sorted(maps.Keys(steps)) {
		s := steps[address]
		if previous == nil || len(previous.to) != 1 || previous.to[address] == 0 || len(s.from) != 1 || s == outerHead {
			runOf[address] = simple.Node(len(runs))
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], s)
		previous = s
	}
	graph, repeats := simple.NewDirectedGraph(), make([]bool, len(runs))
	for i := range runs {
		graph.AddNode(simple.Node(i))
	}
	for i, run := range runs {
		for target := range run[len(run)-1].to {
			switch next, inside := runOf[target]; {
			case !inside || steps[target] == outerHead:
			case next == simple.Node(i):
				repeats[i] = true
			default:
				graph.SetEdge(simple.Edge{F: simple.Node(i), T: next})
			}
		}
	}
	for _, component := range topo.TarjanSCC(graph) {
		if len(component) == 1 && !repeats[component[0].ID()] {
			continue
		}
		body := flow{}
		for _, node := range component {
			for _, s := range runs[node.ID()] {
				body[s.Address] = s
			}
		}
		bodies = append(bodies, body)
	}
	return bodies
}

func describeLoop(function *Function, body flow) (loop *Loop, head *step) {
	loop = &Loop{Function: function.Name}
	addresses := slices.Sorted(maps.Keys(body))
	var mostEntries uint64
	for _, address := range addresses {
		s := body[address]
		var entries uint64
		if address == function.Address {
			entries = function.Calls
		}
		for source, n := range s.from {
			if body[source] == nil {
				entries += n
			}
		}
		if head == nil || entries > mostEntries {
			head, mostEntries = s, entries
		}
		loop.Entries += entries
		loop.Cycles += s.cycles
	}
	// Counting at the foot is right wherever the test is: the head of a "while" runs once more than its body.
	for source := range head.from {
		if foot := body[source]; foot != nil {
			loop.Iterations += foot.runs
		}
	}
	loop.Iterations = min(loop.Iterations, head.runs)
	loop.File, loop.FirstLine, loop.LastLine = head.File, head.Line, head.Line
	for _, s := range body {
		if s.File == head.File && s.Line > 0 {
			loop.FirstLine, loop.LastLine = min(loop.FirstLine, s.Line), max(loop.LastLine, s.Line)
		}
	}
	return loop, head
}
