package mips

import (
	"math"

	"perf/internal/core/ir"
	"perf/internal/guest/mips/isa"
)

// format is how registers hold a number.
type format = ir.Format

const (
	single = ir.Single
	double = ir.Double
	word   = ir.Integer
)

// suffixes end the mnemonics that take each format.
var suffixes = [...]string{single: ".s", double: ".d", word: ".w"}

func (p *processor) float(r isa.Register, f format) float64 {
	return f.Decode(p.m.Regs[r], p.m.Regs[r+1])
}

// returnFloat leaves a service's result in $f0.
func (p *processor) returnFloat(f format, x float64) {
	bits := f.Encode(x)
	p.m.Regs[f0] = uint32(bits)
	if f == double {
		p.m.Regs[f0+1] = uint32(bits >> 32)
	}
}

func widthOf(f format) int {
	if f == single {
		return 32
	}
	return 64
}

// roundToWord is MARS's rounding, which gives the greatest word for all that does not fit.
func roundToWord(round func(float64) float64, x float64) uint32 {
	if x >= math.MinInt32 && x <= math.MaxInt32 {
		return uint32(int32(round(x)))
	}
	return math.MaxInt32
}
