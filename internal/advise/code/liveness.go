package code

import (
	"slices"

	"perf/internal/ir"
	"perf/profile"
)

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
				if e.changes = e.changes.With(part); certain {
					e.writes = e.writes.With(part)
				}
			case ir.Invoke:
				helper := in.Calls[op.Imm].Helper
				e.reads, e.changes = e.reads.With(Set(helper.Reads).Without(e.writes)), e.changes.With(Set(helper.Writes))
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
	if reg, ok := p.Only(e.changes); ok && len(s.Accesses) == 0 && after[reg].exact() {
		p.changing[after[reg].value*p.system.Config().Unit] = true
	}
}

// findFunctions joins each return to the calls that it may end, and finds all that each statement may change.
func (p *Program) findFunctions(ran *profile.Profile) {
	callers, hosted := p.observedCallers(ran)
	for _, s := range p.Statements {
		for _, callee := range s.Callees {
			callers[callee] = append(callers[callee], s)
		}
		s.Changes = s.own.changes
		if s.lost {
			s.Changes = p.visible
		}
		// A lab's stubs ruin all that the convention lets them.
		if convention := p.system.Convention; s.library && s.returns && convention.KeepsStack {
			s.Changes = s.Changes.With(Whole(convention.Scratch...))
		}
	}
	p.markTakenAddresses()
	bodies := map[*Statement][]*Statement{}
	for _, entry := range p.Statements {
		if callers[entry] == nil && !hosted[entry] && len(entry.From) > 0 {
			continue
		}
		entry.Entry, bodies[entry] = true, entry.Reachable()
		for _, s := range bodies[entry] {
			if s.returns {
				s.returnsTo, s.leaves = append(s.returnsTo, callers[entry]...), s.leaves || hosted[entry] || callers[entry] == nil
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for entry, body := range bodies {
			changes := Span(body).Changes()
			for _, call := range callers[entry] {
				changed = changed || !changes.Without(call.Changes).Empty()
				call.Changes = call.Changes.With(changes)
			}
		}
	}
}

// observedCallers returns what the run showed: the targets of computed calls, and the functions that the host started.
func (p *Program) observedCallers(ran *profile.Profile) (callers map[*Statement][]*Statement, hosted map[*Statement]bool) {
	callers, hosted = map[*Statement][]*Statement{}, map[*Statement]bool{}
	for contexts := slices.Clone(ran.Roots); len(contexts) > 0; contexts = append(contexts[1:], contexts[0].Children...) {
		if contexts[0].Parent == nil {
			hosted[p.at[contexts[0].Function.Address]] = true
		}
		for _, call := range contexts[0].Calls {
			from, to := p.at[call.From.Address], p.at[call.To.Function.Address]
			if from != nil && to != nil && from.lost && !slices.Contains(callers[to], from) {
				callers[to] = append(callers[to], from)
			}
		}
	}
	return callers, hosted
}

// markTakenAddresses allows for a computed jump, which may go to any label.
func (p *Program) markTakenAddresses() {
	if !slices.ContainsFunc(p.Statements, func(s *Statement) bool { return s.lost && s.Branches && !s.library }) {
		return
	}
	for _, symbol := range p.system.Config().Program.Symbols {
		if s := p.at[symbol.Address]; s != nil {
			s.Entry = true
		}
	}
}

// Reachable returns the statement and all that control can reach from it, short of calls and returns.
func (s *Statement) Reachable() []*Statement {
	found, seen := []*Statement{s}, map[*Statement]bool{s: true}
	for i := 0; i < len(found); i++ {
		for _, to := range found[i].successors() {
			if !seen[to] {
				found, seen[to] = append(found, to), true
			}
		}
	}
	return found
}

// findLiveness solves three problems. The first two sum up each function, by what is live at its entry if nothing
// or everything is at its returns. A call then lets through only what its callee does, so callers do not pollute each other.
func (p *Program) findLiveness() {
	convention := p.system.Convention
	kept := Whole(convention.Preserved...).With(Whole(convention.Result, convention.StackPointer))
	needs, passes, live := make([]Set, len(p.Statements)), make([]Set, len(p.Statements)), make([]Set, len(p.Statements))
	before := func(s *Statement, after Set) Set {
		switch {
		case s.lost && s.Branches:
			after = p.visible
		case s.lost: // no subroutine takes an argument in a flag
			after = after.With(p.visible.Without(p.Flags))
		case len(s.Callees) == 1 && s.Size == 1:
			after = after.Within(passes[s.Callees[0].Index])
		}
		for _, callee := range s.Callees {
			after = after.With(needs[callee.Index])
		}
		return s.own.reads.With(after.Without(s.own.writes))
	}
	solve := func(in []Set, atReturn func(*Statement) Set) {
		for changed := true; changed; {
			changed = false
			for _, s := range slices.Backward(p.Statements) {
				if s.LiveOut = (Set{}); s.returns {
					s.LiveOut = atReturn(s)
				}
				for _, to := range s.successors() {
					s.LiveOut = s.LiveOut.With(in[to.Index])
				}
				s.LiveIn = before(s, s.LiveOut)
				changed, in[s.Index] = changed || s.LiveIn != in[s.Index], s.LiveIn
			}
		}
	}
	solve(passes, func(*Statement) Set { return p.visible })
	solve(needs, func(*Statement) Set { return Set{} })
	solve(live, func(s *Statement) (after Set) {
		if s.leaves {
			after = kept
		}
		for _, call := range s.returnsTo {
			if after = after.With(call.LiveOut); call.Size > 1 { // more of the same line may follow the call
				after = after.With(call.own.reads).With(call.own.changes)
			}
		}
		return after
	})
	for _, s := range p.Statements {
		s.Reads = before(s, Set{})
	}
}
