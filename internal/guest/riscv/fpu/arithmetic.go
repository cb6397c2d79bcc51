package fpu

import (
	"math"
	"math/big"
	"slices"
)

// extraBits gives a quotient or a root more bits than a double has, even of the least subnormal number. It is even.
const extraBits = 128

func (u *Unit) invalid(f Format) Number {
	u.Flags |= Invalid
	return Number{f, f.NaN()}
}

// anyNaN reports whether an operand is one, and raises the flag if one signals.
func (u *Unit) anyNaN(operands ...Number) bool {
	if slices.ContainsFunc(operands, Number.signals) {
		u.Flags |= Invalid
	}
	return slices.ContainsFunc(operands, Number.IsNaN)
}

// Add is x+y.
func (u *Unit) Add(x, y Number) Number {
	return u.MultiplyAdd(x, new(Unit).FromInteger(x.Format, 1), y)
}

// Sub is x-y.
func (u *Unit) Sub(x, y Number) Number { return u.Add(x, y.Negated()) }

// Mul is x*y.
func (u *Unit) Mul(x, y Number) Number {
	return u.MultiplyAdd(x, y, x.signed(x.negative() != y.negative(), 0)) // a zero of the product's sign changes nothing
}

// MultiplyAdd is x*y+z, rounded once.
func (u *Unit) MultiplyAdd(x, y, z Number) Number {
	f, negative, infinite := x.Format, x.negative() != y.negative(), x.IsInf() || y.IsInf()
	switch {
	case infinite && (x.IsZero() || y.IsZero()):
		return u.invalid(f)
	case u.anyNaN(x, y, z):
		return Number{f, f.NaN()}
	case infinite && z.IsInf() && z.negative() != negative:
		return u.invalid(f)
	case infinite:
		return f.signed(negative, f.infinity())
	case z.IsInf():
		return z
	}
	a, b := x.exact(), y.exact()
	sum := exact{a.significand.Mul(a.significand, b.significand), a.exponent + b.exponent}
	if !z.IsZero() {
		sum = sum.plus(z.exact())
	}
	switch {
	case sum.significand.Sign() != 0:
		return u.round(f, sum)
	case negative == z.negative():
		return z
	}
	return f.signed(u.Mode == Down, 0)
}

func (x exact) plus(y exact) exact {
	if x.exponent < y.exponent {
		x, y = y, x
	}
	aligned := new(big.Int).Lsh(x.significand, uint(x.exponent-y.exponent))
	return exact{aligned.Add(aligned, y.significand), y.exponent}
}

// Div is x/y.
func (u *Unit) Div(x, y Number) Number {
	f, negative := x.Format, x.negative() != y.negative()
	switch {
	case u.anyNaN(x, y):
		return Number{f, f.NaN()}
	case x.IsInf() && y.IsInf(), x.IsZero() && y.IsZero():
		return u.invalid(f)
	case x.IsInf():
		return f.signed(negative, f.infinity())
	case y.IsZero():
		u.Flags |= DivideByZero
		return f.signed(negative, f.infinity())
	case x.IsZero() || y.IsInf():
		return f.signed(negative, 0)
	}
	a, b := x.exact(), y.exact()
	quotient, remainder := new(big.Int).QuoRem(a.significand.Lsh(a.significand, extraBits), b.significand, new(big.Int))
	return u.round(f, withSticky(quotient, a.exponent-extraBits-b.exponent, remainder.Sign() != 0))
}

// Sqrt is the square root of x.
func (u *Unit) Sqrt(x Number) Number {
	switch f := x.Format; {
	case u.anyNaN(x):
		return Number{f, f.NaN()}
	case x.negative() && !x.IsZero():
		return u.invalid(f)
	case x.IsZero() || x.IsInf():
		return x
	}
	a := x.exact()
	shift := extraBits + a.exponent&1
	square := a.significand.Lsh(a.significand, uint(shift))
	root := new(big.Int).Sqrt(square)
	more := new(big.Int).Mul(root, root).Cmp(square) != 0
	return u.round(x.Format, withSticky(root, (a.exponent-shift)/2, more))
}

// Min is the lesser, or the one that is a number. It takes -0 to be less than +0.
func (u *Unit) Min(x, y Number) Number {
	switch unordered := u.anyNaN(x, y); {
	case x.IsNaN() && y.IsNaN():
		return Number{x.Format, x.NaN()}
	case unordered && y.IsNaN(), x.Value() < y.Value(), x.Value() == y.Value() && x.negative():
		return x
	}
	return y
}

// Max is the greater, likewise.
func (u *Unit) Max(x, y Number) Number {
	least := u.Min(x.Negated(), y.Negated())
	if least.IsNaN() {
		return least
	}
	return least.Negated()
}

// Equal is x == y. Only a NaN that signals is invalid.
func (u *Unit) Equal(x, y Number) bool { return !u.anyNaN(x, y) && x.Value() == y.Value() }

// Less is x < y, or x <= y. Any NaN is invalid.
func (u *Unit) Less(x, y Number, orEqual bool) bool {
	if x.IsNaN() || y.IsNaN() {
		u.Flags |= Invalid
	}
	return x.Value() < y.Value() || orEqual && x.Value() == y.Value()
}

// Convert gives x another format.
func (u *Unit) Convert(f Format, x Number) Number {
	switch {
	case u.anyNaN(x):
		return Number{f, f.NaN()}
	case x.IsInf():
		return f.signed(x.negative(), f.infinity())
	case x.IsZero():
		return f.signed(x.negative(), 0)
	}
	return u.round(f, x.exact())
}

// FromInteger rounds n.
func (u *Unit) FromInteger(f Format, n int64) Number {
	if n == 0 {
		return Number{f, 0}
	}
	return u.round(f, exact{big.NewInt(n), 0})
}

// ToInteger rounds x to a whole number of at most 32 bits. One beyond the range gives its nearer end, and a NaN the upper.
func (u *Unit) ToInteger(x Number, least, most int64) int64 {
	if math.Abs(x.Value()) < 1<<33 {
		units, inexact := u.Mode.roundAt(x.exact(), 0)
		n := int64(units)
		if x.negative() {
			n = -n
		}
		if least <= n && n <= most {
			if inexact {
				u.Flags |= Inexact
			}
			return n
		}
	}
	u.Flags |= Invalid
	if x.negative() && !x.IsNaN() {
		return least
	}
	return most
}
