package rewrite

import (
	"math/bits"
	"slices"
)

// Exponent returns k if n is 2 to the k, and k is at least 1.
func Exponent(n uint32) (int, bool) { return bits.TrailingZeros32(n), n > 1 && n&(n-1) == 0 }

// Step is a stage of a multiplication: shift the product so far, then add the multiplicand sign times.
type Step struct{ Shift, Sign int }

// AddOrSub is the mnemonic for a step's sign.
var AddOrSub = map[int]string{1: "add", -1: "sub"}

// Multiplication returns the stages that take x to n times x, or nil if they would be many.
func Multiplication(n uint32) []Step {
	const most = 4
	var steps []Step
	for n > 1 && len(steps) <= most {
		sign := 0
		if n%2 == 1 {
			sign = 1
			if n%8 == 7 { // a run of ones is cheaper as a difference
				sign = -1
			}
			n -= uint32(sign)
		}
		shift := bits.TrailingZeros32(n)
		steps = append(steps, Step{shift, sign})
		n >>= shift
	}
	if n != 1 || len(steps) > most {
		return nil
	}
	slices.Reverse(steps)
	return steps
}

// Reciprocal returns the factor and the shift for which x/n is x*factor >> width >> shift, for every x of width-1 bits.
func Reciprocal(n uint32, width int) (factor uint32, shift int) {
	shift = bits.Len32(n-1) - 1
	return uint32((1<<(width+shift) + uint64(n) - 1) / uint64(n)), shift
}

// What the guests' rules for arithmetic all say.
const (
	WhyReciprocal = "Multiplying by the reciprocal of %d, scaled to a whole number, is quicker than dividing."
	WhyMultiply   = "Multiplying by %d takes only shifts and adds, which are far quicker than the multiplier."
	WhyDivide     = "%d is a power of two, so the quotient is a shift and the remainder is the low bits."
	IfNotNegative = "the dividend is never negative"
)
