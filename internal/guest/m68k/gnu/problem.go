package gnu

import (
	"errors"
	"fmt"

	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

// problem is an error in a statement.
type problem struct {
	column        int // or 0 for the statement's own
	message, hint string
	note          source.Note
	fatal         bool // a limit was reached: reading on would only repeat it
}

func (p *problem) Error() string { return p.message }

func errorf(format string, args ...any) *problem {
	return &problem{message: fmt.Sprintf(format, args...)}
}

func fatalf(format string, args ...any) *problem {
	return &problem{message: fmt.Sprintf(format, args...), fatal: true}
}

func (p phrase) errorf(format string, args ...any) *problem {
	return &problem{column: p.column, message: fmt.Sprintf(format, args...)}
}

func (p *problem) withHint(format string, args ...any) *problem {
	p.hint = fmt.Sprintf(format, args...)
	return p
}

func (p *problem) withNote(pos source.Pos, message string) *problem {
	p.note = source.Note{Pos: pos, Message: message}
	return p
}

func asProblem(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if e, ok := errors.AsType[*encode.Error](err); ok {
		return &problem{message: e.Message, hint: e.Hint}
	}
	return &problem{message: err.Error()}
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
		return site{pos: f.use, inMacro: &source.Note{Pos: written, Message: "in the macro " + f.macro}, afterSemicolon: s.afterSemicolon}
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

func (u *unit) report(where site, err error) {
	p := asProblem(err)
	if where.afterSemicolon && !p.fatal {
		if n := len(u.log.Errors); n > 0 && u.log.Errors[n-1].Hint == semicolonHint && sameLine(u.log.Errors[n-1].Pos, where.pos) {
			return // one comment, one error
		}
		p.hint = semicolonHint
	}
	describe(u.log.Errorf, where, p)
	u.abandoned = u.abandoned || p.fatal || u.log.Full()
}

func sameLine(a, b source.Pos) bool { return a.Source == b.Source && a.Line == b.Line }

func (u *unit) warn(where site, p *problem) { describe(u.log.Warnf, where, p) }

func describe(add func(source.Pos, string, ...any) *source.Diagnostic, where site, p *problem) {
	d := add(where.at(p.column).pos, "%.400s", p.message)
	d.Hint = p.hint
	if where.inMacro != nil {
		d.Notes = append(d.Notes, *where.inMacro)
	}
	if p.note.Message != "" {
		d.Notes = append(d.Notes, p.note)
	}
}
