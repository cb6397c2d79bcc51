package masm

import (
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// A statement that cannot go on panics with its diagnostic, which attempt catches.
// When there is no sense in reading further, the panic is aborted{} and ends the pass.
type aborted struct{}

// attempt runs one statement, or part of one, and reports whether it got to its end.
func (a *assembler) attempt(step func()) (ok bool) {
	defer func() {
		if failure := recover(); failure != nil {
			if _, reported := failure.(*source.Diagnostic); !reported {
				panic(failure)
			}
		}
	}()
	step()
	return true
}

// errorf reports an error at a token of this statement.
func (a *assembler) errorf(at token, format string, args ...any) *source.Diagnostic {
	if a.log.Full() {
		return new(source.Diagnostic)
	}
	written := a.line.locate(at)
	if a.use.Source == nil {
		return a.log.Errorf(written, format, args...)
	}
	return a.log.Errorf(a.use, format, args...).WithNote(written, "in this line of its expansion")
}

// abort reports an error and reads no further.
func (a *assembler) abort(format string, args ...any) {
	a.abortAt(token{}, "", format, args...)
}

func (a *assembler) abortAt(at token, hint, format string, args ...any) {
	a.log = new(source.Log) // the other errors of an unfinished pass are mostly names that it had yet to reach
	a.errorf(at, format, args...).Hint = hint
	panic(aborted{})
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
	if outer.Source == nil && len(a.line.tokens) > 0 {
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
