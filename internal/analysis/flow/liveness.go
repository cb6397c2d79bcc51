package flow

import (
	"slices"
)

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
				s.LiveOut = (Set{})
				if s.returns {
					s.LiveOut = atReturn(s)
				}
				for _, to := range s.successors() {
					s.LiveOut = s.LiveOut.With(in[to.Index])
				}
				s.LiveIn = before(s, s.LiveOut)
				changed = changed || s.LiveIn != in[s.Index]
				in[s.Index] = s.LiveIn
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
			after = after.With(call.LiveOut)
			if call.Size > 1 { // more of the same line may follow the call
				after = after.With(call.own.reads).With(call.own.changes)
			}
		}
		return after
	})
	for _, s := range p.Statements {
		s.Reads = before(s, Set{})
	}
}
