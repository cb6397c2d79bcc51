package flow

import (
	"slices"

	"perf/internal/core/ir"
)

// Bits is what is known of a value on every path.
type Bits struct{ mask, value uint32 }

// facts is what is known of each register.
type facts []Bits

func exactly(value uint32) Bits { return Bits{^uint32(0), value} }

func (b Bits) exact() bool { return b.mask == ^uint32(0) }

// Part returns size bytes from an offset, zero-extended.
func (b Bits) Part(offset, size uint8) Bits {
	return Bits{b.mask>>(8*offset) | ^ir.Mask(size), b.value >> (8 * offset) & ir.Mask(size)}
}

// Value returns the value, if all of it is known.
func (b Bits) Value() (uint32, bool) { return b.value, b.exact() }

// Most returns the largest that the value can be, unsigned.
func (b Bits) Most() uint32 { return b.value | ^b.mask }

func (b Bits) insert(part Bits, offset, size uint8) Bits {
	field := ir.Mask(size) << (8 * offset)
	return Bits{b.mask&^field | part.mask<<(8*offset)&field, b.value&^field | part.value<<(8*offset)&field}
}

func (b Bits) meet(other Bits) Bits {
	mask := b.mask & other.mask &^ (b.value ^ other.value)
	return Bits{mask, b.value & mask}
}

func compute(op ir.Op, a, b, c Bits) Bits {
	switch {
	case a.exact() && b.exact() && c.exact():
		return exactly(op.Eval(a.value, b.value, c.value))
	case op.Code == ir.And:
		return Bits{a.mask&b.mask | ^a.Most() | ^b.Most(), a.value & b.value}
	case op.Code == ir.Or:
		return Bits{a.mask&b.mask | a.value | b.value, a.value | b.value}
	case (op.Code == ir.Shl || op.Code == ir.Shr || op.Code == ir.RotateLeft) && b.exact():
		return Bits{^op.Eval(^a.mask, b.value, 0), op.Eval(a.value, b.value, 0)}
	case op.Code == ir.ZeroExtend:
		return a.Part(0, op.Size)
	case op.Code == ir.Insert:
		return a.insert(b, op.Offset, op.Size)
	default:
		return Bits{}
	}
}

// evaluate takes the facts before a statement to those after it. If access is given, it hears of each one, and no load is known.
func (s *Statement) evaluate(f facts, access func(Access)) {
	p := s.Program
	for _, in := range s.code {
		values := make([]Bits, len(in.Ops))
		values[ir.None] = exactly(0)
		for i, op := range in.Ops[1:] {
			a, result := values[op.Args[0]], &values[i+1]
			switch {
			case op.Code == ir.Const:
				*result = exactly(op.Imm)
			case op.Code == ir.Get && int(op.Imm) < len(f):
				*result = f[op.Imm].Part(op.Offset, op.Size)
			case op.Code == ir.Put && int(op.Imm) < len(f):
				f[op.Imm] = f[op.Imm].insert(a, op.Offset, op.Size)
			case (op.Code == ir.Xor || op.Code == ir.Sub) && in.Ops[op.Args[0]].Code == ir.Get && in.Ops[op.Args[0]] == in.Ops[op.Args[1]]:
				*result = exactly(0)
			case op.Code.Computes():
				*result = compute(op, a, values[op.Args[1]], values[op.Args[2]])
			case op.Code == ir.Load || op.Code == ir.Store:
				*result = Bits{}.Part(0, op.Size)
				if made := (Access{a.value + op.Imm, op.Size, a.exact(), op.Code == ir.Store}); access != nil {
					access(made)
				} else if p.IsConstant(made) {
					*result = exactly(p.system.Decode(p.system.Peek(made.Address, uint32(made.Size))))
				}
			}
		}
	}
	if s.Calls || s.Branches && s.Size > 1 {
		for reg := range f {
			if s.Changes.Has(ir.Reg(reg)) {
				f[reg] = Bits{}
			}
		}
	}
}

func (s *Statement) factsAfter() facts {
	after := make(facts, s.Program.count)
	copy(after, s.known)
	s.evaluate(after, nil)
	return after
}

func (p *Program) findKnownBits() {
	var work []*Statement
	for _, s := range p.Statements {
		if s.Entry {
			s.known, work = make(facts, p.count), append(work, s)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		after := work[0].factsAfter()
		for _, to := range work[0].successors() {
			met := slices.Clone(after)
			for reg, bits := range to.known {
				met[reg] = met[reg].meet(bits)
			}
			if !slices.Equal(met, to.known) {
				to.known, work = met, append(work, to)
			}
		}
	}
}

// Known returns what is known of a register before the statement.
func (s *Statement) Known(reg ir.Reg) Bits {
	if int(reg) >= len(s.known) {
		return Bits{}
	}
	return s.known[reg]
}

// KnownAfter returns what is known of a register after the statement.
func (s *Statement) KnownAfter(reg ir.Reg) Bits { return s.factsAfter()[reg] }

// Repeats reports whether every live byte that the statement writes already has that value.
func (s *Statement) Repeats() bool {
	after, written := s.factsAfter(), s.Changes.Within(s.LiveOut)
	for reg := range ir.Reg(len(after)) {
		for offset := uint8(0); offset < 4 && written.Has(reg); offset++ {
			was := s.Known(reg).Part(offset, 1)
			if written.Meets(Part(reg, offset, 1)) && (!was.exact() || was != after[reg].Part(offset, 1)) {
				return false
			}
		}
	}
	return true
}

// StackChange returns the constant that the statement adds to the stack pointer, or 0.
func (s *Statement) StackChange() int {
	const somewhere = 1 << 30
	f := make(facts, s.Program.count)
	f[s.Program.Stack] = exactly(somewhere)
	s.evaluate(f, func(Access) {})
	if after, ok := f[s.Program.Stack].Value(); ok && after-somewhere/2 < somewhere {
		return int(after) - somewhere
	}
	return 0
}
