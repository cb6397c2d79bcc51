// Package assembler turns LC-3 sources into words as PennSim, lc3tools, the textbook's tools or complx do, and reads and writes object files.
//
// A dialect splits a line into tokens. From there the steps are shared, and run in PennSim's order so that the first
// error is the one that PennSim reports: parse every line, give out addresses, encode.
package assembler

import (
	"perf/internal/source"
)

// Assemble assembles a source, or reads an object or symbol file. It returns nil if it logged an error.
func (d *Dialect) Assemble(src *source.File, log *source.Log) *Unit {
	if src.Object {
		return readObject(src, log)
	}
	first := len(log.Errors)
	unit := d.assemble(src, log)
	if unit != nil || first == len(log.Errors) {
		return unit
	}
	for _, other := range Dialects {
		if other != d && other.assemble(src, &source.Log{}) != nil {
			log.Errors[first].WithNote(source.Pos{}, "%s accepts this file: if that is your course's tool, use --dialect %s", other.Tool, other.Name)
			break
		}
	}
	return nil
}

// assembly is the state of one file.
type assembly struct {
	*Dialect
	unit       *Unit
	log        *source.Log
	failed     bool
	statements []*statement
	labels     map[string]*label
	doubtful   map[string]bool // first words of lines that did not parse, which may have been labels
}

func (d *Dialect) assemble(src *source.File, log *source.Log) *Unit {
	a := &assembly{Dialect: d, unit: &Unit{Source: src}, log: log, labels: map[string]*label{}, doubtful: map[string]bool{}}
	a.parse()
	if a.layOut() {
		a.encode()
	}
	if a.failed || log.Stopped() {
		return nil
	}
	a.warn()
	a.unit.listing = a.listing()
	return a.unit
}

func (a *assembly) pos(s *statement, t token) source.Pos {
	return source.Pos{Source: a.unit.Source, Line: s.line, Column: t.column}
}

func (a *assembly) errorf(s *statement, t token, format string, args ...any) *source.Diagnostic {
	a.failed = true
	return a.log.Errorf(a.pos(s, t), format, args...)
}

func (a *assembly) warnf(s *statement, t token, format string, args ...any) *source.Diagnostic {
	return a.log.Warnf(a.pos(s, t), format, args...)
}
