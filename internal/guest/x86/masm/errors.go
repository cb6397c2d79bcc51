package masm

import (
	"iter"
	"maps"
	"strings"
	"unicode/utf8"

	"perf/internal/asm"
)

// A statement that cannot go on panics with its diagnostic, which attempt catches.
// When there is no sense in reading further, the panic is aborted{} and ends the pass.
type aborted struct{}

// attempt runs one statement, or part of one, and reports whether it got to its end.
func (a *assembler) attempt(step func()) (ok bool) {
	defer func() {
		if failure := recover(); failure != nil {
			if _, reported := failure.(*asm.Diagnostic); !reported {
				panic(failure)
			}
		}
	}()
	step()
	return true
}

// errorf reports an error at a token of this statement.
func (a *assembler) errorf(at token, format string, args ...any) *asm.Diagnostic {
	if a.log.Full() {
		return new(asm.Diagnostic)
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
	a.log = new(asm.Log) // the other errors of an unfinished pass are mostly names that it had yet to reach
	a.errorf(at, format, args...).Hint = hint
	panic(aborted{})
}

// place is the line of the user's that this statement belongs to.
func (a *assembler) place() asm.Pos {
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

const only32Bits = "only 32-bit programs run here: start with INCLUDE Irvine32.inc"

func (a *assembler) refuse16Bits(at token) {
	a.abortAt(at, only32Bits, "this is a 16-bit DOS program")
}

func (a *assembler) refuse64Bits(at token) {
	a.abortAt(at, only32Bits, "this is a 64-bit program")
}

func (a *assembler) refuseInclude(at token, base string, err error) {
	switch base {
	case "irvine16.inc", "emu8086.inc":
		a.refuse16Bits(at)
	case "irvine64.inc":
		a.refuse64Bits(at)
	case "windows.inc", "masm32rt.inc", "masm32.inc", "kernel32.inc", "user32.inc", "msvcrt.inc", "graphwin.inc":
		a.abortAt(at, "console programs written for Irvine32.inc are", "%s belongs to a Windows library that is not supported", base)
	}
	hint := ""
	if closest := asm.Closest(base, maps.Keys(a.library.Includes)); closest != "" {
		hint = "did you mean " + a.library.Includes[closest].Name + "?"
	}
	a.abortAt(at, hint, "%v", err)
}

func is64BitRegister(key string) bool {
	rest, ok := strings.CutPrefix(key, "r")
	if _, narrower := registers["e"+rest]; ok && narrower {
		return true
	}
	switch strings.TrimRight(rest, "bwd") {
	case "8", "9", "10", "11", "12", "13", "14", "15":
		return ok
	}
	return false
}

// unexpected reports a token that does not fit, where wanted would.
func (a *assembler) unexpected(t token, wanted string) *asm.Diagnostic {
	switch {
	case t.kind == endToken:
		return a.errorf(t, "the line ends where %s should follow", wanted)
	case t.kind == strayToken && isQuote(t.text[0]):
		return a.errorf(t, "this string has no closing %s", t.text[:1])
	case t.kind == strayToken:
		character, _ := utf8.DecodeRuneInString(asm.Printable(t.text))
		if message, hint := asm.Lookalike(character); message != "" {
			return a.errorf(t, "%s", message).WithHint("%s", hint)
		}
		return a.errorf(t, "the character %#U may appear only in strings and comments", character)
	}
	d := a.errorf(t, "expected %s, not %.40s", wanted, t.text)
	if t.key == "#" || t.key == "/" && strings.Contains(a.line.text, "//") {
		d.Hint = "a comment starts with a semicolon"
	}
	return d
}

// suggest adds the candidate that a name is likely a slip for.
func (a *assembler) suggest(d *asm.Diagnostic, name string, candidates iter.Seq[string]) *asm.Diagnostic {
	if a.log.Full() || a.number == 1 && a.unsettled {
		return d // nobody will see it
	}
	if closest := asm.Closest(name, candidates); closest != "" {
		d.Hint = "did you mean " + closest + "?"
	}
	return d
}

func concat(all ...iter.Seq[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, one := range all {
			for name := range one {
				if !yield(name) {
					return
				}
			}
		}
	}
}
