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

// trimMovem leaves out of a pair of movem the registers that nothing between them changes.
func trimMovem(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	if !s.Is("movem.l") || s.Arg(1) != pushOperand {
		return nil
	}
	p := s.Program
	restore := g.Restoring(s, s.Arg(0), rewrite.Pushed, func(t *flow.Statement) (string, string) {
		if t.Is("movem.l") && t.Arg(0) == popOperand {
			return t.Arg(1), rewrite.Pushed
		}
		return "", ""
	})
	if restore == nil {
		return nil
	}
	var kept, dropped []string
	changed := flow.Between(s, restore).Except(s, restore).Changes()
	for reg := range p.Stack {
		if restore.Changes.Has(reg) && changed.Has(reg) {
			kept = append(kept, "%"+p.Name(reg))
		} else if restore.Changes.Has(reg) {
			dropped = append(dropped, "%"+p.Name(reg))
		}
	}
	why, list := fmt.Sprintf("Nothing changes %s between the save and the restore.", strings.Join(dropped, ", ")), strings.Join(kept, "/")
	switch {
	case dropped == nil:
		return nil
	case kept == nil:
		return rewrite.Because(why).Removing(s, restore)
	default:
		return rewrite.Because(why, s.Replace("movem.l "+list+","+pushOperand), restore.Replace("movem.l "+popOperand+","+list))
	}
}

func isCleanUp(s *flow.Statement) bool {
	return s.Is("addq.l", "addq.w", "adda.l", "adda.w", "lea") && s.Arg(1) == "%sp" && s.StackChange() > 0
}

// mergeCleanUps leaves arguments on the stack until the last of some calls in a row.
func mergeCleanUps(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	if !isCleanUp(s) {
		return nil
	}
	cleanUps, total, fresh := []*flow.Statement{s}, s.StackChange(), 0
	for next := s.After(); next != nil && !next.Branches; next = next.After() {
		change, ok := g.StackChange(next)
		if !ok || change > 0 && (!isCleanUp(next) || change != fresh) { // it must pop just what was pushed since
			break
		}
		fresh -= change
		if change > 0 {
			cleanUps, total = append(cleanUps, next), total+change
		}
	}
	last := len(cleanUps) - 1
	if last == 0 {
		return nil
	}
	merged := fmt.Sprintf("lea %d(%%sp),%%sp", total)
	if total <= 8 {
		merged = fmt.Sprintf("addq.l #%d,%%sp", total)
	}
	return rewrite.Because(fmt.Sprintf("One clean-up after the last call can drop the arguments of all %d.", len(cleanUps)), cleanUps[last].Replace(merged)).
		Removing(cleanUps[:last]...)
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

func moveq(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	op, size := sized(s)
	n, ok := immediate(s)
	if s.Is("clr.l") {
		n, ok = 0, true
	}
	if name := s.Arg(-1); ok && (op == "move" || op == "clr") && isData(name) && n == int64(int8(n)) && deadAbove(s, name, size) {
		why := "moveq keeps a small constant inside the instruction, so there is less to fetch."
		if size < 4 {
			why += " It writes the whole register, but nothing reads the rest."
		}
		return rewrite.Because(why, s.Replace(fmt.Sprintf("moveq %s,%s", spelled(s, n), name)))
	}
	return nil
}

// spelled keeps the name that the source gives a constant, unless its value must change.
func spelled(s *flow.Statement, n int64) string {
	if _, literal := rewrite.Number(s.Operands[0]); !literal && n >= 0 && strings.HasPrefix(s.Operands[0], "#") {
		return s.Operands[0]
	}
	return fmt.Sprint("#", n)
}

func addq(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	op, _ := sized(s)
	if n, ok := immediate(s); ok && n >= 1 && n <= 8 && slices.Contains(strings.Fields("addi subi adda suba add sub"), op) {
		return rewrite.Because(op[:3]+"q keeps a constant from 1 to 8 inside the instruction, so there is less to fetch.",
			s.Replace(fmt.Sprintf("%sq%s %s,%s", op[:3], s.Op[len(op):], s.Operands[0], s.Operands[1])))
	}
	return nil
}

func lea(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	op, _ := sized(s)
	n, ok := immediate(s)
	if op == "suba" {
		n = -n
	}
	if !ok || op != "adda" && op != "suba" || n != int64(int16(n)) {
		return nil
	}
	return rewrite.Because("lea adds a constant to an address register more quickly.", s.Replace(fmt.Sprintf("lea %d(%s),%[2]s", n, s.Arg(1))))
}

func wordForLong(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	op, size := sized(s)
	name, source := s.Arg(-1), s.Arg(0)
	if size != 4 || !isData(name) || !deadAbove(s, name, 2) || !s.FlagsDead() ||
		!slices.Contains(strings.Fields("add addi addq sub subi subq and andi or ori eor eori not neg lsl asl move"), op) {
		return nil
	}
	operands := slices.Clone(s.Args)
	if n, ok := immediate(s); ok {
		operands[0] = spelled(s, int64(uint16(n)))
		if n != int64(uint16(n)) {
			operands[0] = fmt.Sprint("#", int16(n))
		}
	} else if !isRegister(source) {
		return nil
	}
	return rewrite.Because(fmt.Sprintf("Nothing reads the upper half of %s, and the 68000 works on a word more quickly.", name),
		s.Replace(op+".w "+strings.Join(operands, ",")))
}

// wordCompare narrows a comparison of two values that both fit in a word, which sets the flags alike.
func wordCompare(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	const most = 1<<15 - 1
	isSmall := func(name string) bool {
		return isData(name) && s.Known(rewrite.RegisterNamed(s.Program, name)).Most() <= most
	}
	n, constant := immediate(s)
	if !s.Is("cmp.l", "cmpi.l") || !isSmall(s.Arg(1)) || !isSmall(s.Arg(0)) && (!constant || n < 0 || n > most) {
		return nil
	}
	return rewrite.Because("Both values always fit in a word, and the 68000 compares words more quickly.",
		s.Replace("cmp.w "+strings.Join(s.Operands, ",")))
}

func shortBranch(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	op, size := sized(s)
	if oppositeOf[op] == "" || size != 2 || s.Target == nil {
		return nil
	}
	if distance := int32(s.Target.Address - s.Address - 2); distance < -128 || distance > 128 || s.Target == s.Next {
		return nil
	}
	if written, _, _ := strings.Cut(s.Mnemonic, "."); len(written) == len(op) {
		op = strings.ToLower(written)
	}
	return rewrite.Because("The target is near, and a short branch that is not taken has no second word to skip.", s.Replace(op+".s "+s.Label())).TriedLast()
}
