package easy

import (
	"cmp"
	"strconv"
	"strings"

	"perf/internal/source"
	"perf/internal/sys/limits"
)

type macro struct {
	pos  source.Pos
	body []string
}

// expansion is one use of a macro.
type expansion struct {
	name, size, unique string
	arguments          []string
	at                 source.Pos // in the macro's body
	left               bool
	motorola           bool
}

// owner is the place that the statement's code belongs to. A course's driver that uses the user's macro does not take it over.
func (a *assembler) owner() source.Pos {
	pos := a.pos
	for _, e := range a.expansions {
		if pos.Source.Supplied {
			pos = e.at
		}
	}
	return pos
}

func (a *assembler) beginMacro(l line) {
	a.defining = &macro{pos: a.pos}
	name := strings.ToLower(a.named(l))
	if old := a.macros[name]; old != nil && name != "" {
		a.errorf("the macro %s is already defined", l.label).WithNote(old.pos, "here")
	}
	a.macros[name] = a.defining
	a.reader.DefineMacro(l.label, a.pos)
}

func (a *assembler) record(l line, text string) {
	if l.operation == "endm" {
		a.defining.body = append(a.defining.body, l.label)
		a.defining = nil
	} else {
		a.defining.body = append(a.defining.body, text)
	}
}

func (a *assembler) exitMacro(l line) {
	if len(a.expansions) == 0 {
		a.errorf("%s is outside any macro", strings.ToUpper(l.operation))
		return
	}
	a.expansions[len(a.expansions)-1].left = true
}

func (a *assembler) expand(l line) {
	a.defineLabel(l.label)
	a.goesOn(a.reader.Expand(func() { a.readBody(l) }))
}

func (a *assembler) readBody(l line) {
	m, open := a.macros[l.operation], len(a.conditions)
	a.serial++
	e := &expansion{
		name: strings.ToUpper(l.operation), size: cmp.Or(l.suffix, "w"), unique: "_" + strconv.Itoa(a.serial),
		arguments: macroArguments(l.rest), at: m.pos, motorola: a.motorola,
	}
	a.expansions = append(a.expansions, e)
	for _, text := range m.body {
		e.at.Line++
		text = e.substitute(text)
		if e.left || a.ended || !a.goesOn(a.reader.Spend(1, len(text))) {
			break
		}
		a.statement(text)
	}
	a.expansions = a.expansions[:len(a.expansions)-1]
	if e.left {
		a.conditions = a.conditions[:min(open, len(a.conditions))]
	}
}

// macroArguments splits at commas. Angle brackets keep commas and blanks in an argument, and are dropped.
func macroArguments(text string) (arguments []string) {
	for more := !isComment(text); more; {
		var argument string
		argument, text = cutArgument(text)
		arguments = append(arguments, argument)
		text, more = strings.CutPrefix(text, ",")
		text = trim(text)
	}
	return arguments
}

func cutArgument(text string) (argument, rest string) {
	if strings.HasPrefix(text, "<") {
		argument, rest, _ = strings.Cut(text[1:], ">")
		return argument, rest
	}
	end := endOfArgument(text)
	return text[:end], text[end:]
}

func endOfArgument(text string) int {
	quoted := false
	for i, c := range []byte(text) {
		if quoted = quoted != (c == '\''); !quoted && (c == ',' || c == ';' || isBlank(c)) {
			return i
		}
	}
	return len(text)
}

// substitute replaces \0 by the size, \@ by a number unique to this use, and \1 to \9 and \A to \Z by the arguments.
func (e *expansion) substitute(text string) string {
	var result strings.Builder
	quoted := false
	for result.Len() <= limits.ExpandedBytes {
		before, after, _ := strings.Cut(text, `\`)
		if after == "" {
			return result.String() + text
		}
		result.WriteString(before)
		quoted = quoted != (strings.Count(before, "'")%2 == 1)
		switch n, err := strconv.ParseUint(after[:1], 36, 8); {
		case after[0] == '@':
			result.WriteString(e.unique)
		case err != nil, e.motorola && n > 9: // there a letter starts a local label
			result.WriteString(`\` + after[:1])
		case n == 0:
			result.WriteString(e.size)
		case int(n) > len(e.arguments):
		case quoted && !e.motorola:
			result.WriteString(capitalized(e.arguments[n-1]))
		default:
			result.WriteString(e.arguments[n-1])
		}
		text = after[1:]
	}
	return result.String()
}

// capitalized is an argument as EASy68K holds it, in upper case outside its own quotes. That shows only within a string.
func capitalized(argument string) string {
	text, quoted := []byte(argument), false
	for i, c := range text {
		quoted = quoted != (c == '\'')
		if !quoted && 'a' <= c && c <= 'z' {
			text[i] = c - 'a' + 'A'
		}
	}
	return string(text)
}
