package easy

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

func (a *assembler) errorf(format string, args ...any) *source.Diagnostic {
	return a.errorAt("", format, args...)
}

// errorAt points at some text of the operands or, if the line does not have it, at the operation.
func (a *assembler) errorAt(operand, format string, args ...any) *source.Diagnostic {
	return a.place(operand, source.Errorf(source.Pos{}, format, args...))
}

// place reports an error that has no place yet, as errorAt does.
func (a *assembler) place(operand string, d *source.Diagnostic) *source.Diagnostic {
	if !a.final && !d.Fatal {
		return d // it may come of a value that is not known yet, and a hundred of those would end the pass
	}
	text := withPlainSpaces(a.pos.Text())
	l := parseLine(text)
	d.Pos = a.pos
	d.Pos.Column = l.column
	if i := strings.Index(l.rest, operand); i >= 0 && operand != "" {
		d.Pos.Column = len(text) - len(l.rest) + i + 1
	}
	if len(a.expansions) > 0 {
		e := a.expansions[len(a.expansions)-1]
		d.Notes = append(d.Notes, asm.InMacro(e.name, e.at))
	}
	return a.log.Add(d)
}

// goesOn reports the reader's error, if there is one, and says whether assembly goes on.
func (a *assembler) goesOn(d *source.Diagnostic) bool {
	if d != nil {
		a.place("", d)
	}
	return !a.log.Stopped()
}

func (a *assembler) unknown(l line) {
	a.defineLabel(l.label)
	for _, r := range source.Unicode(l.operation) {
		if message, hint := source.Lookalike(r); message != "" {
			a.errorf("%s", message).WithHint("%s", hint)
			return
		}
	}
	d := a.errorf("%s is no instruction, directive or macro", strings.ToUpper(l.operation))
	known := slices.Concat(slices.Collect(maps.Keys(mnemonics)), slices.Collect(maps.Keys(directives)), slices.Collect(maps.Keys(a.macros)))
	switch near := source.Closest(l.operation, slices.Values(known)); {
	case slices.Contains(known, strings.ToLower(l.label)):
		d.WithHint("whatever starts in column 1 is a label: indent %s", l.label)
	case otherClosers[l.operation] != "":
		d.WithHint("did you mean %s?", otherClosers[l.operation])
	case l.label == "" && (isComment(l.rest) || slices.Contains(known, parseLine(" "+l.rest).operation)):
		d.WithHint("a label must start in column 1, or end in a colon")
	case near != "":
		d.WithHint("did you mean %s?", strings.ToUpper(near))
	}
}

// otherClosers are the ends of blocks as other languages write them.
var otherClosers = map[string]string{"endif": "ENDI", "endwhile": "ENDW", "endfor": "ENDF"}

func (a *assembler) undefined(name string) {
	if isGenerated(name) { // its block has no end, which is the error
		return
	}
	d := a.errorAt(name, "%s is not defined", name)
	near := source.Closest(a.qualified(name), func(yield func(string) bool) {
		for _, s := range a.symbols {
			if !isGenerated(s.name) && !yield(s.name) {
				return
			}
		}
	})
	switch {
	case strings.Trim(strings.ToUpper(name), "0123456789ABCDEF") == "":
		d.WithHint("a hexadecimal number starts with $")
	case name[0] == '.' && !strings.HasPrefix(near, a.scope+"."):
		d.WithHint("a label that starts with a dot is known only up to the next one that does not")
	case near != "":
		d.WithHint("did you mean %s?", near)
	}
}

func (a *assembler) report(err error) {
	d := a.errorf("%s", err)
	if e, ok := errors.AsType[*encode.Error](err); ok {
		d.WithHint("%s", e.Hint)
	}
}

// warnOfSpace tells, once, of a no-break space that is not in a comment.
func (a *assembler) warnOfSpace(written, plain string) {
	x, y := parseLine(written), parseLine(plain)
	sameOperands := slices.Equal(cutOperands(x.rest), cutOperands(y.rest)) || slices.Contains(withoutOperands, y.operation)
	if !a.warnedOfSpace && (x.label != y.label || x.operation != y.operation || x.suffix != y.suffix || !sameOperands) {
		a.warnedOfSpace = true
		a.log.Warnf(a.pos, "this line has a no-break space, which EASy68K may refuse").
			WithHint("it comes with text pasted from a document: type an ordinary space")
	}
}
