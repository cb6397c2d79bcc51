// Package javarand is the generator behind the random services of MARS and RARS, and their caches' random replacement.
package javarand

// Random is java.util.Random, whose algorithm the language's specification fixes.
type Random struct{ state uint64 }

const multiplier, increment, stateBits = 0x5DEECE66D, 11, 48

// New is new Random(seed).
func New(seed int64) Random {
	return Random{(uint64(seed) ^ multiplier) % (1 << stateBits)}
}

func (r *Random) next(bits int) int32 {
	r.state = (r.state*multiplier + increment) % (1 << stateBits)
	return int32(r.state >> (stateBits - bits))
}

// Int is nextInt().
func (r *Random) Int() int32 { return r.next(32) }

// Below is nextInt(bound), for a positive bound.
func (r *Random) Below(bound int32) int32 {
	if bound&(bound-1) == 0 {
		return int32(int64(bound) * int64(r.next(31)) >> 31)
	}
	for {
		// The sum overflows for a draw from the last, incomplete run of remainders.
		if drawn := r.next(31); drawn-drawn%bound+(bound-1) >= 0 {
			return drawn % bound
		}
	}
}

// Float is nextFloat().
func (r *Random) Float() float32 { return float32(r.next(24)) / (1 << 24) }

// Double is nextDouble().
func (r *Random) Double() float64 {
	high := int64(r.next(26))
	return float64(high<<27+int64(r.next(27))) / (1 << 53)
}
