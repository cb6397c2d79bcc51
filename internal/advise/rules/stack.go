package rules

import (
	"slices"
	"strings"

	"perf/internal/advise/code"
	"perf/internal/ir"
)

func only(p *code.Program, name string) ir.Reg {
	reg, _ := p.Register(name)
	return reg
}

// stackChange returns what a statement adds to the stack pointer. It is not ok if the statement has any other use for that.
func stackChange(s *code.Statement) (change int, ok bool) {
	if !s.Reads.Has(s.Program.Stack) || s.Calls && s.Op != "" {
		return 0, true
	}
	return s.StackChange(), s.Op != "" && s.StackChange() != 0 && (!namesStackSlot(s) || s.Is("lea"))
}

// namesStackSlot reports whether an operand reaches into the stack, other than by a push or a pop.
func namesStackSlot(s *code.Statement) bool {
	return slices.ContainsFunc(s.Args, func(arg string) bool {
		return strings.Contains(arg, "[esp") || strings.Contains(arg, "(%sp") && arg != push68k && arg != pop68k
	})
}

// peeksAtStack reports whether a subroutine seems to take arguments from the stack.
func peeksAtStack(entry *code.Statement) bool {
	return slices.ContainsFunc(entry.Reachable(), func(s *code.Statement) bool {
		_, ok := stackChange(s)
		plainReturn := s.Branches && len(s.Args) == 0 && len(s.Accesses) == 1
		return s.Is("link", "link.w", "enter") || !ok && !plainReturn
	})
}
