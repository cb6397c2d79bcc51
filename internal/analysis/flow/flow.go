package flow

import (
	"slices"

	"perf/internal/core/ir"
)

// reach returns the statement at an address, making one if that is in the library. It returns nil for data.
func (p *Program) reach(address uint32) *Statement {
	const mostStatements = 1 << 16
	if s := p.at[address]; s != nil || len(p.Statements) >= mostStatements {
		return s
	}
	in, err := p.system.Lifted(ir.Key{PC: address})
	if err != nil || !in.Library {
		return nil
	}
	s := p.add(address)
	s.library = true
	s.append(in)
	return s
}

// link finds a statement's own effect and its successors.
func (p *Program) link(s *Statement) {
	s.findEffect()
	if p.language.Unneeded != nil {
		s.own.reads = s.own.reads.Without(p.language.Unneeded(s))
	}
	_, goesOn := s.code[s.Size-1].FallsThrough()
	service, served := p.language.Service(s)
	if served {
		s.Calls = true
		s.own.reads = s.own.reads.With(service.Reads)
		s.own.changes = s.own.changes.With(service.Changes)
		goesOn = !service.Ends && (goesOn || !service.Among)
	}
	for _, in := range s.code {
		if served && !service.Among || in.Transfer == ir.FallThrough {
			continue
		}
		var to *Statement
		key, fixed := in.FixedTarget()
		if fixed {
			to = p.reach(key.PC)
		}
		switch {
		case in.Transfer == ir.Return:
			s.returns, s.Branches = true, true
		case in.Transfer == ir.Call:
			s.Calls = true
			s.lost = s.lost || to == nil
			goesOn = goesOn || in.Next == s.End
			if to != nil {
				s.Callees, to.Entry = append(s.Callees, to), true
			}
		case to == nil:
			s.lost, s.Branches = true, true
		default:
			s.Target, s.Branches = to, true
			s.jumps = append(s.jumps, to)
		}
	}
	if goesOn {
		s.Next = p.reach(s.End)
	}
	for _, to := range s.successors() {
		to.From = append(to.From, s)
	}
}

func (s *Statement) successors() []*Statement {
	if s.Next == nil {
		return s.jumps
	}
	return append(slices.Clip(s.jumps), s.Next)
}

// effect is what a statement's own instructions do to registers.
type effect struct {
	reads   Set // before it has written them
	writes  Set // on every path
	changes Set // on some path
}

func (s *Statement) findEffect() {
	p, e, certain := s.Program, &s.own, true
	for _, in := range s.code {
		for _, op := range in.Ops {
			switch part := Part(ir.Reg(op.Imm), op.Offset%4, min(op.Size, 4-op.Offset%4)); op.Code {
			case ir.Get:
				e.reads = e.reads.With(part.Without(e.writes))
			case ir.Put:
				e.changes = e.changes.With(part)
				if certain {
					e.writes = e.writes.With(part)
				}
			case ir.Invoke:
				helper := in.Calls[op.Imm].Helper
				e.reads = e.reads.With(Set(helper.Reads).Without(e.writes))
				e.changes = e.changes.With(Set(helper.Writes))
				s.Calls = s.Calls || op.Args[0] == ir.None // a conditional one is a fault's
			}
		}
		certain = certain && in.Transfer == ir.FallThrough
	}
	e.reads, e.changes = e.reads.Within(p.visible), e.changes.Within(p.visible)

	after := make(facts, p.count)
	s.evaluate(after, func(a Access) { s.Accesses = append(s.Accesses, a) })
	for _, a := range s.Accesses {
		p.changing[a.Address] = p.changing[a.Address] || a.Store && a.Fixed
		if patched := p.at[a.Address/p.system.Config().Unit]; patched != nil && a.Store && a.Fixed {
			patched.Op = ""
		}
	}
	if reg, ok := p.Only(e.changes); ok && len(s.Accesses) == 0 && after[reg].Exact() {
		p.changing[after[reg].Most()*p.system.Config().Unit] = true
	}
}
