package rules

import (
	"math/bits"
	"slices"
)

// exponent returns k if n is 2 to the k, and k is at least 1.
func exponent(n uint32) (int, bool) { return bits.TrailingZeros32(n), n > 1 && n&(n-1) == 0 }

// step is a stage of a multiplication: shift the product so far, then add the multiplicand sign times.
type step struct{ shift, sign int }

var addOrSub = map[int]string{1: "add", -1: "sub"}

// multiplication returns the stages that take x to n times x, or nil if they would be many.
func multiplication(n uint32) []step {
	const most = 4
	var steps []step
	for n > 1 && len(steps) <= most {
		sign := 0
		if n%2 == 1 {
			if sign = 1; n%8 == 7 { // a run of ones is cheaper as a difference
				sign = -1
			}
			n -= uint32(sign)
		}
		shift := bits.TrailingZeros32(n)
		steps, n = append(steps, step{shift, sign}), n>>shift
	}
	if n != 1 || len(steps) > most {
		return nil
	}
	slices.Reverse(steps)
	return steps
}

// reciprocal returns the factor and the shift for which x/n is x*factor >> width >> shift, for every x of width-1 bits.
func reciprocal(n uint32, width int) (factor uint32, shift int) {
	shift = bits.Len32(n-1) - 1
	return uint32((1<<(width+shift) + uint64(n) - 1) / uint64(n)), shift
}

const (
	whyReciprocal = "Multiplying by the reciprocal of %d, scaled to a whole number, is quicker than dividing."
	whyMultiply   = "Multiplying by %d takes only shifts and adds, which are far quicker than the multiplier."
	whyDivide     = "%d is a power of two, so the quotient is a shift and the remainder is the low bits."
	ifNotNegative = "the dividend is never negative"
)
