package mips

import (
	"fmt"
	"math"

	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/java"
	"perf/internal/ir"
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

func floatMeanings() map[string]meaning {
	table := map[string]meaning{"mfc1": {ir.Move, moveFloat(nil)}, "mtc1": {ir.Move, func(l *lifter) { l.write(l.in.Register(1), l.operand(0)) }}}
	for _, suffix := range []string{".s", ".d"} {
		table["mov"+suffix] = meaning{ir.Move, moveFloat(nil)}
		table["abs"+suffix] = meaning{ir.Float, moveFloat(func(l *lifter, v ir.Value) ir.Value { return l.AndConst(v, math.MaxInt32) })}
		table["neg"+suffix] = meaning{ir.Float, moveFloat(func(l *lifter, v ir.Value) ir.Value { return l.Xor(v, l.Const(1<<31)) })}
		for _, conditional := range []string{"movz", "movn", "movf", "movt"} {
			table[conditional+suffix] = integerMeanings[conditional]
		}
	}
	for name, do := range floatOperations {
		for _, from := range []format{single, double, word} {
			if op := isa.Named(name + "." + string(from)); op != nil {
				table[op.Name] = meaning{ir.Float, calculate(do, from, resultFormat(op))}
			}
		}
	}
	return table
}

func resultFormat(op *isa.Op) format {
	switch kind := op.Fields[0].Kind; {
	case kind == isa.Double:
		return double
	case kind == isa.Flag || op.Name[len(op.Name)-3] == byte(word):
		return word
	}
	return single
}

// words returns how many registers an operand takes up.
func (l *lifter) words(operand int) isa.Register {
	if l.in.Fields[operand].Kind == isa.Double {
		return 2
	}
	return 1
}

// moveFloat copies a number, with any change to the word that holds its sign.
func moveFloat(changeSign func(l *lifter, v ir.Value) ir.Value) func(*lifter) {
	return func(l *lifter) {
		for i := range l.words(0) {
			v := l.read(l.in.Register(1) + i)
			if changeSign != nil && i == l.words(0)-1 {
				v = changeSign(l, v)
			}
			l.write(l.in.Register(0)+i, v)
		}
	}
}

func calculate(do floatOperation, from, to format) func(*lifter) {
	return func(l *lifter) {
		p, in := l.processor, l.in
		result, x, y := in.Register(0), in.Register(1), in.Register(len(in.Fields)-1)
		l.Invoke(&ir.Helper{
			Name: in.Name, Reads: registerSet(in.Reads()...), Writes: registerSet(in.Writes()...),
			Run: func(_, _, _ uint32) (uint32, error) {
				p.setFloat(result, to, do(p.float(x, from), p.float(y, from)))
				return 0, nil
			},
		})
	}
}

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

// oddDouble returns the fault of an instruction that takes an odd register for a double.
func oddDouble(in isa.Instruction) error {
	for i, field := range in.Fields {
		if field.Kind == isa.Double && in.Operands[i]%2 != 0 {
			return &exception{cause: noCause, message: fmt.Sprintf("a double needs an even register, and %s is odd", in.Register(i))}
		}
	}
	return nil
}
