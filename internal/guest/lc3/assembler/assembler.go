// Package assembler turns LC-3 sources into words as PennSim, lc3tools, the textbook's tools or complx do, and reads and writes object files.
//
// A dialect splits a line into tokens. From there the steps are shared, and run in PennSim's order so that the first
// error is the one that PennSim reports: parse every line, give out addresses, encode.
package assembler

import (
	"fmt"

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
	d.noteBetterDialect(src, log.Errors[first:])
	return nil
}

// noteBetterDialect tells of another tool that takes a file, or that finds at most half as many errors.
// Without that, the one slip in a file for another tool would be lost among the differences of the two.
func (d *Dialect) noteBetterDialect(src *source.File, errors []*source.Diagnostic) {
	var best *Dialect
	var verdict string
	most := len(errors) / 2
	for _, other := range Dialects {
		if other == d {
			continue
		}
		var log source.Log
		other.assemble(src, &log)
		if len(log.Errors) == 0 {
			best, verdict = other, "accepts this file"
			break
		}
		if len(log.Errors) <= most {
			best, verdict = other, fmt.Sprintf("finds fewer errors, the first on line %d", log.Errors[0].Pos.Line)
			most = len(log.Errors) - 1
		}
	}
	if best != nil {
		errors[0].WithNote(source.Pos{}, "%s %s: if that is your course's tool, use --dialect %s", best.Tool, verdict, best.Name)
	}
}

// assembly is the state of one file.
type assembly struct {
	*Dialect
	unit       *Unit
	log        *source.Log
	failed     bool
	statements []*statement
	labels     map[string]*label
	respelt    map[string]bool // see key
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
