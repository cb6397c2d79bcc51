package easy

import (
	"strings"

	"perf/internal/limits"
)

// fileName is in either kind of quotes, or ends at a blank.
func fileName(text string) string {
	if text != "" && (text[0] == '\'' || text[0] == '"') {
		name, _, _ := strings.Cut(text[1:], text[:1])
		return name
	}
	return text[:strings.IndexAny(text+" ", blanks)]
}

func (a *assembler) include(l line) {
	a.defineLabel(l.label)
	if a.includes == limits.IncludeDepth {
		a.giveUp("includes are nested more than %d deep: does a file include itself?", limits.IncludeDepth)
		return
	}
	source, err := a.pos.Source.Include(fileName(l.rest))
	if err != nil {
		a.giveUp("%v", err)
		return
	}
	from := a.pos
	a.includes++
	a.readSource(source)
	a.includes--
	a.pos = from
}

func (a *assembler) includeBytes(l line) {
	a.defineLabel(l.label)
	data, err := a.pos.Source.ReadBeside(fileName(l.rest))
	if err != nil {
		a.errorf("%v", err)
	}
	a.emit(data, false)
}
