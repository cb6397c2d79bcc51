// Package rules has the rewrites that advice proposes for the 68000.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
	"perf/internal/core/ir"
)

const pushOperand, popOperand = "-(%sp)", "(%sp)+"

// GNU is the rules for sources in the GNU assembler's syntax.
var GNU = &rewrite.Rules{
	Language: flow.Language{
		Layout: &flow.Layout{Comments: []string{"|", "/*"}, Colon: ":"}, Service: trap, Unneeded: untestedBytes,
	},
	Own: []rewrite.Rule{
		rewrite.NewRule("divide", divide),
		rewrite.NewRule("reciprocal", reciprocal),
		rewrite.NewRule("multiply", multiply),
		rewrite.NewRule("needless-save", trimMovem),
		rewrite.NewRule("merge-clean-ups", mergeCleanUps),
		rewrite.NewRule("dbra", dbra),
		rewrite.NewRule("moveq", moveq),
		rewrite.NewRule("addq", addq),
		rewrite.NewRule("lea", lea),
		rewrite.NewRule("word-for-long", wordForLong),
		rewrite.NewRule("word-compare", wordCompare),
		rewrite.NewRule("short-branch", shortBranch),
	},
	Spare: strings.Fields("%d0 %d1 %d2 %d3 %d4 %d5 %d6 %d7"),
	Jump:  "bra",
	Opposite: func(s *flow.Statement) string {
		if op, _ := sized(s); oppositeOf[op] != "" {
			return oppositeOf[op] + " "
		}
		return ""
	},
	StandIns: func(g *rewrite.Rules, name string) []string {
		if name[0] == 'd' {
			return g.Spare
		}
		return strings.Fields("%a0 %a1 %a2 %a3 %a4")
	},
	FrameMakers:   []string{"link", "link.w"},
	UsesStackSlot: usesStackSlot,
	SharedFlags:   sharedFlags,
	Saves:         func(s *flow.Statement) (string, string) { return stacked(s, 0, pushOperand) },
	Restores:      func(s *flow.Statement) (string, string) { return stacked(s, 1, popOperand) },
	Advance:       advance,
	Displace:      displace,
	Recount:       recount,
	Copies: func(s *flow.Statement) (to, from string) {
		if s.Is("move.l", "movea.l") && isRegister(s.Arg(0)) && isRegister(s.Arg(1)) {
			return s.Arg(1), s.Arg(0)
		}
		return "", ""
	},
}

var oppositeOf = rewrite.Opposites("beq bne  blt bge  ble bgt  bcs bcc  bls bhi  bmi bpl  bvs bvc")

func trap(s *flow.Statement) (flow.Service, bool) {
	all := s.Program.Named(strings.Fields("d0 d1 d2 d3 d4 d5 d6 d7 a0 a1 a2 a3 a4 a5 a6 sp")...)
	return flow.Service{Reads: all, Changes: all}, s.Is("trap")
}

func usesStackSlot(s *flow.Statement) bool {
	return !s.Is("lea") && slices.ContainsFunc(s.Args, func(arg string) bool {
		return strings.Contains(arg, "(%sp") && arg != pushOperand && arg != popOperand
	})
}

// untestedBytes are those of its register that a btst does not look at.
func untestedBytes(s *flow.Statement) flow.Set {
	bit, ok := immediate(s)
	if op, _ := sized(s); op != "btst" || !ok || !isData(s.Arg(1)) {
		return flow.Set{}
	}
	reg := rewrite.RegisterNamed(s.Program, s.Arg(1))
	return flow.Whole(reg).Without(flow.Part(reg, uint8(bit)%32/8, 1))
}

// sized returns a mnemonic without its suffix, and the size that the suffix gives.
func sized(s *flow.Statement) (op string, size uint8) {
	if s == nil {
		return "", 0
	}
	op, suffix, _ := strings.Cut(s.Op, ".")
	return op, map[string]uint8{"b": 1, "w": 2, "l": 4}[suffix]
}

