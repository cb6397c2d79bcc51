package flow

import (
	"slices"

	"perf/profile"
)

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
				s.returnsTo = append(s.returnsTo, callers[entry]...)
				s.leaves = s.leaves || hosted[entry] || callers[entry] == nil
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
