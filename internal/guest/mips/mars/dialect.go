package mars

import (
	"maps"
	"strings"
	"sync"

	"perf/internal/source"
)

// dialect is the language of one assembler.
type dialect struct {
	name, tool string
	spim       bool
	marks      string // characters that are tokens by themselves
	forms      formTable
	directives map[string]directive
}

var marsDialect = sync.OnceValue(func() *dialect {
	d := &dialect{name: "mars", tool: "MARS", marks: "+-:()", forms: marsForms(), directives: commonDirectives()}
	maps.Copy(d.directives, map[string]directive{
		".macro": (*unit).beginMacro, ".end_macro": (*unit).strayEndMacro,
		".eqv": ignore, ".include": ignore, // done while reading
	})
	return d
})

// fold returns a mnemonic or directive as the tables spell it.
func (d *dialect) fold(word string) string {
	if d.spim {
		return word
	}
	return strings.ToLower(word)
}

// pointToOtherDialect marks the first error on a line that the other dialect accepts.
func pointToOtherDialect(sources []*source.File, options Options, log *source.Log) {
	options.SPIM = !options.SPIM
	var otherLog source.Log
	other := assemble(sources, options, &otherLog)
	if other.log.Stopped() {
		return
	}
	refused := map[string]bool{}
	for _, d := range append(otherLog.Errors, otherLog.Warnings...) {
		refused[d.Pos.String()] = true
	}
	for _, d := range log.Errors {
		if d.Pos.Line > 0 && !refused[d.Pos.String()] {
			d.WithNote(source.Pos{}, "%s accepts this line: if the program was written for it, use --dialect %s", other.tool, other.name)
			return
		}
	}
}
