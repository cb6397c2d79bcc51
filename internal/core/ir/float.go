package ir

import "math"

// Floating point is IEEE 754's, rounding to nearest, on bit patterns in ordinary values.
// Hosts differ only in the NaNs that they make, so a result that is a NaN always has the same bits.

// The NaNs that operations give.
const (
	SingleNaN = 0x7fc00000
	DoubleNaN = 0x7ff8 << 48
)

// Format is how bits hold a number.
type Format uint8

// The formats.
const (
	Single  Format = iota
	Double         // in two values, the lower half first
	Integer        // 32 bits, signed
)

// FloatFunction is what a [Floating] operation does to its numbers, x and y.
type FloatFunction uint8

// The functions. Those up to FloatSqrt give the format that they take, and only the conversions take an Integer.
const (
	FloatAdd FloatFunction = iota
	FloatSub
	FloatMul
	FloatDiv
	FloatSqrt

	ToSingle
	ToDouble
	ToInteger // toward zero, and as near as fits; 0 for a NaN

	// Each is 1 or 0, and 0 if either number is a NaN.
	FloatEqual
	FloatLess
	FloatLessOrEqual

	// FloatFunctions is how many there are.
	FloatFunctions
)

var floatNames = [FloatFunctions]string{
	"add", "sub", "mul", "div", "sqrt", "tosingle", "todouble", "tointeger", "equal", "less", "lessorequal",
}

// FloatOp is a function, and the format of its numbers. A conversion must change the format.
type FloatOp struct {
	Function FloatFunction
	From     Format
}

func (f FloatOp) String() string { return floatNames[f.Function] + "." + "sdw"[f.From:f.From+1] }

// Unary reports whether the function has no y.
func (f FloatOp) Unary() bool { return f.Function >= FloatSqrt && f.Function <= ToInteger }

// Compares reports whether the result is 1 or 0.
func (f FloatOp) Compares() bool { return f.Function >= FloatEqual }

// To returns the format of the result.
func (f FloatOp) To() Format {
	switch {
	case f.Function <= FloatSqrt:
		return f.From
	case f.Function == ToSingle:
		return Single
	case f.Function == ToDouble:
		return Double
	default:
		return Integer
	}
}

// Valid reports whether engines have the function for this format.
func (f FloatOp) Valid() bool {
	if f.Function == ToSingle || f.Function == ToDouble {
		return f.From != f.To()
	}
	return f.From != Integer
}

// Decode returns the number that some bits hold.
func (f Format) Decode(low, high uint32) float64 {
	switch f {
	case Single:
		return float64(math.Float32frombits(low))
	case Double:
		return math.Float64frombits(uint64(high)<<32 | uint64(low))
	default:
		return float64(int32(low))
	}
}

// Encode returns the bits for a number, rounded as the functions round it.
func (f Format) Encode(x float64) uint64 {
	switch {
	case math.IsNaN(x):
		return [...]uint64{Single: SingleNaN, Double: DoubleNaN, Integer: 0}[f]
	case f == Single:
		return uint64(math.Float32bits(float32(x)))
	case f == Double:
		return math.Float64bits(x)
	default:
		return uint64(uint32(int32(min(max(x, math.MinInt32), math.MaxInt32))))
	}
}

// apply works on doubles. For a single, rounding its result again gives what IEEE 754 asks for,
// because a double has more than twice the digits.
func (f FloatFunction) apply(x, y float64) float64 {
	switch f {
	case FloatAdd:
		return x + y
	case FloatSub:
		return x - y
	case FloatMul:
		return x * y
	case FloatDiv:
		return x / y
	case FloatSqrt:
		return math.Sqrt(x)
	case FloatEqual:
		return float64(Bit(x == y))
	case FloatLess:
		return float64(Bit(x < y))
	case FloatLessOrEqual:
		return float64(Bit(x <= y))
	default:
		return x
	}
}

func (op *Op) evalFloat(a, b, c, d uint32) uint32 {
	f := op.Float
	result := f.Function.apply(f.From.Decode(a, b), f.From.Decode(c, d))
	return uint32(f.To().Encode(result) >> (8 * op.Offset))
}

// Number is the values that hold a number. Only a double has a High.
type Number struct{ Low, High Value }

// Float applies a function. A unary one ignores y.
func (b *Builder) Float(f FloatOp, x, y Number) Number {
	if f.Unary() {
		y = Number{}
	}
	op := Op{Code: Floating, Float: f, Args: Args{x.Low, x.High, y.Low, y.High}}
	result := Number{Low: b.emit(op)}
	if f.To() == Double {
		op.Offset = 4
		result.High = b.emit(op)
	}
	return result
}
