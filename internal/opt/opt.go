// Package opt turns lifted instructions into a region that an engine can compile.
//
// The passes, in order, each in the file of its name:
//
//	discover  find the instructions that the region holds, and where its blocks start
//	liveness  find which bytes of which registers can still be read before each instruction
//	forward   join instructions into blocks, passing values instead of registers
//	simplify  fold and share operations as forward makes them
//	schedule  order what is needed, and sink into an exit what only that exit needs
package opt

import "perf/internal/ir"

// Source gives the instruction at a key, or nil if it must stay out of compiled code.
type Source func(ir.Key) *ir.Instruction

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
)

// Translate makes the region that starts at entry, for which source must have an instruction.
func Translate(source Source, registers []ir.Register, entry ir.Key, shape Shape) *ir.Region {
	graph := discover(source, entry, shape)
	graph.findLiveness()

	region := &ir.Region{Registers: registers, Library: graph.nodes[0].Library}
	for _, node := range graph.nodes {
		_, most := node.Range()
		region.Worst += most
		if node.leads {
			node.block = &ir.Block{Key: node.Key(), Depth: graph.loopDepth(node)}
			region.Blocks = append(region.Blocks, node.block)
		}
	}
	for _, node := range graph.nodes {
		if node.leads {
			forward(region, node)
			schedule(region, node.block)
		}
	}
	return region
}
