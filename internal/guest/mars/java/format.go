// Package java reproduces the parts of Java's library that show through MARS: numbers as text, and random numbers.
package java

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// FormatFloat is Java 17's Float.toString for 32 bits and Double.toString for 64.
func FormatFloat(x float64, bits int) string {
	switch {
	case math.IsNaN(x):
		return "NaN"
	case math.Signbit(x):
		return "-" + FormatFloat(-x, bits)
	case math.IsInf(x, 1):
		return "Infinity"
	case x == 0:
		return "0.0"
	}
	digits, exponent := decimal(x, bits)
	switch {
	case exponent < -3 || exponent >= 7:
		return withPoint(digits, 1) + "E" + strconv.Itoa(exponent)
	case exponent < 0:
		return withPoint(strings.Repeat("0", -exponent)+digits, 1)
	}
	return withPoint(digits, exponent+1)
}

// withPoint puts the point after so many digits, with at least one digit behind it.
func withPoint(digits string, before int) string {
	digits += strings.Repeat("0", max(0, before+1-len(digits)))
	return digits[:before] + "." + digits[before:]
}

// decimal returns the digits that Java prints, and the power of ten of the first.
func decimal(x float64, bits int) (digits string, exponent int) {
	precision, leastBit := 53, -1074
	if bits == 32 {
		precision, leastBit = 24, -149
	}
	fraction, power := math.Frexp(x)
	if x == math.Trunc(x) && power <= 63 {
		return roundedInteger(uint64(x), power-precision-2)
	}
	margin := max(power-precision, leastBit) - 1 // half way to the next number
	if fraction == 0.5 {
		margin-- // the number below is nearer, and Java takes that distance for both sides
	}
	return generate(x, margin)
}

// generate produces digits until they are within 2 to the power of margin of x. It stops at the first
// that is, which is not always the nearest or the shortest.
func generate(x float64, margin int) (digits string, exponent int) {
	_, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', 30, 64), "e")
	exponent, _ = strconv.Atoi(power) // strconv wrote it

	// All three are scaled alike to whole numbers, and unit is the value of the digit in hand.
	scale := max(0, -margin)
	rest, _ := new(big.Float).SetMantExp(big.NewFloat(x), scale).Int(nil)
	slack, unit := new(big.Int).Lsh(one, uint(margin+scale)), new(big.Int).Lsh(one, uint(scale))
	if tens := new(big.Int).Exp(ten, big.NewInt(int64(max(exponent, -exponent))), nil); exponent < 0 {
		rest.Mul(rest, tens)
		slack.Mul(slack, tens)
	} else {
		unit.Mul(unit, tens)
	}

	var number uint64
	var digit, sum big.Int
	for count := 1; ; count++ {
		digit.QuoRem(rest, unit, rest)
		number = 10*number + digit.Uint64()
		mayRoundDown, mayRoundUp := rest.Cmp(slack) < 0, sum.Add(rest, slack).Cmp(unit) > 0
		if needsTwo := count == 1 && (exponent < -3 || exponent >= 8); (mayRoundDown || mayRoundUp) && !needsTwo {
			if half := sum.Lsh(rest, 1).Cmp(unit); mayRoundUp && (!mayRoundDown || half > 0 || half == 0 && number%2 == 1) {
				number++
			}
			digits = strconv.FormatUint(number, 10)
			return strings.TrimRight(digits, "0"), exponent + len(digits) - count
		}
		rest.Mul(rest, ten)
		slack.Mul(slack, ten)
	}
}

var one, ten = big.NewInt(1), big.NewInt(10)

// roundedInteger is how Java before 19 prints a whole number: exactly, less the digits that its uncertain bits cover.
func roundedInteger(n uint64, uncertainBits int) (digits string, exponent int) {
	unit := uint64(1)
	for unit*10 <= 1<<max(uncertainBits, 0) {
		unit *= 10
	}
	digits = strconv.FormatUint((n+unit/2)/unit*unit, 10)
	return strings.TrimRight(digits, "0"), len(digits) - 1
}
