package codegen

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/switches"
)

var checksPass = switches.NewPass("checks")

// neighbours are accesses at small offsets from one base, such as a frame's or a record's.
type neighbours struct {
	base      ir.Value
	low, high int64 // offsets; high is past the end
	align     uint8
	members   []ir.Value
}

// admit adds an access if one check can cover it too: it is near, and aligned whenever the first is.
func (n *neighbours) admit(block *ir.Block, v ir.Value) bool {
	op, first := &block.Ops[v], &block.Ops[n.members[0]]
	offset := int64(int32(op.Imm))
	low, high := min(n.low, offset), max(n.high, offset+int64(op.Size))
	if op.Args[0] != n.base || high-low > machine.Overhang-8 || op.Offset > n.align || (op.Imm-first.Imm)%uint32(op.Offset) != 0 {
		return false
	}
	n.low, n.high, n.members = low, high, append(n.members, v)
	return true
}

// shareChecks gives neighbouring accesses one check of range and alignment, ahead of the first.
// If that check fails, the first takes the slow path, which is always right.
func shareChecks(block *ir.Block) {
	if !checksPass.On {
		return
	}
	var groups []*neighbours
	for _, v := range block.Order {
		op := &block.Ops[v]
		if op.Code != ir.Load && op.Code != ir.Store || block.Ops[op.Args[0]].Code == ir.Const {
			continue
		}
		if !slices.ContainsFunc(groups, func(n *neighbours) bool { return n.admit(block, v) }) {
			offset := int64(int32(op.Imm))
			groups = append(groups, &neighbours{op.Args[0], offset, offset + int64(op.Size), op.Offset, []ir.Value{v}})
		}
	}
	for _, n := range groups {
		if len(n.members) > 1 {
			n.share(block)
		}
	}
}

func (n *neighbours) share(block *ir.Block) {
	first := block.Ops[n.members[0]]
	start := uint32(n.low) - (uint32(n.low)-first.Imm)%uint32(n.align)
	place := ir.Value(len(block.Ops))
	block.Ops = append(block.Ops, ir.Op{
		Code: ir.Locate, Args: ir.Args{n.base}, Imm: start, Size: uint8(uint32(n.high) - start), Offset: n.align, Exit: first.Exit,
	})
	block.Order = slices.Insert(block.Order, slices.Index(block.Order, n.members[0]), place)
	var plain [machine.Overhang]bool // no attribute changes while native code runs
	for _, v := range n.members {
		op := &block.Ops[v]
		op.Args[0], op.Imm, op.Offset = place, op.Imm-start, 0
		if op.Code != ir.Store {
			continue
		}
		stored := plain[op.Imm:][:op.Size]
		if !slices.Contains(stored, false) {
			op.Code = ir.Overwrite
		}
		for i := range stored {
			stored[i] = true
		}
	}
}
