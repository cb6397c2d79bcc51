package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"perf/internal/tool/advise/code"
)

var x86 = &Guest{
	Language: code.Language{Layout: &code.Layout{Margin: colonMargin, Comments: []string{";"}, Colon: ":"}, Service: exitProcess},
	rules: []rule{
		{"divide", divideX86}, {"multiply", multiplyX86}, {"loop", loopX86}, {"pushad", pushad}, {"variable-in-register", variableInRegister},
	},
	spare: strings.Fields("ebx esi edi edx ecx eax"),
	jump:  "jmp",
	opposite: func(s *code.Statement) string {
		if oppositesX86[s.Op] == "" {
			return ""
		}
		return oppositesX86[s.Op] + " "
	},
	standIns:    func(*Guest, string) []string { return nil }, // too many uses of a register do not name it
	sharedFlags: sharedFlagsX86,
	saves:       func(s *code.Statement) (string, string) { return stackedX86(s, "push") },
	restores:    func(s *code.Statement) (string, string) { return stackedX86(s, "pop") },
	copies: func(s *code.Statement) (to, from string) {
		if s.Is("mov") && isWide(s.Arg(0)) && isWide(s.Arg(1)) {
			return s.Arg(0), s.Arg(1)
		}
		return "", ""
	},
}

var (
	oppositesX86 = opposites("je jne  jl jge  jle jg  jb jae  jbe ja  js jns  jo jno  jp jnp")
	wideX86      = strings.Fields("eax ecx edx ebx ebp esi edi")
)

func isWide(operand string) bool { return slices.Contains(wideX86, operand) }

func exitProcess(s *code.Statement) (code.Service, bool) {
	line := strings.ToLower(s.Instruction())
	return code.Service{Ends: true}, line == "exit" || strings.HasPrefix(line, "invoke exitprocess")
}

func stackedX86(s *code.Statement, op string) (name, place string) {
	if s.Is(op) && isWide(s.Arg(0)) {
		return s.Arg(0), pushed
	}
	return "", ""
}

func sharedFlagsX86(before, test *code.Statement) code.Set {
	tests := test.Is("cmp") && test.Arg(1) == "0" || test.Is("test") && test.Arg(0) == test.Arg(1)
	switch {
	case !tests || len(test.Accesses) > 0 || before.Arg(0) != test.Arg(0):
		return code.Set{}
	case before.Is("and", "or", "xor"):
		return test.Program.Named("zf", "sf", "pf", "cf", "of")
	case before.Is("add", "sub", "inc", "dec", "neg"):
		return test.Program.Named("zf", "sf", "pf")
	default:
		return code.Set{}
	}
}

// statusDead reports whether no flag that arithmetic sets is read after a statement.
func statusDead(s *code.Statement) bool {
	return !s.LiveOut.Meets(s.Program.Flags.Without(s.Program.Named("df")))
}

// operandX86 returns the size of a register that is not ah, bh, ch or dh, and the wide one that it is the low part of.
func operandX86(name string) (wide string, size uint8) {
	switch {
	case isWide(name):
		return name, 4
	case isWide("e" + name):
		return "e" + name, 2
	case len(name) == 2 && name[1] == 'l':
		return "e" + name[:1] + "x", 1
	default:
		return "", 0
	}
}

func divideX86(_ *Guest, s *code.Statement) *Rewrite {
	wide, size := operandX86(s.Arg(0))
	n, known := constant(s, wide, size)
	k, power := exponent(n)
	if !s.Is("div", "idiv") || !known || !power || k == 8*int(size)-1 && s.Is("idiv") || !statusDead(s) {
		return nil
	}
	p := s.Program
	eax, edx := registerNamed(p, "eax"), registerNamed(p, "edx")
	low, high, quotient, remainder, upper := "eax", "edx", code.Part(eax, 0, size), code.Part(edx, 0, size), s.Known(edx).Part(0, size)
	switch size {
	case 2:
		low, high = "ax", "dx"
	case 1:
		low, high, remainder, upper = "al", "ah", code.Part(eax, 1, 1), s.Known(eax).Part(1, 1)
	}
	var lines []string
	if s.LiveOut.Meets(remainder) {
		lines = append(lines, "mov "+high+","+low, fmt.Sprintf("and %s,%d", high, n-1))
	}
	if s.LiveOut.Meets(quotient) {
		lines = append(lines, fmt.Sprintf("shr %s,%d", low, k))
	}
	condition := high + " is 0 before the division"
	if s.Is("idiv") {
		condition = ifNotNegative + " and fits in " + low
	}
	return because(fmt.Sprintf(whyDivide, n), s.Replace(lines...)).assuming(upper.Most() == 0, condition)
}

