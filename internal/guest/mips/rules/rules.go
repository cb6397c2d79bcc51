// Package rules has the rewrites that advice proposes for MIPS.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
	"perf/internal/guest/mars/advice"
)

// All is the rules, which are the same in every dialect.
var All = &rewrite.Rules{
	Language: language(),
	Own: []rewrite.Rule{
		rewrite.NewRule("divide", divide),
		rewrite.NewRule("reciprocal", reciprocal),
		rewrite.NewRule("multiply", multiply),
		rewrite.NewRule("pseudo-constant", pseudoConstant),
		rewrite.NewRule("fill-stall", advice.FillStall),
	},
	Spare: strings.Fields("$t9 $t8 $t7 $t6 $t5 $t4 $t3 $t2 $t1 $t0 $v1 $a3 $a2"),

	ThreeOperand: true,
	Jump:         "j",
	Opposite:     advice.Opposite,
	StandIns: func(g *rewrite.Rules, name string) []string {
		if strings.HasPrefix(name, "$f") && name != "$fp" {
			return nil
		}
		return g.Spare
	},
	Saves:    advice.Framed("sw", "$sp"),
	Restores: advice.Framed("lw", "$sp"),
	Advance:  advance,
	Displace: displace,
	Copies: func(s *flow.Statement) (to, from string) {
		if s.Is("move") || s.Is("add", "addu", "addi", "addiu", "or") && slices.Contains([]string{"$zero", "$0", "0"}, s.Arg(2)) {
			return s.Arg(0), s.Arg(1)
		}
		return "", ""
	},
}

func language() flow.Language {
	l := advice.Language("syscall")
	l.Unneeded = func(s *flow.Statement) flow.Set {
		if s.Is("div", "divu", "rem", "remu") { // a division by zero keeps them
			return s.Program.Named("hi", "lo")
		}
		return flow.Set{}
	}
	return l
}

// collectors returns the mflo and mfhi straight after a statement, if nothing else wants HI or LO.
func collectors(s *flow.Statement) []*flow.Statement {
	var found []*flow.Statement
	for ; s.After().Is("mflo", "mfhi"); s = s.After() {
		found = append(found, s.After())
	}
	if leavesProduct(s) {
		return nil
	}
	return found
}

// leavesProduct reports whether HI or LO is read after a statement.
func leavesProduct(s *flow.Statement) bool { return s.LiveOut.Meets(s.Program.Named("hi", "lo")) }

func divide(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	n, known := rewrite.Constant(s, s.Arg(-1), 4)
	k, power := rewrite.Exponent(n)
	if !s.Is("div", "divu", "rem", "remu") || !known || !power || k > 16 {
		return nil
	}
	p, dividend := s.Program, s.Arg(-2)
	part := func(remainder bool, to string) string {
		if remainder {
			return fmt.Sprintf("andi %s,%s,%d", to, dividend, n-1)
		}
		return fmt.Sprintf("srl %s,%s,%d", to, dividend, k)
	}
	proposal := rewrite.Because(fmt.Sprintf(rewrite.WhyDivide, n)).Assuming(s.Is("divu", "remu") || s.Known(rewrite.RegisterNamed(p, dividend)).Most() < 1<<31, rewrite.IfNotNegative)
	if len(s.Args) == 3 && !leavesProduct(s) {
		proposal.Edits = []flow.Edit{s.Replace(part(s.Is("rem", "remu"), s.Arg(0)))}
		return proposal
	}
	takers := collectors(s)
	if len(s.Args) != 2 || takers == nil || len(takers) > 2 {
		return nil
	}
	places := slices.Clone(takers)
	if takers[0].Changes.Meets(p.Named(dividend)) { // then it must come second
		slices.Reverse(takers)
	}
	if len(takers) == 2 && takers[0].Changes == takers[1].Changes {
		return nil
	}
	for i, taker := range takers {
		proposal.Edits = append(proposal.Edits, places[i].Replace(part(taker.Is("mfhi"), taker.Arg(0))))
	}
	return proposal.Removing(s)
}