func isData(operand string) bool { return len(operand) == 3 && strings.HasPrefix(operand, "%d") }

func isRegister(operand string) bool {
	return len(operand) == 3 && operand[0] == '%' && operand != "%sr"
}

func immediate(s *flow.Statement) (int64, bool) {
	n, ok := rewrite.Number(s.Arg(0))
	return n, ok && strings.HasPrefix(s.Arg(0), "#") && len(s.Operands) == len(s.Args)
}

// deadAbove reports whether nothing reads a register's bytes from the given one up.
func deadAbove(s *flow.Statement, name string, size uint8) bool {
	return !s.LiveOut.Meets(flow.Part(rewrite.RegisterNamed(s.Program, name), size, 4-size))
}

func stacked(s *flow.Statement, register int, stack string) (name, place string) {
	if s.Is("move.l", "movea.l") && isRegister(s.Arg(register)) && s.Arg(1-register) == stack {
		return s.Arg(register), rewrite.Pushed
	}
	return "", ""
}

func sharedFlags(before, test *flow.Statement) flow.Set {
	op, size := sized(before)
	testOp, testSize := sized(test)
	if op == "moveq" {
		size = testSize
	}
	if testOp != "tst" && (testOp != "cmpi" && testOp != "cmp" || test.Arg(0) != "#0") || size != testSize || !isData(test.Arg(-1)) || before.Arg(-1) != test.Arg(-1) {
		return flow.Set{}
	}
	switch op {
	case "move", "moveq", "and", "andi", "or", "ori", "eor", "eori", "not", "clr", "ext":
		return test.Program.Named("n", "z", "v", "c")
	case "add", "addi", "addq", "sub", "subi", "subq", "neg", "lsl", "lsr", "asl", "asr":
		return test.Program.Named("n", "z")
	default:
		return flow.Set{}
	}
}

// dbra replaces a counter that does nothing but count a known number of passes, down or up.
func dbra(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	loop, step := s.Closes(), s.Before()
	if loop == nil || loop.Start != loop.Head || s.Next == nil || !step.Plain() {
		return nil
	}
	name, counting := step.Arg(1), []*flow.Statement{step}
	branch, _ := sized(s)
	op, size := sized(step)
	if !isData(name) || size == 0 {
		return nil
	}
	reg := rewrite.RegisterNamed(s.Program, name)
	passes, known := loop.Preheader.KnownAfter(reg).Part(0, size).Value()
	if limit, ok := immediate(step); ok && (op == "cmpi" || op == "cmp") && (branch == "blt" || branch == "bne") {
		step = step.Before()
		if op, stepSize := sized(step); op != "addq" || stepSize != size || step.Arg(0) != "#1" || step.Arg(1) != name {
			return nil
		}
		passes, counting = uint32(limit)-passes, append(counting, step)
	} else if op != "subq" || step.Arg(0) != "#1" || branch != "bne" && branch != "bgt" {
		return nil
	}
	rest := loop.Except(append(counting, s)...)
	escapes := func(t *flow.Statement) bool {
		return t.Target != nil && !loop.Holds(t.Target) && t.Target.LiveIn.Has(reg)
	}
	if !known || passes-1 >= ir.Mask(min(size, 2))/2 || rest.Reads().With(rest.Changes()).With(s.Next.LiveIn).Has(reg) ||
		slices.ContainsFunc(rest, escapes) || !s.FlagsDead() || loop.Start.LiveIn.Meets(s.Program.Flags) {
		return nil
	}
	return rewrite.Because(fmt.Sprintf("%s only counts the %d passes, and dbra counts and branches in one instruction.", name, passes),
		loop.Ahead(fmt.Sprintf("move.w #%d,%s", passes-1, name)), s.Replace("dbra "+name+","+s.Label())).Removing(counting...)
}
