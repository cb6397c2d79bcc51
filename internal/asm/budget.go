package asm

import (
	"fmt"

	"perf/internal/source"
	"perf/internal/sys/limits"
)

// Limit is one of a budget's bounds, as a message names it. The empty one means that none was passed.
type Limit string

// The bounds on the lines and the text that expansions produce, and on the program's size.
var (
	LineLimit = Limit(fmt.Sprint(limits.ExpandedLines, " lines"))
	TextLimit = Limit(fmt.Sprint(limits.ExpandedBytes>>20, " MiB"))
	SizeLimit = Limit(fmt.Sprint(limits.ProgramBytes>>20, " MiB"))
)

// Budget keeps a short source from costing much time or memory. The zero value has spent nothing.
type Budget struct {
	lines, text int
	bytes       int64
}

// Expand counts what a macro or a repeat produces.
func (b *Budget) Expand(lines, text int) (passed Limit) {
	b.lines += lines
	b.text += text
	switch {
	case b.lines > limits.ExpandedLines:
		return LineLimit
	case b.text > limits.ExpandedBytes:
		return TextLimit
	}
	return ""
}

// Include counts an included file. Opening one costs as much as reading many lines, however short it is.
func (b *Budget) Include(file *source.File) (passed Limit) {
	const linesPerFile = 100
	return b.Expand(linesPerFile+len(file.Lines()), len(file.Text))
}

// Emit counts bytes of code or data, unless they would pass SizeLimit.
func (b *Budget) Emit(bytes int64) (fits bool) {
	if fits = bytes <= limits.ProgramBytes-b.bytes; fits {
		b.bytes += bytes
	}
	return fits
}
