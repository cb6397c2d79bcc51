package assembler

import (
	"strings"

	"perf/internal/guest/lc3/isa"
)

// Dialect is one tool's rules.
type Dialect struct {
	Name    string
	Edition isa.Edition

	tool    string // as a sentence names it
	scan    func(line string) []token
	isLabel func(name string) bool
	forms   map[string][]*isa.Form // by name, in upper case
}

// The dialects.
var (
	PennSim  = newDialect(Dialect{Name: "pennsim", Edition: isa.Second, tool: "PennSim", scan: scanPennSim, isLabel: isWord})
	LC3Tools = newDialect(Dialect{Name: "lc3tools", Edition: isa.Third, tool: "lc3tools", scan: scanLC3Tools, isLabel: startsWithNoDigit})
)

// Named returns the dialect of that name, and PennSim for any other.
func Named(name string) *Dialect {
	if name == LC3Tools.Name {
		return LC3Tools
	}
	return PennSim
}

func newDialect(d Dialect) *Dialect {
	d.forms = map[string][]*isa.Form{}
	for _, form := range isa.Forms {
		if name := strings.ToUpper(form.Name); form.Editions&d.Edition != 0 {
			d.forms[name] = append(d.forms[name], form)
		}
	}
	return &d
}

// withoutComment returns the code of a line. PennSim takes even a semicolon in a string for a comment.
func (d *Dialect) withoutComment(line string) string {
	if d == LC3Tools {
		return withoutComment(line)
	}
	code, _, _ := strings.Cut(line, ";")
	return code
}

func (d *Dialect) other() *Dialect {
	if d == PennSim {
		return LC3Tools
	}
	return PennSim
}

// The directives.
const (
	orig    = ".ORIG"
	fill    = ".FILL"
	blkw    = ".BLKW"
	stringz = ".STRINGZ"
	end     = ".END"
)

// directives gives the operand of each, as a message shows it.
var directives = map[string]string{orig: "address", fill: "number or LABEL", blkw: "count", stringz: `"text"`, end: ""}

func (d *Dialect) isMnemonic(t token) bool {
	_, directive := directives[t.name]
	return t.kind == word && (directive || d.forms[t.name] != nil)
}
