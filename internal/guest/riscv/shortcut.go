package riscv

import (
	"math"

	"perf/internal/core/ir"
)

// shortCuts are for rounding to nearest, by the names of [calculations].
var shortCuts = map[string]shortCut{
	"fadd": arithmetic(ir.FloatAdd), "fsub": arithmetic(ir.FloatSub), "fmul": arithmetic(ir.FloatMul),
	"fdiv": arithmetic(ir.FloatDiv), "fsqrt": arithmetic(ir.FloatSqrt),
	"fmin": extreme(false), "fmax": extreme(true),
	"fmadd": fusedSingle(0, 0), "fmsub": fusedSingle(0, signBit), "fnmsub": fusedSingle(signBit, 0), "fnmadd": fusedSingle(signBit, signBit),
	"feq": equality, "flt": order(ir.FloatLess), "fle": order(ir.FloatLessOrEqual),
	"fcvt": conversion, "fcvt..w": conversion, "fcvt..wu": fromUnsigned, "fcvt.w.": nearestInteger,
}

func (l *lifter) apply(function ir.FloatFunction, from ir.Format, x, y ir.Number) ir.Number {
	return l.Float(ir.FloatOp{Function: function, From: from}, x, y)
}

// toDouble is exact.
func (l *lifter) toDouble(operand int) ir.Number {
	if l.format(operand) == ir.Double {
		return l.source(operand)
	}
	return l.apply(ir.ToDouble, l.format(operand), l.source(operand), ir.Number{})
}

func (l *lifter) double(x float64) ir.Number {
	bits := math.Float64bits(x)
	return ir.Number{Low: l.Const(uint32(bits)), High: l.Const(uint32(bits >> 32))}
}

// isNaN takes the result of an operation, which is no other NaN than the canonical one.
func (l *lifter) isNaN(x ir.Number) ir.Value {
	if x.High != ir.None {
		return l.CompareConst(ir.Equal, 4, x.High, ir.DoubleNaN>>32)
	}
	return l.CompareConst(ir.Equal, 4, x.Low, ir.SingleNaN)
}

// arithmetic doubts a NaN, since RARS may give another.
func arithmetic(function ir.FloatFunction) shortCut {
	return func(l *lifter) (ir.Number, ir.Value) {
		x, y := l.source(1), ir.Number{}
		if function != ir.FloatSqrt {
			y = l.source(2)
		}
		result := l.apply(function, l.format(1), x, y)
		return result, l.isNaN(result)
	}
}

func equality(l *lifter) (ir.Number, ir.Value) {
	return l.apply(ir.FloatEqual, l.format(1), l.source(1), l.source(2)), ir.None
}

// order doubts an infinity on the left, which RARS gets wrong.
func order(function ir.FloatFunction) shortCut {
	return func(l *lifter) (ir.Number, ir.Value) {
		x, f := l.source(1), l.format(1)
		infinity := f.Encode(math.Inf(1))
		doubt := l.CompareConst(ir.Equal, 4, l.AndConst(*signed(&x), signBit-1), uint32(infinity|infinity>>32))
		return l.apply(function, f, x, l.source(2)), doubt
	}
}

// extreme doubts a NaN, and zeros of both signs.
func extreme(greater bool) shortCut {
	return func(l *lifter) (ir.Number, ir.Value) {
		x, y, f := l.source(1), l.source(2), l.format(1)
		below, above := l.apply(ir.FloatLess, f, x, y).Low, l.apply(ir.FloatLess, f, y, x).Low
		same := l.And(l.apply(ir.FloatEqual, f, x, y).Low, l.Compare(ir.Equal, 4, *signed(&x), *signed(&y)))
		first := below
		if greater {
			first = above
		}
		result := ir.Number{Low: l.Select(first, x.Low, y.Low)}
		if f == ir.Double {
			result.High = l.Select(first, x.High, y.High)
		}
		return result, l.Not(l.Or(l.Or(below, above), same))
	}
}

// fusedSingle works in doubles, where the product is exact. Rounding the sum twice can go wrong only if the first time
// leaves it half-way between two singles. That is one pattern of the bits that a single drops, unless it is subnormal.
func fusedSingle(productSign, addendSign uint32) shortCut {
	const dropped, leastNormal = 52 - 23, (1023 - 126) << 20
	return func(l *lifter) (ir.Number, ir.Value) {
		product, addend := l.apply(ir.FloatMul, ir.Double, l.toDouble(1), l.toDouble(2)), l.toDouble(3)
		product.High = l.Xor(product.High, l.Const(productSign))
		addend.High = l.Xor(addend.High, l.Const(addendSign))
		sum := l.apply(ir.FloatAdd, ir.Double, product, addend)
		halfWay := l.CompareConst(ir.Equal, 4, l.AndConst(sum.Low, 1<<dropped-1), 1<<(dropped-1))
		subnormal := l.CompareConst(ir.Below, 4, l.AddConst(l.AndConst(sum.High, signBit-1), -1), leastNormal-1)
		return l.apply(ir.ToSingle, ir.Double, sum, ir.Number{}), l.Or(halfWay, subnormal)
	}
}

func conversion(l *lifter) (ir.Number, ir.Value) {
	if l.format(0) == ir.Double {
		return l.toDouble(1), ir.None
	}
	return l.apply(ir.ToSingle, l.format(1), l.source(1), ir.Number{}), ir.None
}

func fromUnsigned(l *lifter) (ir.Number, ir.Value) {
	result, _ := conversion(l)
	return result, l.Bit(l.operand(1), 31)
}

// truncate differs from the IR's only for a NaN.
func truncate(l *lifter) (ir.Number, ir.Value) {
	x, f := l.source(1), l.format(1)
	n := l.apply(ir.ToInteger, f, x, ir.Number{})
	return ir.Number{Low: l.Select(l.apply(ir.FloatEqual, f, x, x).Low, n.Low, l.Const(math.MaxInt32))}, ir.None
}

// nearestInteger adds a number so large that the sum has no fraction, and has the integer in its lower half.
// That integer is trusted if it is less than a half away, which rules out ties, overflow and NaNs.
func nearestInteger(l *lifter) (ir.Number, ir.Value) {
	x := l.toDouble(1)
	n := ir.Number{Low: l.apply(ir.FloatAdd, ir.Double, x, l.double(0x1.8p52)).Low}
	distance := l.apply(ir.FloatSub, ir.Double, x, l.apply(ir.ToDouble, ir.Integer, n, ir.Number{}))
	distance.High = l.AndConst(distance.High, signBit-1)
	return n, l.Not(l.apply(ir.FloatLess, ir.Double, distance, l.double(0.5)).Low)
}
