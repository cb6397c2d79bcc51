package mips

import (
	"math"

	"perf/internal/core/ir"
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

// roundToWord is MARS's rounding, which gives the greatest word for all that does not fit.
func roundToWord(round func(float64) float64, x float64) uint32 {
	if x >= math.MinInt32 && x <= math.MaxInt32 {
		return uint32(int32(round(x)))
	}
	return math.MaxInt32
}
