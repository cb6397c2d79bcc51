package flow

import (
	"slices"

	"perf/internal/core/ir"
)

// facts is what is known of each register, on every path.
type facts []ir.Bits

// evaluate takes the facts before a statement to those after it. If access is given, it hears of each one, and no load is known.
// It returns what is known of the values of the last instruction.
func (s *Statement) evaluate(f facts, access func(Access)) (values []ir.Bits) {
	p := s.Program
	for _, in := range s.code {
		values = make([]ir.Bits, len(in.Ops))
		values[ir.None] = ir.Exactly(0)
		for i, op := range in.Ops[1:] {
			a, result := values[op.Args[0]], &values[i+1]
			switch {
			case op.Code == ir.Const:
				*result = ir.Exactly(op.Imm)
			case op.Code == ir.Get && int(op.Imm) < len(f):
				*result = f[op.Imm].Part(op.Offset, op.Size)
			case op.Code == ir.Put && int(op.Imm) < len(f):
				f[op.Imm] = f[op.Imm].Insert(op.Offset, op.Size, a)
			case op.Code.Computes():
				first, second := in.Ops[op.Args[0]], in.Ops[op.Args[1]]
				same := op.Args[0] == op.Args[1] || first.Code == ir.Get && first == second
				*result = op.Known(a, values[op.Args[1]], values[op.Args[2]], values[op.Args[3]], same)
			case op.Code == ir.Load || op.Code == ir.Store:
				*result = ir.Bits{}.Part(0, op.Size)
				base, fixed := a.Value()
				made := Access{base + op.Imm, op.Size, fixed, op.Code == ir.Store}
				if access != nil {
					access(made)
				} else if p.IsConstant(made) {
					*result = ir.Exactly(p.system.Decode(p.system.Peek(made.Address, uint32(made.Size))))
				}
			}
		}
	}
	if s.Calls || s.Branches && s.Size > 1 {
		for reg := range f {
			if s.Changes.Has(ir.Reg(reg)) {
				f[reg] = ir.Bits{}
			}
		}
	}
	return values
}

func (s *Statement) factsAfter() facts {
	after := make(facts, s.Program.count)
	copy(after, s.known)
	s.evaluate(after, nil)
	return after
}

// findKnownBits can be run again once loops are counted, and then knows more.
func (p *Program) findKnownBits() {
	var work []*Statement
	for _, s := range p.Statements {
		s.known = nil
		if s.Entry {
			s.known, work = make(facts, p.count), append(work, s)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		after := work[0].factsAfter()
		for _, to := range work[0].successors() {
			met := slices.Clone(after)
			for reg, bits := range to.known {
				met[reg] = met[reg].Meet(bits)
			}
			for reg, bits := range to.bounds {
				met[reg] = bits
			}
			if !slices.Equal(met, to.known) {
				to.known, work = met, append(work, to)
			}
		}
	}
}

// Known returns what is known of a register before the statement.
func (s *Statement) Known(reg ir.Reg) ir.Bits {
	if int(reg) >= len(s.known) {
		return ir.Bits{}
	}
	return s.known[reg]
}

// KnownAfter returns what is known of a register after the statement.
func (s *Statement) KnownAfter(reg ir.Reg) ir.Bits { return s.factsAfter()[reg] }

// Repeats reports whether every live byte that the statement writes already has that value.
func (s *Statement) Repeats() bool {
	if s.copiesItself() {
		return true
	}
	after, written := s.factsAfter(), s.Changes.Within(s.LiveOut)
	for reg := range ir.Reg(len(after)) {
		for offset := uint8(0); offset < 4 && written.Has(reg); offset++ {
			was := s.Known(reg).Part(offset, 1)
			if written.Meets(Part(reg, offset, 1)) && (!was.Exact() || was != after[reg].Part(offset, 1)) {
				return false
			}
		}
	}
	return true
}

// copiesItself reports whether all that is live of the statement's results is a register's own bits,
// as after a mask that clears none of them.
func (s *Statement) copiesItself() bool {
	before := make(facts, s.Program.count)
	copy(before, s.known)
	if s.Size != 1 {
		return false
	}
	ops, values := s.code[0].Ops, s.evaluate(before, nil)
	var isOwn func(v ir.Value, put ir.Op, live uint32) bool
	isOwn = func(v ir.Value, put ir.Op, live uint32) bool {
		op := ops[v]
		keeps := func(own, other ir.Value) bool {
			ones, _ := values[other].Value()
			changed := values[other].Most() // by an or
			if op.Code == ir.And {
				changed = values[own].Most() &^ ones
			}
			return values[other].Exact() && changed&live == 0 && isOwn(own, put, live)
		}
		switch op.Code {
		case ir.Get:
			return op.Imm == put.Imm && op.Offset == put.Offset && live&^ir.Mask(op.Size) == 0
		case ir.ZeroExtend:
			return values[op.Args[0]].Most()&live&^ir.Mask(op.Size) == 0 && isOwn(op.Args[0], put, live)
		case ir.And, ir.Or, ir.Xor:
			return keeps(op.Args[0], op.Args[1]) || keeps(op.Args[1], op.Args[0])
		default:
			return false
		}
	}
	liveOut := ir.RegSet(s.LiveOut)
	return !slices.ContainsFunc(ops, func(op ir.Op) bool {
		if op.Code != ir.Put {
			return false
		}
		live := liveOut.Bits(ir.Reg(op.Imm)) >> (8 * (op.Offset % 4)) & ir.Mask(op.Size)
		return live != 0 && !isOwn(op.Args[0], op, live)
	})
}

// StackChange returns the constant that the statement adds to the stack pointer, or 0.
func (s *Statement) StackChange() int {
	const somewhere = 1 << 30
	f := make(facts, s.Program.count)
	f[s.Program.Stack] = ir.Exactly(somewhere)
	s.evaluate(f, func(Access) {})
	if after, ok := f[s.Program.Stack].Value(); ok && after-somewhere/2 < somewhere {
		return int(after) - somewhere
	}
	return 0
}
