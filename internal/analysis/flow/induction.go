package flow

import (
	"slices"

	"perf/internal/core/ir"
)

// countLoops finds the trip counts that are constants. It reports whether there are any.
func (p *Program) countLoops() (found bool) {
	for _, loop := range p.Loops {
		if control := loop.findControl(); control != nil && loop.Head.Count > 0 {
			loop.count(control)
		}
		found = found || loop.Passes > 0
	}
	return found
}

// findControl returns the backward slice of the foot's condition, if that lies in the straight run of statements
// that ends each pass, and nothing else in the loop changes what it starts from.
func (l *Loop) findControl() Span {
	if l.Start != l.Head || l.Foot.Next == nil || l.Foot.Op == "" {
		return nil
	}
	control, needed := Span{l.Foot}, l.Foot.Reads
	for s := l.Foot.Before(); l.Holds(s); s = s.Before() {
		if !s.Changes.Meets(needed) {
			continue
		}
		if !s.Plain() || len(s.Accesses) > 0 {
			return nil
		}
		control = slices.Insert(control, 0, s)
		needed = needed.Without(s.own.writes).With(s.Reads)
	}
	if l.Except(control...).Changes().Meets(needed) {
		return nil
	}
	l.inputs = needed
	return control
}

// count runs the control statements on what is known before the loop, until the foot's branch is not taken.
// So it needs to know no guest's ways of counting and comparing.
func (l *Loop) count(control Span) {
	const leastTried, mostTried = 256, 1 << 16
	f, counted := l.Preheader.factsAfter(), ir.RegSet(l.inputs.Within(control.Changes()))
	bounds := map[*Statement]map[ir.Reg]ir.Bits{}
	widen := func(s *Statement) {
		if bounds[s] == nil {
			bounds[s] = map[ir.Reg]ir.Bits{}
		}
		for reg := range ir.Reg(len(f)) {
			if !counted.Touches(reg) {
				continue
			}
			value, _ := f[reg].Value()
			now := ir.Partly(value, f[reg].Unknown()|^counted.Bits(reg)) // other statements may change its other bytes
			if before, seen := bounds[s][reg]; seen {
				now = now.Meet(before)
			}
			bounds[s][reg] = now
		}
	}
	branch := l.Foot.code[l.Foot.Size-1]
	for pass := range min(max(l.Head.Count, leastTried), mostTried) {
		widen(l.Head)
		var values []ir.Bits
		for _, s := range control {
			widen(s)
			values = s.evaluate(f, nil)
		}
		taken, decided := values[branch.Condition].Value()
		if !decided || branch.Transfer != ir.Jump {
			return
		}
		if taken == 0 {
			l.Passes = int(pass) + 1
			l.Control = control
			for s, bound := range bounds {
				s.bounds = bound
			}
			return
		}
	}
}

// Stride returns the register to which the statement adds a constant, if that is all that it does besides setting flags.
func (s *Statement) Stride() (reg ir.Reg, stride int32, ok bool) {
	reg, ok = s.Program.Only(s.Changes)
	if !ok || !s.Plain() || len(s.Accesses) > 0 || !s.Reads.Has(reg) {
		return 0, 0, false
	}
	changes := ir.RegSet(s.Changes)
	mask := changes.Bits(reg)
	if s.Program.system.Convention.WordBytes < 4 {
		mask &= ir.Mask(s.Program.system.Convention.WordBytes)
	}
	// No single operation but an addition changes all of these by one amount.
	var differences []uint32
	for _, probe := range []uint32{0, 0xffffffff, 0x55555555, 0xaaaaaaaa, 0x0000ffff, 0x12345678} {
		f := make(facts, s.Program.count)
		copy(f, s.known)
		f[reg] = ir.Exactly(probe & mask)
		s.evaluate(f, nil)
		after, exact := f[reg].Value()
		if !exact {
			return 0, 0, false
		}
		differences = append(differences, (after-probe)&mask)
	}
	difference := differences[0]
	if difference > mask/2 {
		difference |= ^mask
	}
	return reg, int32(difference), mask&1 == 1 && difference != 0 && len(slices.Compact(differences)) == 1
}

// OnlyAddresses reports whether the statement has no use for a register but to make the address of a load or a store.
func (s *Statement) OnlyAddresses(reg ir.Reg) bool {
	derived := Whole(reg)
	for _, in := range s.code {
		depends := make([]bool, len(in.Ops))
		for v, op := range in.Ops {
			switch {
			case op.Code == ir.Get:
				depends[v] = derived.Has(ir.Reg(op.Imm))
			case op.Code == ir.Put && depends[op.Args[0]]:
				derived = derived.With(Whole(ir.Reg(op.Imm)))
			case op.Code == ir.Store && depends[op.Args[1]]:
				return false
			case op.Code.Computes():
				depends[v] = depends[op.Args[0]] || depends[op.Args[1]] || depends[op.Args[2]]
			}
		}
	}
	return len(s.Accesses) > 0 && !s.Changes.Has(reg) && !derived.Without(Whole(reg)).Meets(s.LiveOut)
}

// Writes returns what the statement writes on every path through it.
func (s *Statement) Writes() Set { return s.own.writes }
