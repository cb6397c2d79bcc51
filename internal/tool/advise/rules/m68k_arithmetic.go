package rules

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/tool/advise/code"
)

// shift68k shifts by any count, though one instruction goes only to 8.
func shift68k(op string, count int, name string) (lines []string) {
	if suffix, left := strings.CutPrefix(op, "lsl"); left && count == 1 {
		return []string{fmt.Sprintf("add%s %s,%[2]s", suffix, name)}
	}
	for ; count > 0; count -= 8 {
		lines = append(lines, fmt.Sprintf("%s #%d,%s", op, min(count, 8), name))
	}
	return lines
}

func divide68k(_ *Guest, s *code.Statement) *Rewrite {
	n, known := constant(s, s.Arg(0), 2)
	k, power := exponent(n)
	if !s.Is("divu.w", "divs.w") || !known || !power || k == 15 {
		return nil
	}
	name, why := s.Arg(1), fmt.Sprintf(whyDivide, n)
	acts := func(t *code.Statement, op string) bool { return t.Is(op) && t.Arg(0) == name }
	condition, most := fmt.Sprintf("%s, and the quotient fits in a word", ifNotNegative), n<<16-1
	if s.Is("divs.w") {
		most /= 2
	}
	proven := s.Known(registerNamed(s.Program, name)).Most() <= most
	var widening []*code.Statement
	if before := s.Before(); acts(before, "ext.l") {
		widening, condition = append(widening, before), ifNotNegative
	}
	switch next := s.After(); {
	case acts(next, "swap") && deadAbove(next, name, 2) && next.FlagsDead():
		return because(why, s.Replace(fmt.Sprintf("and.w #%d,%s", n-1, name))).removing(append(widening, next)...).assuming(proven, condition)
	case acts(next, "swap") && name == "%d0" && next.After().Is("rts"):
		return because(why, s.Replace(fmt.Sprintf("and.w #%d,%s", n-1, name))).removing(append(widening, next)...).
			assuming(false, "the caller takes the result as a word or a byte, "+condition)
	case acts(next, "clr.w") && acts(next.After(), "swap"):
		return because(why, s.Replace(fmt.Sprintf("and.l #%d,%s", n-1, name))).removing(append(widening, next, next.After())...).assuming(proven, condition)
	case deadAbove(s, name, 2) && s.FlagsDead():
		return because(why, s.Replace(shift68k("lsr.l", k, name)...)).assuming(proven, condition)
	case k <= 8 && s.FlagsDead(): // both halves are wanted, so the low bits go round to the foot of the upper one
		return because(why, s.Replace(fmt.Sprintf("ror.l #%d,%s", k, name), "swap "+name, fmt.Sprintf("rol.w #%d,%s", k, name), "swap "+name)).
			assuming(proven, condition)
	default:
		return nil
	}
}

func multiply68k(g *Guest, s *code.Statement) *Rewrite {
	n, known := constant(s, s.Arg(0), 2)
	steps, name := multiplication(n), s.Arg(1)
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
	case s.Known(registerNamed(s.Program, name)).Most() > 0xffff:
		lines = append(lines, "and.l #0xffff,"+name)
	}
	spare := g.free(s.Program, s.LiveOut.With(s.Changes))
	if steps[0].sign != 0 {
		if spare == "" {
			return nil
		}
		lines = append(lines, fmt.Sprintf("move%s %s,%s", suffix, name, spare))
	}
	for _, step := range steps {
		if lines = append(lines, shift68k("lsl"+suffix, step.shift, name)...); step.sign != 0 {
			lines = append(lines, fmt.Sprintf("%s%s %s,%s", addOrSub[step.sign], suffix, spare, name))
		}
	}
	return because(fmt.Sprintf(whyMultiply, n), s.Replace(lines...))
}

// reciprocal68k divides a small number by any constant. The remainder's multiplication is left to the rule for those.
func reciprocal68k(g *Guest, s *code.Statement) *Rewrite {
	const most = 1<<15 - 1
	n, known := constant(s, s.Arg(0), 2)
	if _, power := exponent(n); !s.Is("divu.w", "divs.w") || !known || power || n < 3 || n > most {
		return nil
	}
	name, next := s.Arg(1), s.After()
	factor, shift := reciprocal(n, 16)
	quotient := func(of string) []string {
		return append([]string{fmt.Sprintf("mulu #%d,%s", factor, of), "swap " + of}, shift68k("lsr.w", shift, of)...)
	}
	rewrite := because(fmt.Sprintf(whyReciprocal, n)).assuming(s.Known(registerNamed(s.Program, name)).Most() <= most, "the dividend is from 0 to 32767")
	switch spare := g.free(s.Program, s.LiveOut.With(s.Changes)); {
	case deadAbove(s, name, 2) && s.FlagsDead():
		rewrite.Edits = []code.Edit{s.Replace(quotient(name)...)}
		return rewrite
	case next.Is("swap") && next.Arg(0) == name && deadAbove(next, name, 2) && next.FlagsDead() && spare != "":
		rewrite.Edits = []code.Edit{s.Replace(slices.Concat([]string{"move.w " + name + "," + spare}, quotient(spare),
			[]string{fmt.Sprintf("mulu #%d,%s", n, spare), "sub.w " + spare + "," + name})...)}
		return rewrite.removing(next)
	default:
		return nil
	}
}
