package run

// modelVersions is recorded with every result. Raise a model's version whenever any of its counts changes;
// TestModelVersions holds each version to a fingerprint of its counts.
var modelVersions = map[string]int{
	"m68k 68000":        1,
	"lc3 patt-patel":    1,
	"lc3 pennsim":       1,
	"mips pipeline":     1,
	"mips multicycle":   1,
	"mips single-cycle": 1,
	"x86 80486":         1,
	"x86 80386":         1,
}

func modelVersion(isa, model string) int { return modelVersions[isa+" "+model] }
