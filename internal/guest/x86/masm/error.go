package masm

import (
	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// An error is logged where it is found, as in the other assemblers. But here expressions, macro functions and
// statements call one another to any depth, so a statement that cannot go on is left as go/parser leaves a file:
// by a panic, with the diagnostic that was logged. attempt catches it, or readAll if it is fatal.

// attempt runs one statement, or part of one, and reports whether it got to its end.
func (a *assembler) attempt(step func()) (ok bool) {
	defer func() {
		if failure := recover(); failure != nil {
			if d, logged := failure.(*source.Diagnostic); !logged || d.Fatal {
				panic(failure)
			}
		}
	}()
	step()
	return true
}

// errorf reports an error at a token of this statement.
func (a *assembler) errorf(at token, format string, args ...any) *source.Diagnostic {
	if a.log.Stopped() {
		return new(source.Diagnostic)
	}
	return a.report(at, source.Errorf(source.Pos{}, format, args...))
}

// report gives an error its place, and logs it.
func (a *assembler) report(at token, d *source.Diagnostic) *source.Diagnostic {
	d.Pos = a.line.locate(at)
	if a.use.Source == nil {
		return a.log.Add(d)
	}
	if a.macroName != "" {
		d.Notes = append(d.Notes, asm.InMacro(a.macroName, d.Pos))
	} else {
		d.WithNote(d.Pos, "in the included file")
	}
	d.Pos = a.use
	return a.log.Add(d)
}

// abort reports a fatal error.
func (a *assembler) abort(format string, args ...any) {
	a.abortAt(token{}, "", format, args...)
}

func (a *assembler) abortAt(at token, hint, format string, args ...any) {
	a.abortWith(at, source.Errorf(source.Pos{}, format, args...).WithHint("%s", hint))
}

// abortOn reports the reader's error, if there is one.
func (a *assembler) abortOn(d *source.Diagnostic) {
	if d != nil {
		a.abortWith(token{}, d)
	}
}

func (a *assembler) abortWith(at token, d *source.Diagnostic) {
	a.log = new(source.Log) // the other errors of an unfinished pass are mostly names that it had yet to reach
	panic(a.report(at, d.AsFatal()))
}

// place is the line of the user's that this statement belongs to.
func (a *assembler) place() source.Pos {
	if a.use.Source != nil {
		return a.use
	}
	return a.line.pos
}

// attributeHere makes this statement answer for what it expands to, until the result is called.
func (a *assembler) attributeHere() (restore func()) {
	outer := a.use
	// A course's driver that uses the user's macro does not take its code over.
	if outer.Source == nil && len(a.line.tokens) > 0 && !a.line.pos.Source.Supplied {
		a.use = a.line.locate(a.line.tokens[0])
	}
	return func() { a.use = outer }
}

// tryQuietly reports whether a step succeeds, and keeps its errors to itself.
func (a *assembler) tryQuietly(step func()) bool {
	log := a.log
	a.log = &source.Log{Errors: fullLog}
	ok := a.attempt(step)
	a.log = log
	return ok
}

// fullLog leaves no room for errors, so that none is worked out.
var fullLog = make([]*source.Diagnostic, limits.Diagnostics)
