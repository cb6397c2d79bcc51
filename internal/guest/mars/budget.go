package mars

import "perf/internal/source"

// tokenBytes is what a token counts for against the limit on expansion.
const tokenBytes = 16

// spend accounts for lines that a macro produces and for tokens, and reports whether assembly goes on.
func (a *assembly) spend(lines, tokens int, pos source.Pos) bool {
	return a.goesOn(a.reader.Spend(lines, tokens*tokenBytes), pos)
}

// reserve accounts for bytes of code or data, and reports whether assembly goes on.
func (a *assembly) reserve(bytes int64, pos source.Pos) bool {
	return a.goesOn(a.reader.Emit(bytes), pos)
}

func (a *assembly) goesOn(d *source.Diagnostic, pos source.Pos) bool {
	if d != nil {
		d.Pos = pos
		a.log.Add(d)
	}
	return !a.log.Stopped()
}
