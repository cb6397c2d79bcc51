// Package opt turns lifted instructions into a region that an engine can compile.
//
// The passes, in order, each in the file of its name:
//
//	discover  find the instructions that the region holds, and where its blocks start
//	inline    add to them the functions called, and the likely targets of returns and computed jumps
//	unroll    choose the short loops whose block holds several rounds
//	liveness  find which bytes of which registers can still be read before each instruction
//	forward   join instructions into blocks, passing values instead of registers
//	simplify  fold and share operations as forward makes them, with the rules of narrow and compare
//	carry     let the edges of a loop carry a recipe for the flags, instead of the flags
//	schedule  order what is needed, and sink into an exit what only that exit needs
package opt

import (
	"cmp"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/switches"
)

// What can be switched off.
var (
	loopsPass    = switches.NewPass("loops")
	inlinePass   = switches.NewPass("inline")
	unrollPass   = switches.NewPass("unroll")
	livenessPass = switches.NewPass("liveness")
	simplifyPass = switches.NewPass("simplify")
	carryPass    = switches.NewPass("carry")
	sinkPass     = switches.NewPass("sink")
)

// Source is the program.
type Source struct {
	Registers []ir.Register

	// Instruction returns nil for one that must stay out of compiled code.
	Instruction func(ir.Key) *ir.Instruction

	// Targets returns where the computed jump or call at an address has been seen to go.
	Targets func(address uint32) []uint32

	// Compiled reports whether a region of this shape already starts at a key, which then need not be copied.
	Compiled func(ir.Key) bool
}

// Shape is how much an engine wants at a time.
type Shape uint8

// The shapes.
const (
	// OneBlock is quick to make, and leaves the region at every taken branch.
	OneBlock Shape = iota
	// Loops takes in all that jumps can reach, up to a limit.
	Loops
)

const (
	longestBlock  = 48
	largestRegion = 256
	mostVersions  = 4 // of one block; the one that expects no recipe can always be added
)

type translation struct {
	region  *ir.Region
	waiting []version
}

// version is a block for one way of arriving at a node.
type version struct {
	leader *node
	flags  recipe
	block  *ir.Block
}

// Translate makes the region that starts at entry, in a function; for that key source must have an instruction.
func Translate(source Source, function uint32, entry ir.Key, shape Shape) *ir.Region {
	if !loopsPass.On {
		shape = OneBlock
	}
	graph := discover(source, function, entry, shape)
	graph.findLiveness()

	t := &translation{region: &ir.Region{Registers: source.Registers, Worst: graph.unroll()}}
	for _, node := range graph.nodes {
		_, most := node.Range()
		t.region.Worst += most
	}
	t.blockFor(graph.nodes[0], recipe{})
	for i := 0; i < len(t.waiting); i++ { //nolint:intrange // the list grows
		t.forward(t.waiting[i])
		schedule(t.region, t.waiting[i].block)
	}
	slices.SortStableFunc(t.region.Blocks[1:], func(a, b *ir.Block) int { return cmp.Compare(a.Key.PC-entry.PC, b.Key.PC-entry.PC) })
	return t.region
}

// blockFor returns the version of a block that expects a recipe, or nil if there are too many.
func (t *translation) blockFor(leader *node, flags recipe) *ir.Block {
	if i := slices.IndexFunc(leader.versions, func(v version) bool { return v.flags.equal(flags) }); i >= 0 {
		return leader.versions[i].block
	}
	if flags.flags != nil && len(leader.versions) >= mostVersions {
		return nil
	}
	v := version{leader, flags, &ir.Block{Key: leader.Key(), Function: leader.in.function, Library: leader.Library, Depth: leader.depth}}
	leader.versions, t.waiting, t.region.Blocks = append(leader.versions, v), append(t.waiting, v), append(t.region.Blocks, v.block)
	return v.block
}
