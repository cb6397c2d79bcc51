package codegen

import (
	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// WindowTests is the branches that a back end gives [CheckWindow]. Each tests the low 32 bits of a register.
type WindowTests interface {
	Jump(to Label)
	BranchIfAnySet(register int16, mask uint32, to Label)
	BranchIfAbove(register int16, limit uint32, to Label)
}

// CheckWindow jumps away unless a register holds an aligned offset at which an access fits in a window.
func CheckWindow(h WindowTests, op *ir.Op, offset int16, w machine.Window, away Label) {
	size, align := uint32(op.Size), uint32(op.Offset)
	if mask, ok := offsetMask(op, w); ok {
		h.BranchIfAnySet(offset, mask, away)
		return
	}
	if size > w.Size {
		h.Jump(away)
		return
	}
	h.BranchIfAbove(offset, w.Size-size, away)
	if align > 1 {
		h.BranchIfAnySet(offset, align-1, away)
	}
}
