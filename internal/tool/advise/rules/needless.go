package rules

import (
	"fmt"
	"slices"

	"perf/internal/tool/advise/code"
)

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
	if g.threeOperand && !before.Stores() && before.Changes.Has(registerNamed(p, from)) && p.Named(before.Arg(0)) == p.Named(from) && !s.LiveOut.Meets(p.Named(from)) {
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
	restore := restoring(s, name, place, g.restores)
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
