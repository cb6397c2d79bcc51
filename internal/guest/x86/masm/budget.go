package masm

import (
	"perf/internal/asm"
	"perf/internal/sys/limits"
)

// spend counts the statements and the text of a pass.
func (a *assembler) spend(lines, text int) { a.abortOn(a.reader.Spend(lines, text)) }

func (a *assembler) checkSize(size int64) {
	if size > limits.ProgramBytes {
		a.abortOn(asm.TooLarge())
	}
}

func (a *assembler) checkText(length int) {
	if length > limits.StatementBytes {
		a.abort("this text grows past the limit of %d KiB", limits.StatementBytes>>10)
	}
}