// reciprocal divides by any constant. The remainder's multiplication is left to the rule for those.
func reciprocal(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	n, known := rewrite.Constant(s, s.Arg(-1), 4)
	if _, power := rewrite.Exponent(n); !s.Is("div", "divu", "rem", "remu") || !known || power || n < 3 || n >= 1<<15 {
		return nil
	}
	p, dividend, takers := s.Program, s.Arg(-2), collectors(s)
	to, remainder := s.Arg(0), s.Is("rem", "remu")
	switch {
	case len(s.Args) == 2 && len(takers) == 1:
		to, remainder = takers[0].Arg(0), takers[0].Is("mfhi")
	case len(s.Args) == 3 && !leavesProduct(s):
		takers = nil
	default:
		return nil
	}
	spare := g.Free(p, s.LiveOut.With(p.Named(dividend, to)))
	if spare == "" {
		return nil
	}
	factor, shift := rewrite.Reciprocal(n, 32)
	lines := []string{fmt.Sprintf("li %s,%#x", spare, factor), "multu " + dividend + "," + spare, "mfhi " + spare}
	if remainder {
		lines = append(lines, fmt.Sprintf("srl %s,%[1]s,%d", spare, shift), fmt.Sprintf("mul %s,%[1]s,%d", spare, n), "subu "+to+","+dividend+","+spare)
	} else {
		lines = append(lines, fmt.Sprintf("srl %s,%s,%d", to, spare, shift))
	}
	return rewrite.Because(fmt.Sprintf(rewrite.WhyReciprocal, n), s.Replace(lines...)).Removing(takers...).
		Assuming(s.Known(rewrite.RegisterNamed(p, dividend)).Most() < 1<<31, advice.IfTopBitClear)
}

func multiply(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	to := s.Arg(0)
	takers := collectors(s)
	switch {
	case s.Is("mult", "multu") && len(takers) == 1 && takers[0].Is("mflo"):
		to = takers[0].Arg(0)
	case s.Is("mul", "mulu") && !leavesProduct(s):
		takers = nil
	default:
		return nil
	}
	proposal := advice.Shifts{Left: "sll", Suffix: "u"}.Multiply(g, s, to)
	if proposal == nil {
		return nil
	}
	return proposal.Removing(takers...)
}

// pseudoConstant gives a register of its own to the constant or address that a pseudo-instruction builds in $at.
func pseudoConstant(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	loops := s.Loops()
	if s.Size == 1 || len(loops) == 0 || s.Is("li", "la") || len(s.Args) < 2 {
		return nil
	}
	spare := g.Free(s.Program, loops[0].Busy())
	operands, last := slices.Clone(s.Args), len(s.Args)-1
	if s.Target != nil {
		last--
	}
	_, numeric := rewrite.Number(operands[last])
	var build string
	var lines []string
	label, index, indexed := strings.Cut(strings.TrimSuffix(operands[last], ")"), "(")
	switch {
	case spare == "":
		return nil
	case len(s.Accesses) == 1 && s.Accesses[0].Fixed:
		build, operands[last] = "la "+spare+","+operands[last], "0("+spare+")"
	case len(s.Accesses) == 1 && indexed:
		sum := g.Free(s.Program, s.LiveIn.With(s.Program.Named(spare)))
		if sum == "" {
			return nil
		}
		build, lines, operands[last] = "la "+spare+","+label, []string{"addu " + sum + "," + spare + "," + index}, "0("+sum+")"
	case len(s.Accesses) == 0 && numeric:
		build, operands[last] = "li "+spare+","+operands[last], spare
	default:
		return nil
	}
	op := s.Op
	if plain, ok := withoutImmediate[op]; ok {
		op = plain
	}
	return rewrite.Because(fmt.Sprintf(advice.WhyPseudo, s.Size, spare),
		loops[0].Ahead(build), s.Replace(append(lines, op+" "+strings.Join(operands, ","))...))
}

var withoutImmediate = map[string]string{"addi": "add", "addiu": "addu", "subi": "sub", "subiu": "subu", "andi": "and", "ori": "or", "xori": "xor"}
