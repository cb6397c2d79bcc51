package rules

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
)

// These rules write one instruction in a quicker form.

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
