package mars

import (
	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// tokenBytes is what a token counts for against the limit on expansion.
const tokenBytes = 16

// spend accounts for lines that a macro produces and for tokens, and reports whether assembly goes on.
func (a *assembler) spend(lines, tokens int, pos source.Pos) bool {
	switch passed := a.budget.Expand(lines, tokens*tokenBytes); {
	case passed == "" || a.stopped():
	case passed == asm.LineLimit:
		a.giveUp(pos, "macros expand to over the limit of %s", passed)
	default:
		a.giveUp(pos, "with its macros and constants the program is over the limit of %d words and numbers", limits.ExpandedBytes/tokenBytes)
	}
	return !a.stopped()
}

// reserve accounts for bytes of code or data, and reports whether assembly goes on.
func (a *assembler) reserve(bytes int64, pos source.Pos) bool {
	if !a.budget.Emit(bytes) && !a.stopped() {
		a.giveUp(pos, "the program is over the limit of %s of code and data", asm.SizeLimit)
	}
	return !a.stopped()
}

func (a *assembler) giveUp(pos source.Pos, format string, args ...any) {
	a.log.Errorf(pos, format, args...)
	a.abandoned = true
}

func (a *assembler) stopped() bool { return a.abandoned || a.log.Full() }
