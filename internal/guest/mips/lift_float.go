package mips

import (
	"fmt"
	"math"

	"perf/internal/core/ir"
	"perf/internal/guest/mips/isa"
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
	for from, suffix := range suffixes {
		add := func(name string, lift func(*lifter)) {
			if isa.Named(name+suffix) != nil {
				table[name+suffix] = meaning{ir.Float, lift}
			}
		}
		for name, function := range floatFunctions {
			add(name, calculate(ir.FloatOp{Function: function, From: format(from)}))
		}
		for name, round := range roundings {
			add(name, roundFloat(round, format(from)))
		}
		add("trunc.w", truncateFloat(format(from)))
	}
	return table
}

var floatFunctions = map[string]ir.FloatFunction{
	"add": ir.FloatAdd, "sub": ir.FloatSub, "mul": ir.FloatMul, "div": ir.FloatDiv, "sqrt": ir.FloatSqrt,
	"c.eq": ir.FloatEqual, "c.lt": ir.FloatLess, "c.le": ir.FloatLessOrEqual,
	"cvt.s": ir.ToSingle, "cvt.d": ir.ToDouble,
	"cvt.w": ir.ToInteger, // MARS uses Java's cast
}

var roundings = map[string]func(float64) float64{"round.w": math.RoundToEven, "ceil.w": math.Ceil, "floor.w": math.Floor}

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

func (l *lifter) number(operand int) ir.Number {
	r := l.in.Register(operand)
	x := ir.Number{Low: l.read(r)}
	if l.words(operand) == 2 {
		x.High = l.read(r + 1)
	}
	return x
}

func calculate(f ir.FloatOp) func(*lifter) {
	return func(l *lifter) {
		x, y := l.number(1), ir.Number{}
		if !f.Unary() {
			y = l.number(2)
		}
		result := l.Float(f, x, y)
		l.write(l.in.Register(0), result.Low)
		if f.To() == double {
			l.write(l.in.Register(0)+1, result.High)
		}
	}
}

// truncateFloat is roundToWord toward zero. Compilers use it for every cast, so it is worth operations.
func truncateFloat(from format) func(*lifter) {
	return func(l *lifter) {
		x, bits := l.number(1), from.Encode(math.MinInt32)
		least := ir.Number{Low: l.Const(uint32(bits)), High: l.Const(uint32(bits >> 32))}
		fits := l.Float(ir.FloatOp{Function: ir.FloatLessOrEqual, From: from}, least, x)
		nearest := l.Float(ir.FloatOp{Function: ir.ToInteger, From: from}, x, ir.Number{})
		l.write(l.in.Register(0), l.Select(fits.Low, nearest.Low, l.Const(math.MaxInt32)))
	}
}

func roundFloat(round func(float64) float64, from format) func(*lifter) {
	return func(l *lifter) {
		helper := &ir.Helper{Name: l.in.Name, Run: func(low, high, _ uint32) (uint32, error) {
			return roundToWord(round, from.Decode(low, high)), nil
		}}
		x := l.number(1)
		l.write(l.in.Register(0), l.Invoke(helper, x.Low, x.High))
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
