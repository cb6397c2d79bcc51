package rules

import (
	"slices"
	"strings"

	"perf/internal/tool/advise/code"
)

// stackChange returns what a statement adds to the stack pointer. It is not ok if the statement has any other use for that.
func stackChange(s *code.Statement) (change int, ok bool) {
	if !s.Reads.Has(s.Program.Stack) || s.Calls && s.Op != "" {
		return 0, true
	}
	return s.StackChange(), s.Op != "" && s.StackChange() != 0 && (!namesStackSlot(s) || s.Is("lea"))
}

// namesStackSlot reports whether an operand reaches into the stack, other than by a push or a pop.
func namesStackSlot(s *code.Statement) bool {
	return slices.ContainsFunc(s.Args, func(arg string) bool {
		return strings.Contains(arg, "[esp") || strings.Contains(arg, "(%sp") && arg != push68k && arg != pop68k
	})
}

// peeksAtStack reports whether a subroutine seems to take arguments from the stack.
func peeksAtStack(entry *code.Statement) bool {
	return slices.ContainsFunc(entry.Reachable(), func(s *code.Statement) bool {
		_, ok := stackChange(s)
		plainReturn := s.Branches && len(s.Args) == 0 && len(s.Accesses) == 1
		return s.Is("link", "link.w", "enter") || !ok && !plainReturn
	})
}

// pushed is the place of a register that is saved by pushing it.
const pushed = "the stack"

// restoring returns the statement that undoes a save, if the two enclose their code and nothing else uses the place.
func restoring(save *code.Statement, name, place string, restores func(*code.Statement) (name, place string)) *code.Statement {
	p := save.Program
	for _, s := range p.Statements[save.Index+1:] {
		if s.Entry {
			return nil
		}
		if restored, from := restores(s); restored != name || from != place {
			continue
		}
		span := code.Between(save, s)
		inside := span.Except(save, s)
		if !span.Closed() || place == pushed && !balanced(inside) || place != pushed && !slotIsPrivate(save, s, inside) {
			return nil
		}
		return s
	}
	return nil
}

// balanced reports whether code would do the same with less on the stack: it pops what it pushes, and looks no deeper.
func balanced(inside code.Span) bool {
	depth := 0
	for _, s := range inside {
		change, ok := stackChange(s)
		if depth -= change; !ok || depth < 0 || s.Calls && depth == 0 && slices.ContainsFunc(s.Callees, peeksAtStack) {
			return false
		}
	}
	return depth == 0
}

// slotIsPrivate reports whether only a save and its restore use their place.
func slotIsPrivate(save, restore *code.Statement, inside code.Span) bool {
	p, slot := save.Program, save.Accesses[0]
	if slot.Fixed {
		return p.IsVariable(slot) && !slices.ContainsFunc(code.Span(p.Statements).Except(save, restore), func(s *code.Statement) bool {
			return slices.Contains(s.Operands, save.Label()) ||
				slices.ContainsFunc(s.Accesses, func(a code.Access) bool { return a.Fixed && a.Address == slot.Address })
		})
	}
	return !slices.ContainsFunc(inside, func(s *code.Statement) bool {
		return !s.Calls && s.Reads.Has(p.Stack) && (len(s.Accesses) == 0 || strings.EqualFold(s.Label(), save.Label()))
	})
}
