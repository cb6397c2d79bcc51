package rules

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/advise/code"
)

// pushed is the place of a register that is saved by pushing it.
const pushed = "the stack"

func needless(_ *Guest, s *code.Statement) *Rewrite {
	switch {
	case !s.Pure() || s.Changes.Empty() || s.Changes.Has(s.Program.Stack):
		return nil
	case !s.Changes.Meets(s.LiveOut):
		return because(fmt.Sprintf("Nothing reads the result of %s.", s.Instruction()), s.Replace())
	case s.Repeats():
		return because(fmt.Sprintf("%s gives a value that is there already.", s.Instruction()), s.Replace())
	default:
		return nil
	}
}

func needlessCompare(g *Guest, s *code.Statement) *Rewrite {
	before := s.Before()
	if g.sharedFlags == nil || !before.Plain() {
		return nil
	}
	shared := g.sharedFlags(before, s)
	if shared.Empty() || !s.Changes.Within(s.LiveOut).Within(s.Program.Flags).Without(shared).Empty() {
		return nil
	}
	return because("The instruction before has already set the flags from this value.", s.Replace())
}

// needlessMove computes a value where it is wanted, or does not copy it back to where it came from.
func needlessMove(g *Guest, s *code.Statement) *Rewrite {
	p, before := s.Program, s.Before()
	to, from := g.copies(s)
	if to == "" || !before.Plain() || p.Named(to) == p.Named(from) {
		return nil
	}
	if back, forth := g.copies(before); back == from && forth == to && !s.Changes.Within(p.Flags).Meets(s.LiveOut) {
		return because("The two registers are equal already.", s.Replace())
	}
	if g.threeOperand && !before.Stores() && before.Changes.Has(only(p, from)) && p.Named(before.Arg(0)) == p.Named(from) && !s.LiveOut.Meets(p.Named(from)) {
		direct := before.With(slices.Concat([]string{to}, before.Operands[1:])...)
		return because(fmt.Sprintf("The result can go straight to %s.", to), before.Replace(direct), s.Replace())
	}
	return nil
}

func needlessSave(g *Guest, s *code.Statement) *Rewrite {
	name, place := g.saves(s)
	if name == "" {
		return nil
	}
	restore := g.restoring(s, name, place)
	if restore == nil {
		return nil
	}
	p := s.Program
	inside := code.Between(s, restore).Except(s, restore)
	if s.Changes.Within(p.Flags).Meets(s.LiveOut) || restore.Changes.Within(p.Flags).Meets(restore.LiveOut) {
		return nil
	}
	switch saved := p.Named(name); {
	case !inside.Changes().Meets(saved):
		return because(fmt.Sprintf("Nothing changes %s between its save and its restore.", name)).removing(s, restore)
	case !restore.LiveOut.Meets(saved):
		return because(fmt.Sprintf("Nothing reads %s after it is restored.", name)).
			removing(s, restore).assuming(false, "no caller but those in this program needs "+name)
	default:
		return nil
	}
}

// restoring returns the statement that undoes a save, if the two enclose their code and nothing else uses the place.
func (g *Guest) restoring(save *code.Statement, name, place string) *code.Statement {
	p := save.Program
	for _, s := range p.Statements[save.Index+1:] {
		if s.Entry {
			return nil
		}
		if restored, from := g.restores(s); restored != name || from != place {
			continue
		}
		span := code.Between(save, s)
		inside := span.Except(save, s)
		if !span.Closed() || place == pushed && !balanced(inside) || place != pushed && !private(save, s, inside) {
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

// private reports whether only a save and its restore use their place.
func private(save, restore *code.Statement, inside code.Span) bool {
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
