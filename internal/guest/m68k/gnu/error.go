package gnu

import (
	"errors"
	"fmt"
	"slices"

	"perf/internal/asm"
	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

// errorf makes an error that has no place yet. [unit.report] gives it that of its statement.
func errorf(format string, args ...any) *source.Diagnostic {
	return source.Errorf(source.Pos{}, format, args...)
}

// errorf makes an error that has only a column so far.
func (p phrase) errorf(format string, args ...any) *source.Diagnostic {
	return source.Errorf(source.Pos{Column: p.column}, format, args...)
}

// encodingError turns an error of the encoder, or nil, into ours.
func encodingError(err error) *source.Diagnostic {
	if err == nil {
		return nil
	}
	d := errorf("%v", err)
	if e, ok := errors.AsType[*encode.Error](err); ok {
		d.Message = e.Message
		d.Hint = e.Hint
	}
	return d
}

// site is where a statement came from, as messages and profiles show it.
type site struct {
	pos            source.Pos
	order          int          // among the statements of the unit
	inMacro        *source.Note // the line of the macro's definition
	verbatim       bool         // the statement's columns are those of pos's line
	afterSemicolon bool
}

func (u *unit) locate(s *statement) site {
	written := source.Pos{Source: s.source, Line: s.line, Column: s.column}
	switch f := u.frame; {
	case u.lines.Main != nil:
		return site{pos: u.lineOfC()}
	case f.macro != "":
		written.Column = 0
		if f.use.Source.Supplied { // a course's driver that uses the user's macro does not take its code over
			return site{pos: written, afterSemicolon: s.afterSemicolon}
		}
		return site{pos: f.use, inMacro: new(asm.InMacro(f.macro, written)), afterSemicolon: s.afterSemicolon}
	case f.rewritten:
		written.Column = 0
	}
	return site{pos: written, verbatim: written.Column != 0, afterSemicolon: s.afterSemicolon}
}

// at narrows the site to a column of the statement.
func (s site) at(column int) site {
	if s.verbatim && column != 0 {
		s.pos.Column = column
	}
	return s
}

const semicolonHint = "in GNU as, ; starts another statement: a comment starts with |"

func (u *unit) report(where site, err *source.Diagnostic) {
	d := where.place(err)
	if where.afterSemicolon && !d.Fatal {
		if u.blamedSemicolon(where.pos) {
			return // one comment, one error
		}
		d.Hint = semicolonHint
	}
	u.log.Add(d)
}

func (u *unit) blamedSemicolon(pos source.Pos) bool {
	if !u.log.Failed() {
		return false
	}
	last := u.log.Errors[len(u.log.Errors)-1]
	return last.Hint == semicolonHint && last.Pos.Source == pos.Source && last.Pos.Line == pos.Line
}

func (u *unit) warn(where site, d *source.Diagnostic) {
	d = where.place(d)
	d.Warning = true
	u.log.Add(d)
}

// place returns a copy of d at the site, since one symbol's error may be reported at each of its uses.
func (s site) place(d *source.Diagnostic) *source.Diagnostic {
	placed := *d
	placed.Pos = s.at(d.Pos.Column).pos
	placed.Message = fmt.Sprintf("%.400s", d.Message)
	if s.inMacro != nil {
		placed.Notes = slices.Concat([]source.Note{*s.inMacro}, d.Notes)
	}
	return &placed
}
