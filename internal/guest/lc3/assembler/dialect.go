// Package assembler turns LC-3 sources into words as PennSim or lc3tools does, and reads and writes object files.
//
// A dialect splits a line into tokens. From there the steps are shared, and run in PennSim's order so that the first
// error is the one that PennSim reports: parse every line, give out addresses, encode.
package assembler

import (
	"strings"

	"perf/internal/asm"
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

// Assemble assembles a source, or reads an object or symbol file. It returns nil if it logged an error.
func (d *Dialect) Assemble(source *asm.Source, log *asm.Log) *Unit {
	if source.Object {
		return readObject(source, log)
	}
	first := len(log.Errors)
	unit := d.assemble(source, log)
	if unit == nil && first < len(log.Errors) && d.other().assemble(source, &asm.Log{}) != nil {
		log.Errors[first].WithNote(asm.Pos{}, "%s accepts this file: if that is your course's tool, use --dialect %s", d.other().tool, d.other().Name)
	}
	return unit
}

// assembly is the state of one file.
type assembly struct {
	*Dialect
	unit       *Unit
	log        *asm.Log
	failed     bool
	statements []*statement
	labels     map[string]*label
	doubtful   map[string]bool // first words of lines that did not parse, which may have been labels
}

func (d *Dialect) assemble(source *asm.Source, log *asm.Log) *Unit {
	a := &assembly{Dialect: d, unit: &Unit{Source: source}, log: log, labels: map[string]*label{}, doubtful: map[string]bool{}}
	a.parse()
	if a.layOut() {
		a.encode()
	}
	if a.failed || log.Full() {
		return nil
	}
	a.warn()
	return a.unit
}

func (a *assembly) pos(s *statement, t token) asm.Pos {
	return asm.Pos{Source: a.unit.Source, Line: s.line, Column: t.column}
}

func (a *assembly) errorf(s *statement, t token, format string, args ...any) *asm.Diagnostic {
	a.failed = true
	return a.log.Errorf(a.pos(s, t), format, args...)
}

func (a *assembly) warnf(s *statement, t token, format string, args ...any) *asm.Diagnostic {
	return a.log.Warnf(a.pos(s, t), format, args...)
}
