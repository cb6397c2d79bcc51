package opt

import (
	"slices"

	"perf/internal/core/ir"
)

// A fault can happen at nearly any instruction and must find the flags right, so liveness alone would have every
// round of a loop compute them. Instead an edge inside a loop carries lazy flags: expressions in terms of
// the registers as it leaves them. It leads to a version of its target that knows those expressions.
// There the flags are ordinary unused values again, which sink into the exits that need them.

// lazyFlags defines some flags by a list of operations, in which Get is a register on entry to the block.
type lazyFlags struct {
	ops   []ir.Op
	flags []ir.Write
}

func (r lazyFlags) equal(other lazyFlags) bool {
	return slices.Equal(r.ops, other.ops) && slices.Equal(r.flags, other.flags)
}

func (r lazyFlags) reads(reg ir.Reg) bool { return slices.Contains(r.ops, whole(reg)) }

func whole(reg ir.Reg) ir.Op { return ir.Op{Code: ir.Get, Size: 4, Imm: uint32(reg)} }

// inherit starts a block with the lazy flags that it expects.
func (f *forwarder) inherit(r lazyFlags) {
	values := make([]ir.Value, len(r.ops))
	for v := 1; v < len(r.ops); v++ {
		op := r.ops[v]
		if op.Code == ir.Get {
			values[v] = f.onEntry(ir.Reg(op.Imm))
			continue
		}
		for i, arg := range op.Args {
			op.Args[i] = values[arg]
		}
		values[v] = f.make(op)
	}
	for _, flag := range r.flags {
		f.put(flag.Reg, values[flag.Value])
	}
}

// lazyFlagWriter restates values of the block that is ending.
type lazyFlagWriter struct {
	*forwarder
	lazyFlags
	carried []ir.Write // values that no register holds, and so go along in spare ones
}

// lazyFlagsFor describes the live flags among some writes. It fails if that needs too many spare registers.
func (f *forwarder) lazyFlagsFor(writes []ir.Write, live *ir.RegSet) (r lazyFlags, carried []ir.Write, ok bool) {
	w := lazyFlagWriter{forwarder: f, lazyFlags: lazyFlags{ops: make([]ir.Op, 1)}}
	writes = slices.SortedFunc(slices.Values(writes), func(x, y ir.Write) int { return int(x.Reg) - int(y.Reg) })
	for _, write := range writes {
		if f.region.IsFlag(write.Reg) && live.Touches(write.Reg) {
			w.flags = append(w.flags, ir.Write{Reg: write.Reg, Value: w.restate(write.Value, 4, deepestExpression)})
		}
	}
	return w.lazyFlags, w.carried, len(w.flags) > 0 && len(w.carried) <= ir.Carriers
}

const deepestExpression = 6

func (w *lazyFlagWriter) add(op ir.Op) ir.Value {
	if i := slices.Index(w.ops, op); i >= 0 {
		return ir.Value(i)
	}
	w.ops = append(w.ops, op)
	return ir.Value(len(w.ops) - 1)
}

// restate returns a value among the lazy flags' operations whose low size bytes are those of v.
func (w *lazyFlagWriter) restate(v ir.Value, size uint8, depth int) ir.Value {
	op := w.forwarder.ops[v]
	if op.Code <= ir.Const {
		return w.add(op)
	}
	if reg, offset, ok := w.findInRegister(v, size); ok && offset == 0 {
		return w.add(whole(reg))
	} else if ok {
		return w.add(ir.Op{Code: ir.Add, Args: ir.Args{w.add(whole(reg)), w.add(ir.Op{Code: ir.Const, Imm: offset})}})
	}
	if !op.Code.Computes() || depth == 0 {
		return w.carry(v)
	}
	switch op.Code {
	case ir.Compare:
		size, depth = op.Size, min(depth, 2) // its operands are the ones that several flags share
	case ir.ZeroExtend, ir.SignExtend:
		size = min(size, op.Size)
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor:
	default:
		size = 4
	}
	for i, arg := range op.Args {
		op.Args[i] = w.restate(arg, size, depth-1)
	}
	return w.add(op)
}

// findInRegister looks for a register that ends the block within a constant of v, in its low size bytes.
func (w *lazyFlagWriter) findInRegister(v ir.Value, size uint8) (reg ir.Reg, offset uint32, ok bool) {
	base, wanted := w.splitOffset(v)
	if op := w.forwarder.ops[base]; op.Code == ir.Get && w.current[op.Imm] == ir.None && !ir.IsCarrier(ir.Reg(op.Imm)) {
		return ir.Reg(op.Imm), wanted, true
	}
	for _, reg := range w.written {
		held := w.current[reg]
		if op := w.forwarder.ops[held]; held != v && op.Offset == 0 && op.Size >= size {
			switch op.Code {
			case ir.Insert:
				held = op.Args[1]
			case ir.ZeroExtend, ir.SignExtend:
				held = op.Args[0]
			default:
			}
		}
		if heldBase, has := w.splitOffset(held); heldBase == base && !w.region.IsFlag(reg) {
			return reg, wanted - has, true
		}
	}
	return 0, 0, false
}

func (w *lazyFlagWriter) carry(v ir.Value) ir.Value {
	i := slices.IndexFunc(w.carried, func(write ir.Write) bool { return write.Value == v })
	if i < 0 {
		i, w.carried = len(w.carried), append(w.carried, ir.Write{Reg: ir.FirstCarrier + ir.Reg(len(w.carried)), Value: v})
	}
	return w.add(whole(w.carried[i].Reg))
}
