package rewrite

import (
	"fmt"
	"slices"

	"perf/internal/analysis/flow"
)

func needless(_ *Rules, s *flow.Statement) *Proposal {
	switch {
	case !s.Pure() || s.Changes.Empty() || s.Changes.Has(s.Program.Stack):
		return nil
	case !s.Changes.Meets(s.LiveOut):
		return Because(fmt.Sprintf("Nothing reads the result of %s.", s.Instruction()), s.Replace())
	case s.Repeats():
		return Because(fmt.Sprintf("%s gives a value that is there already.", s.Instruction()), s.Replace())
	default:
		return nil
	}
}

func needlessCompare(g *Rules, s *flow.Statement) *Proposal {
	before := s.Before()
	if g.SharedFlags == nil || !before.Plain() {
		return nil
	}
	shared := g.SharedFlags(before, s)
	if shared.Empty() || !s.Changes.Within(s.LiveOut).Within(s.Program.Flags).Without(shared).Empty() {
		return nil
	}
	return Because("The instruction before has already set the flags from this value.", s.Replace())
}

// needlessMove computes a value where it is wanted, or does not copy it back to where it came from.
func needlessMove(g *Rules, s *flow.Statement) *Proposal {
	p, before := s.Program, s.Before()
	to, from := g.Copies(s)
	if to == "" || !before.Plain() || p.Named(to) == p.Named(from) {
		return nil
	}
	if back, forth := g.Copies(before); back == from && forth == to && !s.Changes.Within(p.Flags).Meets(s.LiveOut) {
		return Because("The two registers are equal already.", s.Replace())
	}
	if g.ThreeOperand && !before.Stores() && before.Changes.Has(RegisterNamed(p, from)) && p.Named(before.Arg(0)) == p.Named(from) && !s.LiveOut.Meets(p.Named(from)) {
		direct := before.With(slices.Concat([]string{to}, before.Operands[1:])...)
		return Because(fmt.Sprintf("The result can go straight to %s.", to), before.Replace(direct), s.Replace())
	}
	return nil
}

func needlessSave(g *Rules, s *flow.Statement) *Proposal {
	name, place := g.Saves(s)
	if name == "" {
		return nil
	}
	restore := g.Restoring(s, name, place, g.Restores)
	if restore == nil {
		return nil
	}
	p := s.Program
	inside := flow.Between(s, restore).Except(s, restore)
	if s.Changes.Within(p.Flags).Meets(s.LiveOut) || restore.Changes.Within(p.Flags).Meets(restore.LiveOut) {
		return nil
	}
	switch saved := p.Named(name); {
	case !inside.Changes().Meets(saved):
		return Because(fmt.Sprintf("Nothing changes %s between its save and its restore.", name)).Removing(s, restore)
	case !restore.LiveOut.Meets(saved):
		return Because(fmt.Sprintf("Nothing reads %s after it is restored.", name)).
			Removing(s, restore).Assuming(false, "no caller but those in this program needs "+name)
	default:
		return nil
	}
}
