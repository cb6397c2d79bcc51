package ir_test

import (
	"testing"

	"perf/internal/core/ir"
)

// The bit patterns are worked by hand from IEEE 754, but for the NaNs, whose bits are our choice and Java's.
func TestFloatFunctions(t *testing.T) {
	const (
		one, three, infinity, quiet = 0x3f800000, 0x40400000, 0x7f800000, 0xffc00001
		wideOne, wideThree          = 0x3ff0 << 48, 0x4008 << 48
	)
	for _, c := range []struct {
		name       string
		function   ir.FloatFunction
		from       ir.Format
		x, y, want uint64
	}{
		{"a third rounds up", ir.FloatDiv, ir.Single, one, three, 0x3eaaaaab},
		{"a third rounds down", ir.FloatDiv, ir.Double, wideOne, wideThree, 0x3fd5555555555555},
		{"a tie goes down to even", ir.FloatAdd, ir.Single, 0x4b800000, one, 0x4b800000},
		{"a tie goes up to even", ir.FloatAdd, ir.Single, 0x4b800001, one, 0x4b800002},
		{"subnormals are kept", ir.FloatMul, ir.Single, 1, three, 3},
		{"overflow", ir.FloatMul, ir.Single, 0x7f7fffff, three, infinity},
		{"infinity less itself", ir.FloatSub, ir.Single, infinity, infinity, 0x7fc00000},
		{"a payload is dropped", ir.FloatAdd, ir.Single, quiet, one, 0x7fc00000},
		{"the root of -1", ir.FloatSqrt, ir.Double, 1<<63 | wideOne, 0, 0x7ff8 << 48},
		{"the root of -0", ir.FloatSqrt, ir.Single, 1 << 31, 0, 1 << 31},
		{"widening", ir.ToDouble, ir.Single, three, 0, wideThree},
		{"2^24+1 has no single", ir.ToSingle, ir.Integer, 1<<24 + 1, 0, 0x4b800000},
		{"-1.5 goes toward zero", ir.ToInteger, ir.Single, 0xbfc00000, 0, 0xffffffff},
		{"too great", ir.ToInteger, ir.Single, infinity, 0, 0x7fffffff},
		{"too small", ir.ToInteger, ir.Single, 1<<31 | infinity, 0, 0x80000000},
		{"no number", ir.ToInteger, ir.Single, quiet, 0, 0},
		{"the zeros are equal", ir.FloatEqual, ir.Single, 0, 1 << 31, 1},
		{"a NaN is not itself", ir.FloatLessOrEqual, ir.Single, quiet, quiet, 0},
		{"order", ir.FloatLess, ir.Double, wideOne, wideThree, 1},
	} {
		op := ir.Op{Code: ir.Floating, Float: ir.FloatOp{Function: c.function, From: c.from}}
		var got uint64
		for _, op.Offset = range []uint8{0, 4} {
			got |= uint64(op.Eval(uint32(c.x), uint32(c.x>>32), uint32(c.y), uint32(c.y>>32))) << (8 * op.Offset)
		}
		if got != c.want {
			t.Errorf("%s: got %#x, want %#x", c.name, got, c.want)
		}
	}
}
