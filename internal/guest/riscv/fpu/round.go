package fpu

import "math/big"

// Unit rounds in one mode, and gathers the flags that its operations raise.
type Unit struct {
	Mode  Mode
	Flags uint32
}

// roundAt returns the magnitude of x in whole units of two to an exponent. It must fit in 64 bits.
func (mode Mode) roundAt(x exact, exponent int) (units uint64, inexact bool) {
	magnitude, negative := new(big.Int).Abs(x.significand), x.significand.Sign() < 0
	dropped := exponent - x.exponent
	if dropped <= 0 || magnitude.Sign() == 0 {
		return magnitude.Uint64() << max(-dropped, 0), false
	}
	half := magnitude.Bit(dropped-1) == 1
	sticky := int(magnitude.TrailingZeroBits()) < dropped-1
	units, inexact = magnitude.Rsh(magnitude, uint(dropped)).Uint64(), half || sticky
	var away bool
	switch mode {
	case NearestEven:
		away = half && (sticky || units%2 == 1)
	case NearestAway:
		away = half
	default:
		away = inexact && mode.goesAway(negative)
	}
	if away {
		units++
	}
	return units, inexact
}

// goesAway reports whether the mode can round a number of this sign away from zero.
func (mode Mode) goesAway(negative bool) bool {
	return mode == NearestEven || mode == NearestAway || mode == Down && negative || mode == Up && !negative
}

// round returns the number that stands for x, which is not zero.
func (u *Unit) round(f Format, x exact) Number {
	negative := x.significand.Sign() < 0
	unbounded := x.exponent + x.significand.BitLen() - 1 - f.fractionBits // the exponent of the last bit, were there no least
	last := max(unbounded, f.leastExponent())
	units, inexact := u.Mode.roundAt(x, last)

	// The leading bit adds one to the exponent's field, and so does a carry out of the fraction.
	field := uint64(last - f.leastExponent())
	if field+units>>f.fractionBits >= f.infinity()>>f.fractionBits {
		u.Flags |= Overflow | Inexact
		if u.Mode.goesAway(negative) {
			return f.signed(negative, f.infinity())
		}
		return f.signed(negative, f.infinity()-1)
	}
	if inexact {
		u.Flags |= Inexact
	}
	if inexact && unbounded < last {
		// A result is tiny if it would be below the least normal number even after rounding to full precision.
		full, _ := u.Mode.roundAt(x, unbounded)
		if unbounded+int(full>>(f.fractionBits+1)) < last {
			u.Flags |= Underflow
		}
	}
	return f.signed(negative, field<<f.fractionBits+units)
}

// withSticky appends a bit that says whether anything lay beyond a result, which has more bits than rounding keeps.
func withSticky(significand *big.Int, exponent int, more bool) exact {
	significand.Lsh(significand, 1)
	if more {
		significand.Add(significand, big.NewInt(int64(significand.Sign())))
	}
	return exact{significand, exponent - 1}
}
