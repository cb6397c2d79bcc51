package ir_test

import (
	"math/rand/v2"
	"testing"

	"perf/internal/core/ir"
)

func someMask(r *rand.Rand) uint32 {
	return [...]uint32{0, 1 << r.IntN(32), 1<<r.IntN(32) - 1, r.Uint32() & r.Uint32(), someValue(r)}[r.IntN(5)]
}

func fits(value uint32, known ir.Bits) bool { return ir.Partly(value, known.Unknown()) == known }

func TestKnownBitsHoldWhateverTheUnknownOnesAre(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, op := range everyOp() {
		for range 2000 {
			var args [3]ir.Bits
			for i := range args {
				args[i] = ir.Partly(someValue(r), someMask(r))
			}
			same := r.IntN(8) == 0
			if same {
				args[1] = args[0]
			}
			known := op.Known(args[0], args[1], args[2], ir.Exactly(0), same)
			for range 8 {
				var values [3]uint32
				for i, arg := range args {
					values[i] = arg.Most() &^ (arg.Unknown() & someValue(r))
				}
				if same {
					values[1] = values[0]
				}
				if got := op.Eval(values[0], values[1], values[2], 0); !fits(got, known) {
					t.Fatalf("%+v of %#x is %#x, but from %#x it was known as %#x", op, values, got, args, known)
				}
			}
		}
	}
}

// Knowing nothing would pass the test above.
func TestWhatMustBeKnown(t *testing.T) {
	anything, aByte, aMultipleOf4 := ir.Bits{}, ir.Partly(0, 0xff), ir.Partly(0, ^uint32(3))
	compare := func(cond ir.Cond) ir.Op { return ir.Op{Code: ir.Compare, Cond: cond, Size: 4} }
	for name, c := range map[string]struct {
		op         ir.Op
		a, b, want ir.Bits
	}{
		"mask":              {ir.Op{Code: ir.And}, anything, ir.Exactly(0xff), aByte},
		"set bits":          {ir.Op{Code: ir.Or}, aByte, ir.Exactly(0x10f), ir.Partly(0x10f, 0xf0)},
		"shift":             {ir.Op{Code: ir.Shl}, anything, ir.Exactly(34), aMultipleOf4},
		"below the carries": {ir.Op{Code: ir.Add}, aMultipleOf4, ir.Exactly(5), ir.Partly(1, ^uint32(3))},
		"copy":              {ir.Op{Code: ir.Add}, aByte, ir.Exactly(0), aByte},
		"times zero":        {ir.Op{Code: ir.Mul}, anything, ir.Exactly(0), ir.Exactly(0)},
		"positive byte":     {ir.Op{Code: ir.SignExtend, Size: 1}, ir.Partly(0, 0xf7f), anything, ir.Partly(0, 0x7f)},
		"unequal":           {compare(ir.Equal), aMultipleOf4, ir.Exactly(1), ir.Exactly(0)},
		"below":             {compare(ir.Below), aByte, ir.Exactly(256), ir.Exactly(1)},
		"perhaps below":     {compare(ir.Below), aByte, ir.Exactly(255), ir.Partly(0, 1)},
		"greater":           {compare(ir.Greater), aByte, ir.Exactly(^uint32(0)), ir.Exactly(1)},
		"negative":          {compare(ir.Negative), aByte, ir.Exactly(256), ir.Exactly(1)},
		"no overflow":       {compare(ir.Overflow), aByte, aByte, ir.Exactly(0)},
	} {
		if got := c.op.Known(c.a, c.b, ir.Exactly(0), ir.Exactly(0), false); got != c.want {
			t.Errorf("%s: got %#x, want %#x", name, got, c.want)
		}
	}
}

func TestPartsAndMeets(t *testing.T) {
	word := ir.Bits{}.Insert(1, 1, ir.Exactly(0x1234))
	if got := word.Part(1, 2); got != ir.Partly(0x34, 0xff00) {
		t.Errorf("the middle bytes are %#x", got)
	}
	if got := ir.Exactly(0b1100).Meet(ir.Exactly(0b1010)); got != ir.Partly(0b1000, 0b0110) {
		t.Errorf("12 or 10 is %#x", got)
	}
}
