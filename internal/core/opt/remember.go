package opt

import (
	"slices"

	"perf/internal/core/ir"
)

// An unoptimising compiler pushes a value only to pop it again. Compiled code gets past an access only if it was
// to plain memory, so until a store that may overlap, a load from the same place is the same value and cannot fail.

// cell is a place in memory whose contents the block has in hand.
type cell struct {
	base        ir.Value // None for a fixed address
	offset      uint32
	size, align uint8
	value       ir.Value // in its low size bytes
}

// mostCells keeps values from being held long in registers, which costs more than loading them again.
const mostCells = 6

func (f *forwarder) access(op ir.Op) ir.Value {
	op.Args[0], op.Imm = f.splitOffset(op.Args[0])
	accessed := cell{base: op.Args[0], offset: op.Imm, size: op.Size, align: op.Offset}
	if address, fixed := f.constantOf(accessed.base); fixed {
		accessed.base = ir.None
		accessed.offset += address
	}
	if op.Code == ir.Store {
		op.Args[1] = f.narrow(op.Args[1], op.Size)
		accessed.value = op.Args[1]
		f.cells = slices.DeleteFunc(f.cells, accessed.mayOverlap)
		f.remember(accessed)
		return f.effect(op)
	}
	if i := slices.IndexFunc(f.cells, accessed.isFoundIn); i >= 0 {
		return f.extract(f.cells[i].value, 0, op.Size)
	}
	accessed.value = f.effect(op)
	f.remember(accessed)
	return accessed.value
}

func (f *forwarder) remember(c cell) {
	if !rememberPass.On {
		return
	}
	if len(f.cells) == mostCells {
		f.cells = slices.Delete(f.cells, 0, 1)
	}
	f.cells = append(f.cells, c)
}

func (c cell) isFoundIn(known cell) bool {
	return c.base == known.base && c.offset == known.offset && c.size == known.size && c.align <= known.align
}

// mayOverlap compares only 16 bits of the offsets, since a guest's bus may ignore any above those.
func (c cell) mayOverlap(other cell) bool {
	return c.base != other.base || uint16(other.offset-c.offset) < uint16(c.size) || uint16(c.offset-other.offset) < uint16(other.size)
}
