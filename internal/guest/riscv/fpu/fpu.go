// Package fpu is IEEE 754 arithmetic as RISC-V specifies it, with five rounding modes and the accrued flags.
//
// Each operation finds its result exactly, in integers, and rounds once. That is slow, so the lifter uses it only
// for what the engines' own floating point cannot do.
package fpu

import (
	"math"
	"math/big"
)

// Mode is a way to round, numbered as in frm.
type Mode uint32

// The modes.
const (
	NearestEven Mode = iota
	TowardZero
	Down
	Up
	NearestAway

	// Modes is how many there are.
	Modes
)

// The flags, as fflags holds them.
const (
	Inexact = 1 << iota
	Underflow
	Overflow
	DivideByZero
	Invalid
)

// Format is the shape of a number's bits.
type Format struct{ exponentBits, fractionBits int }

// The formats.
var (
	Single = Format{8, 23}
	Double = Format{11, 52}
)

// Sign returns the sign's bit.
func (f Format) Sign() uint64 { return 1 << (f.exponentBits + f.fractionBits) }

func (f Format) infinity() uint64 { return f.Sign() - 1<<f.fractionBits }
func (f Format) quiet() uint64    { return 1 << (f.fractionBits - 1) }

// NaN returns the canonical one.
func (f Format) NaN() uint64 { return f.infinity() | f.quiet() }

// leastExponent is that of the last bit of a subnormal number.
func (f Format) leastExponent() int { return 2 - 1<<(f.exponentBits-1) - f.fractionBits }

// Number is some bits in a format.
type Number struct {
	Format
	Bits uint64
}

func (f Format) signed(negative bool, magnitude uint64) Number {
	if negative {
		magnitude |= f.Sign()
	}
	return Number{f, magnitude}
}

func (x Number) magnitude() uint64 { return x.Bits &^ x.Sign() }
func (x Number) negative() bool    { return x.Bits&x.Sign() != 0 }
func (x Number) signals() bool     { return x.IsNaN() && x.Bits&x.quiet() == 0 }

// IsNaN reports whether it is one.
func (x Number) IsNaN() bool { return x.magnitude() > x.infinity() }

// IsInf reports whether it is either infinity.
func (x Number) IsInf() bool { return x.magnitude() == x.infinity() }

// IsZero reports whether it is either zero.
func (x Number) IsZero() bool { return x.magnitude() == 0 }

// Negated has the other sign.
func (x Number) Negated() Number { return Number{x.Format, x.Bits ^ x.Sign()} }

// Value returns the number, which a double always holds.
func (x Number) Value() float64 {
	if x.Format == Single {
		return float64(math.Float32frombits(uint32(x.Bits)))
	}
	return math.Float64frombits(x.Bits)
}

// Class returns the one bit that fclass gives.
func (x Number) Class() uint32 {
	// The negative classes mirror the positive ones.
	const positiveZero, positiveInfinity, signaling, quiet = 4, 7, 8, 9
	class := positiveZero
	switch {
	case x.signals():
		return 1 << signaling
	case x.IsNaN():
		return 1 << quiet
	case x.IsInf():
		class = positiveInfinity
	case x.magnitude()>>x.fractionBits != 0:
		class += 2
	case !x.IsZero():
		class++
	}
	if x.negative() {
		class = positiveInfinity - class
	}
	return 1 << class
}

// exact is a finite number: significand times two to the exponent.
type exact struct {
	significand *big.Int
	exponent    int
}

func (x Number) exact() exact {
	fraction, biased := x.Bits&(1<<x.fractionBits-1), int(x.magnitude()>>x.fractionBits)
	if biased > 0 {
		fraction |= 1 << x.fractionBits
	}
	significand := new(big.Int).SetUint64(fraction)
	if x.negative() {
		significand.Neg(significand)
	}
	return exact{significand, x.leastExponent() + max(biased-1, 0)}
}
