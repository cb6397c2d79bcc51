package rewrite

import (
	"slices"
	"strings"

	"perf/internal/analysis/flow"
)

// StackChange returns what a statement adds to the stack pointer. It is not ok if the statement has any other use for that.
func (g *Rules) StackChange(s *flow.Statement) (change int, ok bool) {
	if !s.Reads.Has(s.Program.Stack) || s.Calls && s.Op != "" {
		return 0, true
	}
	change = s.StackChange()
	usesSlot := g.UsesStackSlot != nil && g.UsesStackSlot(s)
	return change, s.Op != "" && change != 0 && !usesSlot
}

// peeksAtStack reports whether a subroutine seems to take arguments from the stack.
func (g *Rules) peeksAtStack(entry *flow.Statement) bool {
	return slices.ContainsFunc(entry.Reachable(), func(s *flow.Statement) bool {
		_, ok := g.StackChange(s)
		plainReturn := s.Branches && len(s.Args) == 0 && len(s.Accesses) == 1
		return s.Is(g.FrameMakers...) || !ok && !plainReturn
	})
}

// Pushed is the place of a register that is saved by pushing it.
const Pushed = "the stack"

// Restoring returns the statement that undoes a save, if the two enclose their code and nothing else uses the place.
func (g *Rules) Restoring(save *flow.Statement, name, place string, restores func(*flow.Statement) (name, place string)) *flow.Statement {
	p := save.Program
	for _, s := range p.Statements[save.Index+1:] {
		if s.Entry {
			return nil
		}
		if restored, from := restores(s); restored != name || from != place {
			continue
		}
		span := flow.Between(save, s)
		inside := span.Except(save, s)
		if !span.Closed() || place == Pushed && !g.balanced(inside) || place != Pushed && !slotIsPrivate(save, s, inside) {
			return nil
		}
		return s
	}
	return nil
}

// balanced reports whether code would do the same with less on the stack: it pops what it pushes, and looks no deeper.
func (g *Rules) balanced(inside flow.Span) bool {
	depth := 0
	for _, s := range inside {
		change, ok := g.StackChange(s)
		depth -= change
		if !ok || depth < 0 || s.Calls && depth == 0 && slices.ContainsFunc(s.Callees, g.peeksAtStack) {
			return false
		}
	}
	return depth == 0
}

// slotIsPrivate reports whether only a save and its restore use their place.
func slotIsPrivate(save, restore *flow.Statement, inside flow.Span) bool {
	p, slot := save.Program, save.Accesses[0]
	if slot.Fixed {
		return p.IsVariable(slot) && !slices.ContainsFunc(flow.Span(p.Statements).Except(save, restore), func(s *flow.Statement) bool {
			return slices.Contains(s.Operands, save.Label()) ||
				slices.ContainsFunc(s.Accesses, func(a flow.Access) bool { return a.Fixed && a.Address == slot.Address })
		})
	}
	return !slices.ContainsFunc(inside, func(s *flow.Statement) bool {
		return !s.Calls && s.Reads.Has(p.Stack) && (len(s.Accesses) == 0 || strings.EqualFold(s.Label(), save.Label()))
	})
}
