package rules

import (
	"strconv"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/tool/advise/code"
)

// register returns the register that an operand is, if it is one.
func register(s *code.Statement, operand string) (ir.Reg, bool) {
	reg, ok := s.Program.Register(operand)
	return reg, ok && !s.Program.Flags.Has(reg)
}

// number reads a constant as the disassemblers write it.
func number(operand string) (int64, bool) {
	operand = strings.TrimPrefix(operand, "#")
	if digits, ok := strings.CutSuffix(operand, "h"); ok {
		n, err := strconv.ParseInt(digits, 16, 64)
		return n, err == nil && operand[0] <= '9'
	}
	n, err := strconv.ParseInt(operand, 0, 64)
	return n, err == nil
}

// constant returns the low bytes of an operand that is a number, or a register whose value is known.
func constant(s *code.Statement, operand string, size uint8) (uint32, bool) {
	if n, ok := number(operand); ok {
		return uint32(n) & ir.Mask(size), true
	}
	reg, ok := register(s, operand)
	value, known := s.Known(reg).Part(0, size).Value()
	return value, ok && known
}

func registerNamed(p *code.Program, name string) ir.Reg {
	reg, _ := p.Register(name)
	return reg
}
