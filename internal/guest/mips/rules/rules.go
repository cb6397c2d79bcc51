// Package rules has the rewrites that advice proposes for MIPS.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
)

// All is the rules, which are the same in every dialect.
var All = &rewrite.Rules{
	Language: flow.Language{
		Layout: &flow.Layout{Comments: []string{"#"}, Colon: ":", Spaced: true}, Pseudo: true, Service: syscall,
		Unneeded: func(s *flow.Statement) flow.Set {
			if s.Is("div", "divu", "rem", "remu") { // a division by zero keeps them
				return s.Program.Named("hi", "lo")
			}
			return flow.Set{}
		},
	},
	Own: []rewrite.Rule{
		rewrite.NewRule("divide", divide),
		rewrite.NewRule("reciprocal", reciprocal),
		rewrite.NewRule("multiply", multiply),
		rewrite.NewRule("pseudo-constant", pseudoConstant),
		rewrite.NewRule("fill-stall", fillStall),
	},
	Spare: strings.Fields("$t9 $t8 $t7 $t6 $t5 $t4 $t3 $t2 $t1 $t0 $v1 $a3 $a2"),

	ThreeOperand: true,
	Jump:         "j",
	Opposite: func(s *flow.Statement) string {
		if oppositeOf[s.Op] == "" {
			return ""
		}
		return oppositeOf[s.Op] + " " + strings.Join(s.Args[:len(s.Args)-1], ",") + ","
	},
	StandIns: func(g *rewrite.Rules, name string) []string {
		if strings.HasPrefix(name, "$f") && name != "$fp" {
			return nil
		}
		return g.Spare
	},
	Saves:    func(s *flow.Statement) (string, string) { return framed(s, "sw") },
	Restores: func(s *flow.Statement) (string, string) { return framed(s, "lw") },
	Advance:  advance,
	Displace: displace,
	Copies: func(s *flow.Statement) (to, from string) {
		if s.Is("move") || s.Is("add", "addu", "addi", "addiu", "or") && slices.Contains([]string{"$zero", "$0", "0"}, s.Arg(2)) {
			return s.Arg(0), s.Arg(1)
		}
		return "", ""
	},
}

var oppositeOf = rewrite.Opposites("beq bne  beqz bnez  blt bge  ble bgt  bltu bgeu  bleu bgtu  bltz bgez  blez bgtz")

func syscall(s *flow.Statement) (flow.Service, bool) {
	p := s.Program
	if !s.Is("syscall") {
		return flow.Service{}, false
	}
	// Any service may be meant, unless the line above says which.
	reads, writes := p.Services.Touches()
	service := flow.Service{Reads: flow.Set(reads), Changes: flow.Set(writes)}
	if before := s.Before(); before.Is("li") && p.Named(before.Arg(0)) == flow.Whole(p.Services.Register) {
		number, ok := rewrite.Number(before.Arg(1))
		service.Ends = ok && p.Services.ByNumber[uint32(number)].Ends
	}
	return service, true
}

func framed(s *flow.Statement, op string) (name, place string) {
	if s.Is(op) && strings.HasSuffix(s.Arg(1), "($sp)") {
		return s.Arg(0), strings.TrimPrefix(s.Arg(1), "0")
	}
	return "", ""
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
		Assuming(s.Known(rewrite.RegisterNamed(p, dividend)).Most() < 1<<31, "the dividend's top bit is never set, as it is in a negative number")
}

func multiply(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	p, to := s.Program, s.Arg(0)
	takers := collectors(s)
	switch {
	case s.Is("mult", "multu") && len(takers) == 1 && takers[0].Is("mflo"):
		to = takers[0].Arg(0)
	case s.Is("mul", "mulu") && !leavesProduct(s):
		takers = nil
	default:
		return nil
	}
	from := s.Arg(-2)
	n, known := rewrite.Constant(s, s.Arg(-1), 4)
	if !known {
		from = s.Arg(-1)
		n, known = rewrite.Constant(s, s.Arg(-2), 4)
	}
	steps, product := rewrite.Multiplication(n), to
	if !known || steps == nil {
		return nil
	}
	if p.Named(to) == p.Named(from) && steps[0].Sign != 0 {
		product = g.Free(p, s.LiveOut.With(p.Named(to)))
		if product == "" {
			return nil
		}
	}
	var lines []string
	for i, step := range steps {
		source := product
		if i == 0 {
			source = from
		}
		lines = append(lines, fmt.Sprintf("sll %s,%s,%d", product, source, step.Shift))
		if step.Sign != 0 {
			lines = append(lines, fmt.Sprintf("%su %s,%[2]s,%s", rewrite.AddOrSub[step.Sign], product, from))
		}
	}
	lines[len(lines)-1] = strings.Replace(lines[len(lines)-1], product, to, 1)
	return rewrite.Because(fmt.Sprintf(rewrite.WhyMultiply, n), s.Replace(lines...)).Removing(takers...)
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
	return rewrite.Because(fmt.Sprintf("This line is %d instructions, and builds the same constant on every pass. %s is free to keep it.", s.Size, spare),
		loops[0].Ahead(build), s.Replace(append(lines, op+" "+strings.Join(operands, ","))...))
}

var withoutImmediate = map[string]string{"addi": "add", "addiu": "addu", "subi": "sub", "subiu": "subu", "andi": "and", "ori": "or", "xori": "xor"}

// fillStall parts a waiting instruction from the one that it waits for, by a neighbour that depends on neither.
func fillStall(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	if s.Stalls == 0 || s.Before() == nil {
		return nil
	}
	for _, pair := range [][2]*flow.Statement{{s, s.After()}, {s.Before().Before(), s.Before()}} {
		if first, second := pair[0], pair[1]; independent(first, second) {
			return rewrite.Because("An instruction that needs the result just before it has to wait. In this order, other work fills the wait.", flow.Swap(first, second)...)
		}
	}
	return nil
}

func independent(first, second *flow.Statement) bool {
	if !first.Plain() || !second.Plain() {
		return false
	}
	clashes := func(x, y *flow.Statement) bool {
		return x.Changes.Meets(y.Reads.With(y.Changes.Within(second.LiveOut))) || x.Stores() && len(y.Accesses) > 0
	}
	return !clashes(first, second) && !clashes(second, first)
}