func multiplyX86(g *Guest, s *code.Statement) *Rewrite {
	p, to, from, factor := s.Program, s.Arg(0), s.Arg(-2), s.Arg(-1)
	if len(s.Args) == 1 {
		if to, from = "eax", "eax"; s.LiveOut.Meets(p.Named("edx")) {
			return nil
		}
	}
	n, known := constant(s, factor, 4)
	steps := multiplication(n)
	if !s.Is("mul", "imul") || !isWide(to) || !isWide(from) || !known || steps == nil || !statusDead(s) {
		return nil
	}
	why := fmt.Sprintf(whyMultiply, n)
	if first := steps[0]; first.sign == 1 && first.shift <= 3 && (len(steps) == 1 || len(steps) == 2 && steps[1].sign == 0) {
		lines := []string{fmt.Sprintf("lea %s,[%s+%[2]s*%d]", to, from, 1<<first.shift)}
		for _, step := range steps[1:] {
			lines = append(lines, fmt.Sprintf("shl %s,%d", to, step.shift))
		}
		return because(why, s.Replace(lines...))
	}
	var lines []string
	if to != from {
		lines = append(lines, "mov "+to+","+from)
	} else if steps[0].sign != 0 {
		if from = g.free(p, s.LiveOut.With(p.Named(to))); from == "" {
			return nil
		}
		lines = append(lines, "mov "+from+","+to)
	}
	for _, step := range steps {
		if lines = append(lines, fmt.Sprintf("shl %s,%d", to, step.shift)); step.sign != 0 {
			lines = append(lines, addOrSub[step.sign]+" "+to+","+from)
		}
	}
	return because(why, s.Replace(lines...))
}

func loopX86(_ *Guest, s *code.Statement) *Rewrite {
	if !s.Is("loop") || !statusDead(s) {
		return nil
	}
	return because("On the 486, loop is slower than the two simple instructions that do its work.", s.Replace("dec ecx", "jnz "+s.Label()))
}

// pushad saves only the registers that are changed inside and read afterwards.
func pushad(_ *Guest, s *code.Statement) *Rewrite {
	if !s.Is("pushad") {
		return nil
	}
	restore := restoring(s, "popad", pushed, func(t *code.Statement) (string, string) { return t.Op, pushed })
	if restore == nil {
		return nil
	}
	var pushes, pops []string
	changed := code.Between(s, restore).Except(s, restore).Changes()
	for _, name := range wideX86 {
		if changed.Meets(s.Program.Named(name)) {
			pushes, pops = append(pushes, "push "+name), slices.Insert(pops, 0, "pop "+name)
		}
	}
	return because(fmt.Sprintf("pushad saves eight registers, and this code changes only %d of them.", len(pushes)), s.Replace(pushes...), restore.Replace(pops...))
}

// variableInRegister keeps in a register, for the length of a loop, a doubleword that is only ever reached by its name.
func variableInRegister(g *Guest, s *code.Statement) *Rewrite {
	p, loops := s.Program, s.Loops()
	if len(loops) == 0 || len(s.Accesses) == 0 || s.Accesses[0].Size != 4 || !p.IsVariable(s.Accesses[0]) {
		return nil
	}
	loop, variable := loops[0], s.Accesses[0]
	at := slices.IndexFunc(s.Args, func(arg string) bool { return strings.Contains(arg, "[") })
	spare := g.free(p, loop.Busy())
	if at < 0 || len(s.Operands) != len(s.Args) || word.FindString(s.Operands[at]) != s.Operands[at] || spare == "" {
		return nil
	}
	name := s.Operands[at]
	pointedAt := regexp.MustCompile(`(?i)\b(offset|addr|lea\s+\w+\s*,)\s*\[?` + regexp.QuoteMeta(name) + `\b|\b` + regexp.QuoteMeta(name) + `\s*[[+]|\[\s*` + regexp.QuoteMeta(name) + `\s*[-+]`)
	if pointedAt.MatchString(p.Source.Text) {
		return nil
	}
	edits, stored := []code.Edit{loop.Ahead("mov " + spare + "," + name)}, false
	for _, t := range loop.Span {
		if t.Calls && !t.CallsOnlyLibrary() {
			return nil
		}
		if !slices.ContainsFunc(t.Accesses, variable.Overlaps) {
			continue
		}
		i := slices.IndexFunc(t.Operands, func(operand string) bool { return strings.EqualFold(operand, name) })
		if t.Op == "" || i < 0 {
			return nil
		}
		edits, stored = append(edits, t.Replace(t.With(slices.Replace(slices.Clone(t.Operands), i, i+1, spare)...))), stored || t.Stores()
	}
	if stored {
		if !loop.LeftOnlyAtEnd() || loop.Foot.Next == nil || loop.Foot.Op == "" {
			return nil
		}
		edits = append(edits, loop.Foot.Append("mov "+name+","+spare))
	}
	return because(fmt.Sprintf("%s is free, so the loop can keep %s there instead of in memory.", spare, name), edits...)
}
