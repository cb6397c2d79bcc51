package x87

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"testing"
)

func TestSquareRootAgreesWithUnboundedArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		// Squares and their neighbours are the hard cases, most of all at the ends of the range.
		near := []uint64{random.Uint64(), random.Uint64N(4), ^random.Uint64N(4)}[random.IntN(3)] | topBit
		high, low := bits.Mul64(near, near)
		low += []uint64{0, 1, near, near + 1, random.Uint64(), ^uint64(0)}[random.IntN(6)]

		square := new(big.Int).SetUint64(high)
		square.Lsh(square, 64).Add(square, new(big.Int).SetUint64(low)).Lsh(square, 2)
		twice := new(big.Int).Sqrt(square)
		want := wide{new(big.Int).Rsh(twice, 1).Uint64(), uint64(twice.Bit(0)) << 63}
		if square.Cmp(new(big.Int).Mul(twice, twice)) != 0 {
			want.low |= 1
		}
		if got := (wide{high, low}).squareRoot(); got != want {
			t.Fatalf("the root of %#x %016x is %x, want %x", high, low, got, want)
		}
	}
}
