package assembler

import (
	"strings"

	"perf/internal/guest/lc3/isa"
)

// Dialect is one tool's rules.
type Dialect struct {
	Name    string
	Edition isa.Edition
	Tool    string // as a sentence names it

	scan    func(line string) []token
	isLabel func(name string) bool
	forms   map[string][]*isa.Form // by name, in upper case
}

// The dialects.
var (
	PennSim  = newDialect(Dialect{Name: "pennsim", Edition: isa.Second, Tool: "PennSim", scan: scanPennSim, isLabel: isWord})
	LC3Tools = newDialect(Dialect{Name: "lc3tools", Edition: isa.Third, Tool: "lc3tools", scan: scanLC3Tools, isLabel: startsWithNoDigit})
	Textbook = newDialect(Dialect{Name: "textbook", Edition: isa.Book, Tool: "the textbook's simulator", scan: textbook.scan, isLabel: isWord})
	Complx   = newDialect(Dialect{Name: "complx", Edition: isa.Third, Tool: "complx", scan: complx.scan, isLabel: isWord})
	Colorado = newDialect(Dialect{Name: "colorado", Edition: isa.Book | isa.Colorado, Tool: "Colorado State's simulator", scan: textbook.scan, isLabel: isWord})
)

// Dialects lists them all, the default first.
var Dialects = []*Dialect{PennSim, LC3Tools, Textbook, Complx, Colorado}

// Named returns the dialect of that name, and PennSim for any other.
func Named(name string) *Dialect {
	for _, d := range Dialects {
		if d.Name == name {
			return d
		}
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

// isTextbooks reports a dialect with the textbook's syntax.
func (d *Dialect) isTextbooks() bool { return d.Edition&isa.Book != 0 }

// withoutComment returns the code of a line. PennSim and complx take even a semicolon in a string for a comment.
func (d *Dialect) withoutComment(line string) string {
	switch d {
	case LC3Tools:
		return withoutComment(line)
	case Textbook, Colorado:
		return line[:commentStart(line)]
	}
	code, _, _ := strings.Cut(line, ";")
	return code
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
