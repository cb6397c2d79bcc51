package java

import (
	"math"
	"testing"
)

// Every expected value here was printed by OpenJDK 17.

func TestFormatFloat(t *testing.T) {
	for _, test := range []struct {
		x    float64
		bits int
		want string
	}{
		{math.Copysign(0, -1), 64, "-0.0"}, {math.NaN(), 32, "NaN"}, {math.Inf(-1), 64, "-Infinity"},
		{0.3, 64, "0.3"}, {float64(float32(0.3)), 32, "0.3"}, {-100, 32, "-100.0"},
		{0.001, 64, "0.001"}, {9.9e-4, 64, "9.9E-4"}, {9999999.5, 64, "9999999.5"}, {1e7, 64, "1.0E7"},
		{4.9e-324, 64, "4.9E-324"}, {math.SmallestNonzeroFloat32, 32, "1.4E-45"}, {math.MaxFloat64, 64, "1.7976931348623157E308"},
		// Longer than they need be.
		{0x1p31, 32, "2.14748365E9"}, {0x1p62, 64, "4.6116860184273879E18"}, {0x1p63, 64, "9.223372036854776E18"},
		{0x1p-24, 64, "5.9604644775390625E-8"}, {0x1p-37, 32, "7.2759576E-12"},
		{2e23, 64, "1.9999999999999998E23"}, {8.41e21, 64, "8.409999999999999E21"},
	} {
		if got := FormatFloat(test.x, test.bits); got != test.want {
			t.Errorf("%v in %d bits: got %s, want %s", test.x, test.bits, got, test.want)
		}
	}
}

func TestParseFloat(t *testing.T) {
	for text, want := range map[string]string{
		" .5\t": "0.5", //nolint:gocritic // the white space is what is tested

		"5.": "5.0", "+1e3": "1000.0", "1.5f": "1.5", "2D": "2.0", "0x1p3": "8.0", "0x.8P1d": "1.0",
		"-NaN": "NaN", "-Infinity": "-Infinity", "1e999": "Infinity",
		"": "", ".": "", "1,5": "", "inf": "", "1_0": "", "0x10": "", "1e": "", "NaNf": "",
	} {
		got := ""
		if x, ok := ParseFloat(text, 64); ok {
			got = FormatFloat(x, 64)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
