package lc3

import "perf/internal/guest"

var notation = guest.Notation{
	Hex:     "x%0*X",
	Address: `\bx([0-9A-F]{4})\b`,
	Directives: map[string]guest.DataType{
		".fill":    {Size: wordBytes, Form: guest.Signed},
		".blkw":    {Size: wordBytes, Form: guest.Signed},
		".stringz": {Size: wordBytes, Form: guest.Character},
	},
}

// hertz is the 15 million instructions a second that PennSim was measured at, in a model's cycles.
// A program that waits for the timer or a key is slowed to the timer's own clock; see readiness.
func hertz(model string) uint64 {
	const instructions, usualCycles = 15_000_000, 7
	if model == pennSimModel {
		return instructions
	}
	return instructions * usualCycles
}
