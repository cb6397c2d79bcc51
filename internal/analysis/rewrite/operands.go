package rewrite

import (
	"strconv"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/core/ir"
)

// Register returns the register that an operand is, if it is one.
func Register(s *flow.Statement, operand string) (ir.Reg, bool) {
	reg, ok := s.Program.Register(operand)
	return reg, ok && !s.Program.Flags.Has(reg)
}

// Number reads a constant as the disassemblers write it.
func Number(operand string) (int64, bool) {
	operand = strings.TrimPrefix(operand, "#")
	if digits, ok := strings.CutSuffix(operand, "h"); ok {
		n, err := strconv.ParseInt(digits, 16, 64)
		return n, err == nil && operand[0] <= '9'
	}
	n, err := strconv.ParseInt(operand, 0, 64)
	return n, err == nil
}

// Constant returns the low bytes of an operand that is a number, or a register whose value is known.
func Constant(s *flow.Statement, operand string, size uint8) (uint32, bool) {
	if n, ok := Number(operand); ok {
		return uint32(n) & ir.Mask(size), true
	}
	reg, ok := Register(s, operand)
	value, known := s.Known(reg).Part(0, size).Value()
	return value, ok && known
}

// RegisterNamed returns the register of a name that is known to be one's.
func RegisterNamed(p *flow.Program, name string) ir.Reg {
	reg, _ := p.Register(name)
	return reg
}
