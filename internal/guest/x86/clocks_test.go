package x86

import (
	"testing"

	"perf/internal/guest/x86/isa"
)

func TestRareInstructionsOfThe486(t *testing.T) {
	for code, want := range map[string]uint32{
		"\x0f\xc1\xd8": 3, "\x0f\xc1\x18": 4, "\x0f\xb1\xd9": 6, "\x0f\xb1\x19": 7, // xadd, cmpxchg
		"\xdf\x30": 174, "\xd9\xe5": 8, "\xd9\xfd": 31, "\xd9\xf0": 205, // fbstp, fxam, fscale, f2xm1
	} {
		inst, _ := isa.Decode([]byte(code), 0)
		if got, published := i486.baseClocks(inst); got != want || !published {
			t.Errorf("%s takes %d, not %d", inst, got, want)
		}
	}
}
