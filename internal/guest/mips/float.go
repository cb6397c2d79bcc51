package mips

import (
	"math"

	"perf/internal/core/ir"
	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/java"
)

// floatOperation works on doubles. For a single, rounding its result again gives what IEEE 754 asks for,
// because a double has more than twice the digits.
type floatOperation func(x, y float64) float64

var floatOperations = map[string]floatOperation{
	"add":     func(x, y float64) float64 { return x + y },
	"sub":     func(x, y float64) float64 { return x - y },
	"mul":     func(x, y float64) float64 { return x * y },
	"div":     func(x, y float64) float64 { return x / y },
	"sqrt":    func(x, _ float64) float64 { return math.Sqrt(x) },
	"c.eq":    func(x, y float64) float64 { return float64(ir.Bit(x == y)) },
	"c.lt":    func(x, y float64) float64 { return float64(ir.Bit(x < y)) },
	"c.le":    func(x, y float64) float64 { return float64(ir.Bit(x <= y)) },
	"cvt.s":   func(x, _ float64) float64 { return x },
	"cvt.d":   func(x, _ float64) float64 { return x },
	"round.w": toWord(math.RoundToEven),
	"trunc.w": toWord(math.Trunc),
	"ceil.w":  toWord(math.Ceil),
	"floor.w": toWord(math.Floor),
	"cvt.w": func(x, _ float64) float64 { // Java's cast
		if math.IsNaN(x) {
			return 0
		}
		return math.Trunc(min(max(x, math.MinInt32), math.MaxInt32))
	},
}

func toWord(round func(float64) float64) floatOperation {
	return func(x, _ float64) float64 {
		if x >= math.MinInt32 && x <= math.MaxInt32 {
			return round(x)
		}
		return math.MaxInt32
	}
}

// format is how registers hold a number. Its values are the letters that end a mnemonic.
type format byte

const (
	single format = 's'
	double format = 'd'
	word   format = 'w'
)

func (p *processor) float(r isa.Register, f format) float64 {
	switch low := p.m.Regs[r]; f {
	case single:
		return float64(math.Float32frombits(low))
	case double:
		return math.Float64frombits(uint64(p.m.Regs[r+1])<<32 | uint64(low))
	default:
		return float64(int32(low))
	}
}

func (p *processor) setFloat(r isa.Register, f format, x float64) {
	switch f {
	case single:
		p.m.Regs[r] = java.FloatBits(float32(x))
	case double:
		bits := java.DoubleBits(x)
		p.m.Regs[r], p.m.Regs[r+1] = uint32(bits), uint32(bits>>32)
	default:
		p.m.Regs[r] = uint32(int32(x))
	}
}

func (f format) bits() int {
	if f == single {
		return 32
	}
	return 64
}
