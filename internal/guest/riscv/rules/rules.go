// Package rules has the rewrites that advice proposes for RISC-V.
package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
	"perf/internal/core/ir"
	"perf/internal/guest/mars/advice"
)

// All is the rules, which write only what every dialect takes.
var All = &rewrite.Rules{
	Language: advice.Language("ecall"),
	Own: []rewrite.Rule{
		rewrite.NewRule("divide", divide),
		rewrite.NewRule("reciprocal", reciprocal),
		rewrite.NewRule("multiply", multiply),
		rewrite.NewRule("pseudo-constant", pseudoAddress),
		rewrite.NewRule("near-call", nearCall),
		rewrite.NewRule("fill-stall", advice.FillStall),
	},
	Spare: strings.Fields("t6 t5 t4 t3 t2 t1 t0 a5 a4 a3 a2"),

	ThreeOperand: true,
	Jump:         "j",
	Opposite:     advice.Opposite,
	Saves:        advice.Framed("sw", "sp"),
	Restores:     advice.Framed("lw", "sp"),
	Advance:      advance,
	Displace:     displace,
	StandIns: func(g *rewrite.Rules, name string) []string {
		if name[0] == 'f' {
			return nil
		}
		return g.Spare
	},
	Copies: func(s *flow.Statement) (to, from string) {
		switch {
		case s.Is("mv"), s.Is("add", "addi", "or") && isZero(s.Arg(2)):
			return s.Arg(0), s.Arg(1)
		case s.Is("add", "or") && isZero(s.Arg(1)):
			return s.Arg(0), s.Arg(2)
		}
		return "", ""
	},
}

func isZero(operand string) bool { return slices.Contains([]string{"zero", "x0", "0"}, operand) }

// divisor returns that of a division by a known number.
func divisor(s *flow.Statement) (n uint32, known bool) {
	n, known = rewrite.Constant(s, s.Arg(2), 4)
	return n, known && s.Is("div", "divu", "rem", "remu")
}

func isNeverNegative(s *flow.Statement, register string) bool {
	return s.Known(rewrite.RegisterNamed(s.Program, register)).Most() < 1<<31
}

func divide(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	const widestMask = 11 // that andi holds
	n, known := divisor(s)
	k, power := rewrite.Exponent(n)
	if !known || !power || k == 31 {
		return nil
	}
	to, from := s.Arg(0), s.Arg(1)
	var lines []string
	switch {
	case s.Is("div", "divu"):
		lines = []string{fmt.Sprintf("srli %s,%s,%d", to, from, k)}
	case k <= widestMask:
		lines = []string{fmt.Sprintf("andi %s,%s,%d", to, from, n-1)}
	default:
		lines = []string{fmt.Sprintf("slli %s,%s,%d", to, from, 32-k), fmt.Sprintf("srli %s,%[1]s,%d", to, 32-k)}
	}
	return rewrite.Because(fmt.Sprintf(rewrite.WhyDivide, n), s.Replace(lines...)).
		Assuming(s.Is("divu", "remu") || isNeverNegative(s, from), rewrite.IfNotNegative)
}

// reciprocal divides by any constant. The remainder's multiplication is left to the rule for those.
func reciprocal(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	n, known := divisor(s)
	if _, power := rewrite.Exponent(n); !known || power || n < 3 || n >= 1<<15 {
		return nil
	}
	to, from := s.Arg(0), s.Arg(1)
	spare := g.Free(s.Program, s.LiveOut.With(s.Program.Named(s.Args...)))
	if spare == "" {
		return nil
	}
	factor, shift := rewrite.Reciprocal(n, 32)
	lines := []string{fmt.Sprintf("li %s,%#x", spare, factor), fmt.Sprintf("mulhu %s,%s,%[1]s", spare, from)}
	if s.Is("rem", "remu") {
		lines = append(lines, fmt.Sprintf("srli %s,%[1]s,%d", spare, shift), fmt.Sprintf("mul %s,%[1]s,%s", spare, s.Arg(2)),
			fmt.Sprintf("sub %s,%s,%s", to, from, spare))
	} else {
		lines = append(lines, fmt.Sprintf("srli %s,%s,%d", to, spare, shift))
	}
	return rewrite.Because(fmt.Sprintf(rewrite.WhyReciprocal, n), s.Replace(lines...)).
		Assuming(isNeverNegative(s, from), advice.IfTopBitClear)
}

func multiply(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	if !s.Is("mul") {
		return nil
	}
	return advice.Shifts{Left: "slli"}.Multiply(g, s, s.Arg(0))
}

// pseudoAddress gives a register of its own to the address that a load or a store by label builds on every pass.
func pseudoAddress(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	loops := s.Loops()
	if s.Size == 1 || len(loops) == 0 || len(s.Accesses) == 0 || len(s.Args) < 2 {
		return nil
	}
	spare := g.Free(s.Program, loops[0].Busy())
	_, numeric := rewrite.Number(s.Arg(1))
	if spare == "" || numeric || len(s.Args) == 3 && s.LiveOut.Meets(s.Program.Named(s.Arg(2))) {
		return nil
	}
	return rewrite.Because(fmt.Sprintf(advice.WhyPseudo, s.Size, spare),
		loops[0].Ahead("la "+spare+","+s.Arg(1)), s.Replace(fmt.Sprintf("%s %s,0(%s)", s.Op, s.Arg(0), spare)))
}

// nearCall leaves it to the assembler to refuse a jump that does not reach.
func nearCall(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	near := map[string]string{"call": "jal", "tail": "j"}[s.Op]
	if near == "" {
		return nil
	}
	return rewrite.Because(fmt.Sprintf("%s is two instructions, to reach any address. %s is one, and reaches 1 MiB.", s.Op, near),
		s.Replace(near+" "+s.Arg(0)))
}

func fitsImmediate(n int64) bool { return -2048 <= n && n < 2048 }

func advance(step *flow.Statement, by int32) []string {
	if !fitsImmediate(int64(by)) {
		return nil
	}
	return []string{fmt.Sprintf("addi %s,%[1]s,%d", step.Arg(0), by)}
}

func displace(s *flow.Statement, _ ir.Reg, by int32) string {
	offset, base, indexed := strings.Cut(s.Label(), "(")
	n, numeric := rewrite.Number(cmp.Or(strings.TrimSpace(offset), "0"))
	if !indexed || !numeric || !fitsImmediate(n+int64(by)) {
		return ""
	}
	return rewrite.Retarget(s, fmt.Sprintf("%d(%s", n+int64(by), base))
}
