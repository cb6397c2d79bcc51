package x87

import (
	"math/big"
	"sync"
)

// Transcendental functions are summed with ample precision and rounded once.
// A processor's own are less exact, and now and then differ from these in the last bit.
const workingPrecision = 160

func newBig() *big.Float                        { return new(big.Float).SetPrec(workingPrecision) }
func bigOf(n int64) *big.Float                  { return newBig().SetInt64(n) }
func sum(x, y *big.Float) *big.Float            { return newBig().Add(x, y) }
func difference(x, y *big.Float) *big.Float     { return newBig().Sub(x, y) }
func product(x, y *big.Float) *big.Float        { return newBig().Mul(x, y) }
func ratio(x, y *big.Float) *big.Float          { return newBig().Quo(x, y) }
func timesTwoTo(x *big.Float, n int) *big.Float { return newBig().SetMantExp(x, n) }

// series sums terms of which each is the one before times x, times the fraction that factor gives for its number.
func series(first, x *big.Float, factor func(n int64) (above, below int64)) *big.Float {
	total, term, scratch := newBig().Set(first), newBig().Set(first), newBig()
	for n := int64(1); term.Sign() != 0 && term.MantExp(nil) > total.MantExp(nil)-workingPrecision+32; n++ {
		above, below := factor(n)
		term.Mul(term, x).Mul(term, scratch.SetInt64(above)).Quo(term, scratch.SetInt64(below))
		total.Add(total, term)
	}
	return total
}

// arctangent wants x between -1 and 1.
func arctangent(x *big.Float) *big.Float {
	const halvings = 3
	one := bigOf(1)
	for range halvings {
		x = ratio(x, sum(one, newBig().Sqrt(sum(one, product(x, x)))))
	}
	return timesTwoTo(series(x, product(x, x), func(n int64) (int64, int64) { return 1 - 2*n, 2*n + 1 }), halvings)
}

// logarithm is the natural one, and wants x near 1.
func logarithm(x *big.Float) *big.Float {
	t := ratio(difference(x, bigOf(1)), sum(x, bigOf(1)))
	return timesTwoTo(series(t, product(t, t), func(n int64) (int64, int64) { return 2*n - 1, 2*n + 1 }), 1)
}

var (
	pi  = sync.OnceValue(func() *big.Float { return timesTwoTo(arctangent(bigOf(1)), 2) })
	ln2 = sync.OnceValue(func() *big.Float { return logarithm(bigOf(2)) })
)

func log2(x *big.Float) *big.Float {
	fraction := newBig()
	exponent := x.MantExp(fraction)
	if fraction.Cmp(big.NewFloat(0.75)) < 0 {
		fraction, exponent = timesTwoTo(fraction, 1), exponent-1
	}
	return sum(bigOf(int64(exponent)), ratio(logarithm(fraction), ln2()))
}

// constants are what FLDPI and its kind load.
var constants = map[string]func() *big.Float{
	"fldz":   newBig,
	"fld1":   func() *big.Float { return bigOf(1) },
	"fldpi":  pi,
	"fldln2": ln2,
	"fldl2e": sync.OnceValue(func() *big.Float { return ratio(bigOf(1), ln2()) }),
	"fldl2t": sync.OnceValue(func() *big.Float { return log2(bigOf(10)) }),
	"fldlg2": sync.OnceValue(func() *big.Float { return ratio(bigOf(1), log2(bigOf(10))) }),
}

// sineAndCosine reduces its angle as the processor does, by a value of pi that has only 66 bits.
func sineAndCosine(angle *big.Float) (sine, cosine *big.Float) {
	rightAngle := timesTwoTo(new(big.Float).SetPrec(66).Set(pi()), -1)
	turns, _ := sum(ratio(newBig().Abs(angle), rightAngle), big.NewFloat(0.5)).Int64()
	if angle.Signbit() {
		turns = -turns
	}
	x := angle
	if turns != 0 {
		x = difference(angle, product(bigOf(turns), rightAngle))
	}
	square := product(x, x)
	sine = series(x, square, func(n int64) (int64, int64) { return -1, 2 * n * (2*n + 1) })
	cosine = series(bigOf(1), square, func(n int64) (int64, int64) { return -1, 2 * n * (2*n - 1) })
	for range turns & 3 {
		sine, cosine = cosine, sine.Neg(sine)
	}
	return sine, cosine
}

// trigonometric replaces the angle in ST(0) by one result, and pushes any second.
func (u *FPU) trigonometric(results func(sine, cosine *big.Float) []*big.Float) {
	angle := u.get(0)
	if u.status &^= c2; angle.class == finite && angle.exponent >= 63 {
		u.status |= c2 // too large to reduce
		return
	}
	number := angle.class <= finite
	sine, cosine := newBig(), bigOf(1)
	if number {
		sine, cosine = sineAndCosine(angle.Big())
	} else if angle.class == infinite {
		angle = u.fail()
	}
	u.pop()
	for _, exact := range results(sine, cosine) {
		if number {
			u.Push(u.fromBig(exact))
		} else {
			u.Push(u.convert(angle, extended))
		}
	}
}

// angle is FPATAN: the direction of the point (x, y).
func (u *FPU) angle(x, y Float) Float {
	if either(notANumber, x, y) {
		return u.propagate(x, y)
	}
	run, rise := newBig().Abs(x.Big()), newBig().Abs(y.Big())
	var angle *big.Float
	switch order := compareMagnitudes(x, y); {
	case y.class == zero:
		angle = newBig()
	case order == 0:
		angle = timesTwoTo(pi(), -2)
	case order > 0:
		angle = arctangent(ratio(rise, run))
	default:
		angle = difference(timesTwoTo(pi(), -1), arctangent(ratio(run, rise)))
	}
	if x.negative {
		angle = difference(pi(), angle)
	}
	if y.negative {
		angle.Neg(angle)
	}
	return u.fromBig(angle)
}

// timesLog2 is FYL2X.
func (u *FPU) timesLog2(x, y Float) Float {
	switch {
	case either(notANumber, x, y):
		return u.propagate(x, y)
	case x.class == zero:
		return u.Divide(y, Float{negative: true})
	case x.negative:
		return u.fail()
	case x.class == infinite:
		return u.Multiply(y, x)
	case y.class == infinite:
		return u.Multiply(y, New().fromBig(log2(x.Big())))
	}
	return u.fromBig(product(y.Big(), log2(x.Big())))
}

// powerOfTwoLessOne is F2XM1. Beyond -1 and 1, where it is undefined, it leaves x alone as processors do.
func (u *FPU) powerOfTwoLessOne(x Float) Float {
	switch {
	case x.class == infinite && x.negative:
		return FromInteger(-1)
	case x.class != finite || compareMagnitudes(x, FromInteger(1)) > 0:
		return u.convert(x, extended)
	}
	power := product(x.Big(), ln2())
	return u.fromBig(series(power, power, func(n int64) (int64, int64) { return 1, n + 1 }))
}
