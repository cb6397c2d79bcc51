package rules

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
)

// shiftBy shifts by any count, though one instruction goes only to 8.
func shiftBy(op string, count int, name string) (lines []string) {
	if suffix, left := strings.CutPrefix(op, "lsl"); left && count == 1 {
		return []string{fmt.Sprintf("add%s %s,%[2]s", suffix, name)}
	}
	for ; count > 0; count -= 8 {
		lines = append(lines, fmt.Sprintf("%s #%d,%s", op, min(count, 8), name))
	}
	return lines
}

func divide(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	n, known := rewrite.Constant(s, s.Arg(0), 2)
	k, power := rewrite.Exponent(n)
	if !s.Is("divu.w", "divs.w") || !known || !power || k == 15 {
		return nil
	}
	name, why := s.Arg(1), fmt.Sprintf(rewrite.WhyDivide, n)
	acts := func(t *flow.Statement, op string) bool { return t.Is(op) && t.Arg(0) == name }
	condition, most := fmt.Sprintf("%s, and the quotient fits in a word", rewrite.IfNotNegative), n<<16-1
	if s.Is("divs.w") {
		most /= 2
	}
	proven := s.Known(rewrite.RegisterNamed(s.Program, name)).Most() <= most
	var widening []*flow.Statement
	if before := s.Before(); acts(before, "ext.l") {
		widening, condition = append(widening, before), rewrite.IfNotNegative
	}
	switch next := s.After(); {
	case acts(next, "swap") && deadAbove(next, name, 2) && next.FlagsDead():
		return rewrite.Because(why, s.Replace(fmt.Sprintf("and.w #%d,%s", n-1, name))).Removing(append(widening, next)...).Assuming(proven, condition)
	case acts(next, "swap") && name == "%d0" && next.After().Is("rts"):
		return rewrite.Because(why, s.Replace(fmt.Sprintf("and.w #%d,%s", n-1, name))).Removing(append(widening, next)...).
			Assuming(false, "the caller takes the result as a word or a byte, "+condition)
	case acts(next, "clr.w") && acts(next.After(), "swap"):
		return rewrite.Because(why, s.Replace(fmt.Sprintf("and.l #%d,%s", n-1, name))).Removing(append(widening, next, next.After())...).Assuming(proven, condition)
	case deadAbove(s, name, 2) && s.FlagsDead():
		return rewrite.Because(why, s.Replace(shiftBy("lsr.l", k, name)...)).Assuming(proven, condition)
	case k <= 8 && s.FlagsDead(): // both halves are wanted, so the low bits go round to the foot of the upper one
		return rewrite.Because(why, s.Replace(fmt.Sprintf("ror.l #%d,%s", k, name), "swap "+name, fmt.Sprintf("rol.w #%d,%s", k, name), "swap "+name)).
			Assuming(proven, condition)
	default:
		return nil
	}
}

func multiply(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	n, known := rewrite.Constant(s, s.Arg(0), 2)
	steps, name := rewrite.Multiplication(n), s.Arg(1)
	if !s.Is("mulu.w", "muls.w") || !known || n >= 1<<15 || steps == nil || !s.FlagsDead() {
		return nil
	}
	var lines []string
	suffix := ".l"
	switch {
	case deadAbove(s, name, 2):
		suffix = ".w"
	case s.Is("muls.w"):
		lines = append(lines, "ext.l "+name)
	case s.Known(rewrite.RegisterNamed(s.Program, name)).Most() > 0xffff:
		lines = append(lines, "and.l #0xffff,"+name)
	}
	spare := g.Free(s.Program, s.LiveOut.With(s.Changes))
	if steps[0].Sign != 0 {
		if spare == "" {
			return nil
		}
		lines = append(lines, fmt.Sprintf("move%s %s,%s", suffix, name, spare))
	}
	for _, step := range steps {
		lines = append(lines, shiftBy("lsl"+suffix, step.Shift, name)...)
		if step.Sign != 0 {
			lines = append(lines, fmt.Sprintf("%s%s %s,%s", rewrite.AddOrSub[step.Sign], suffix, spare, name))
		}
	}
	return rewrite.Because(fmt.Sprintf(rewrite.WhyMultiply, n), s.Replace(lines...))
}

// reciprocal divides a small number by any constant. The remainder's multiplication is left to the rule for those.
func reciprocal(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	const most = 1<<15 - 1
	n, known := rewrite.Constant(s, s.Arg(0), 2)
	if _, power := rewrite.Exponent(n); !s.Is("divu.w", "divs.w") || !known || power || n < 3 || n > most {
		return nil
	}
	name, next := s.Arg(1), s.After()
	factor, shift := rewrite.Reciprocal(n, 16)
	quotient := func(of string) []string {
		return append([]string{fmt.Sprintf("mulu #%d,%s", factor, of), "swap " + of}, shiftBy("lsr.w", shift, of)...)
	}
	proposal := rewrite.Because(fmt.Sprintf(rewrite.WhyReciprocal, n)).Assuming(s.Known(rewrite.RegisterNamed(s.Program, name)).Most() <= most, "the dividend is from 0 to 32767")
	switch spare := g.Free(s.Program, s.LiveOut.With(s.Changes)); {
	case deadAbove(s, name, 2) && s.FlagsDead():
		proposal.Edits = []flow.Edit{s.Replace(quotient(name)...)}
		return proposal
	case next.Is("swap") && next.Arg(0) == name && deadAbove(next, name, 2) && next.FlagsDead() && spare != "":
		proposal.Edits = []flow.Edit{s.Replace(slices.Concat([]string{"move.w " + name + "," + spare}, quotient(spare),
			[]string{fmt.Sprintf("mulu #%d,%s", n, spare), "sub.w " + spare + "," + name})...)}
		return proposal.Removing(next)
	default:
		return nil
	}
}
