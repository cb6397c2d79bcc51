package interp

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

type compiler struct {
	*code
	region  *ir.Region
	guesses []uint32
	full    bool
}

func (e *engine) Compile(region *ir.Region) (machine.Code, error) {
	block := region.Blocks[0]
	c := &compiler{
		code:    &code{engine: e, block: block, exits: make([]exit, len(block.Exits)), windows: e.machine.Windows(block.Library, 0)},
		region:  region,
		guesses: e.machine.GuessValues(block),
	}
	c.instructions = make([]instruction, 0, 2*len(block.Order))
	for i, each := range block.Exits {
		c.exits[i].Exit = each
	}
	for _, v := range block.Order {
		c.op(v)
	}
	for i := range len(c.instructions) {
		if jump := c.instructions[i]; jump.op == jumpIfEqual || jump.op == jumpIfBelow {
			c.instructions[i].last = uint32(len(c.instructions))
			c.leave(jump.to)
		}
	}
	if c.full || machine.ScratchSlots+len(block.Ops) > machine.ConstantSlots {
		return nil, machine.ErrFull
	}
	return c.code, nil
}

func temporary(v ir.Value) slot { return machine.ScratchSlots + slot(v) }

// home is the slot of a value that is not a constant.
func (c *code) home(v ir.Value) slot {
	if op := &c.block.Ops[v]; op.Code == ir.Get {
		return slot(op.Imm)
	}
	return temporary(v)
}

func (c *compiler) slot(v ir.Value) slot {
	if op := &c.block.Ops[v]; op.Code == ir.Const {
		return c.constant(op.Imm)
	}
	return c.home(v)
}

func (c *compiler) constant(k uint32) slot {
	s, ok := c.constants[k]
	if !ok {
		next := machine.ConstantSlots + len(c.constants)
		if next == len(c.state.Slots) {
			c.full = true
			return 0
		}
		s = slot(next)
		c.constants[k], c.state.Slots[s] = s, k
	}
	return s
}

var direct = map[ir.Code]opcode{
	ir.Add: add, ir.Sub: sub, ir.Mul: mul, ir.And: and, ir.Or: or, ir.Xor: xor,
	ir.Shl: shl, ir.Shr: shr, ir.Sar: sar, ir.Select: choose, ir.SignExtend: signExtend,
}

func (c *compiler) op(v ir.Value) {
	op := &c.block.Ops[v]
	in := instruction{to: temporary(v), a: c.slot(op.Args[0]), b: c.slot(op.Args[1]), c: c.slot(op.Args[2]), shift: (32 - 8*op.Size) & 31}
	switch op.Code {
	case ir.ZeroExtend:
		in.op, in.b = and, c.constant(ir.Mask(op.Size))
	case ir.Insert:
		in.op, in.shift, in.imm = insert, 8*op.Offset, ir.Mask(op.Size)<<(8*op.Offset)
	case ir.Compare:
		in.compare(op.Cond)
	case ir.Load, ir.Store:
		c.access(&in, op)
	case ir.Charge:
		in.op, in.imm = tally, c.region.Tallies[op.Imm].Counter
	case ir.GetTable:
		in.op, in.imm = getTable, op.Imm
	case ir.PutTable:
		in.op, in.imm = putTable, op.Imm
	case ir.Log:
		in.op, in.imm = logAccess, op.Imm
	case ir.Heat:
		in.op, in.imm = heat, op.Imm
	case ir.Leave:
		if op.Args[0] == ir.None {
			c.leave(op.Exit)
			return
		}
		if op.Cond >= ir.Disjoint {
			c.instructions = append(c.instructions, instruction{op: and, to: in.to, a: in.a, b: in.b})
			in.a, in.b = in.to, c.constant(0)
		}
		if in.compare(op.Cond % ir.Disjoint); in.op == overflow || in.op == negative {
			c.instructions = append(c.instructions, in)
			in = instruction{op: equal, a: in.to, b: c.constant(1)}
		}
		in.op, in.to = in.op-equal+jumpIfEqual, op.Exit
	default:
		var ok bool
		if in.op, ok = direct[op.Code]; !ok {
			in.op, in.imm = other, uint32(v)
			in.last = uint32(c.slot(op.Args[3]))
		}
	}
	c.instructions = append(c.instructions, in)
}

// compare reduces the conditions to four. An order becomes "below", with a bias in imm if it is signed.
func (in *instruction) compare(cond ir.Cond) {
	in.invert = uint8(cond & 1)
	switch cond &^= 1; cond {
	case ir.Equal:
		in.op = equal
	case ir.Overflow:
		in.op = overflow
	case ir.Negative:
		in.op = negative
	default:
		in.op = below
	}
	if cond == ir.Less || cond == ir.LessOrEqual {
		in.imm = 1 << 31
	}
	if cond == ir.BelowOrEqual || cond == ir.LessOrEqual {
		in.a, in.b, in.invert = in.b, in.a, in.invert^1
	}
}

func (c *compiler) access(in *instruction, op *ir.Op) {
	window := c.machine.Windows(c.block.Library, c.guesses[op.Args[0]]+op.Imm)[0]
	in.op = load1 + opcode(op.Size/2)
	if op.Size > 1 && c.machine.Config().BigEndian {
		in.op += load2Swapped - load2
	}
	if op.Code == ir.Store {
		in.op += store1 - load1
	}
	in.align, in.shift, in.c = op.Offset-1, op.Size, op.Exit
	in.imm, in.last, in.window = op.Imm-window.Base, window.Size-uint32(op.Size), window.Offset
}

func (c *compiler) leave(index uint16) {
	if exit := &c.exits[index]; !exit.Rare() {
		for _, v := range exit.Order {
			c.op(v)
		}
		exit.target = c.slot(exit.Target)
		exit.moves = c.moves(exit.Writes)
	}
	c.instructions = append(c.instructions, instruction{op: leave, to: index})
}

// moves orders an exit's writes. A register that is both read and written is first copied aside.
func (c *compiler) moves(writes []ir.Write) []move {
	var aside, moves []move
	for i, write := range writes {
		from := c.slot(write.Value)
		if slices.ContainsFunc(writes[:i], func(earlier ir.Write) bool { return slot(earlier.Reg) == from }) {
			aside = append(aside, move{temporary(write.Value), from})
			from = temporary(write.Value)
		}
		moves = append(moves, move{slot(write.Reg), from})
	}
	return append(aside, moves...)
}
