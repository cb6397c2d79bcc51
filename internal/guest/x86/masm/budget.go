package masm

import (
	"perf/internal/asm"
	"perf/internal/sys/limits"
)

// spend counts the statements and the text of a pass.
func (a *assembler) spend(lines, text int) { a.abortPast(a.budget.Expand(lines, text)) }

func (a *assembler) abortPast(limit asm.Limit) {
	if limit != "" {
		a.abort("with its macros, repeats and includes, the program is over the limit of %s", limit)
	}
}

func (a *assembler) checkSize(size int64) {
	if size > limits.ProgramBytes {
		a.abort("the program's code and data are over the limit of %s", asm.SizeLimit)
	}
}

func (a *assembler) checkText(length int) {
	if length > limits.StatementBytes {
		a.abort("this text grows past the limit of %d KiB", limits.StatementBytes>>10)
	}
}

func (a *assembler) abortTooDeep() {
	a.abort("macros nest deeper than the limit of %d: does one use itself without end?", limits.MacroDepth)
}
