package mars

import (
	"fmt"
	"slices"
)

type macro struct {
	header     *line
	name       token
	parameters map[string]int // their positions
	arity      int
	labels     map[string]bool
	body       []*line
}

// signature tells macros apart: one name may have a definition for each number of arguments.
type signature struct {
	name  string
	arity int
}

func (u *unit) beginMacro(l *line, directive token, operands []token) {
	m := &macro{header: l, name: directive, parameters: map[string]int{}, labels: map[string]bool{}}
	u.defining = m // even a faulty macro's body is no code
	if len(operands) == 0 || operands[0].kind != nameToken {
		u.errorf(l, directive, ".macro needs a name that is no instruction or register")
		return
	}
	m.name = operands[0]
	for _, t := range operands[1:] {
		switch {
		case t.is("(") || t.is(")"):
			continue
		case t.kind != parameterToken && (t.kind != nameToken || t.text[0] != '$'):
			u.errorf(l, t, "%s cannot be a macro's parameter", clip(t.text)).WithHint("a parameter is a name after %%, such as %%value")
		}
		if _, repeated := m.parameters[t.text]; !repeated {
			m.parameters[t.text] = m.arity
		}
		m.arity++
	}
}

// record takes a line of the macro being defined.
func (u *unit) record(l *line) {
	m := u.defining
	label, rest, labelled := splitLabel(l.tokens)
	if labelled {
		m.labels[label.text] = true
	}
	switch {
	case u.roleOf(l.tokens) == endsMacro:
		u.macros[signature{m.name.text, m.arity}] = m
		u.macroNames[m.name.text] = m
		u.reader.DefineMacro(m.name.text, m.header.at(m.name))
		u.defining = nil
	case u.roleOf(rest) == beginsMacro:
		u.errorf(l, rest[0], "a macro cannot be defined inside another").
			WithNote(m.header.at(m.name), "this one has no .end_macro yet")
	default:
		m.body = append(m.body, l)
	}
}

func (u *unit) strayEndMacro(l *line, directive token, _ []token) {
	u.errorf(l, directive, "there is no .macro for this .end_macro")
}

// arguments returns those of a macro's use, which may stand in parentheses.
func arguments(operands []token) []token {
	if n := len(operands); n >= 2 && operands[0].is("(") && operands[n-1].is(")") {
		return operands[1 : n-1]
	}
	return operands
}

func (u *unit) expand(m *macro, call *line, name token, arguments []token) {
	if slices.Contains(u.expanding, call.pos) { // MARS has no conditionals, so it would never end
		u.errorf(call, name, "the macro %s uses itself", clip(name.text)).AsFatal()
		return
	}
	u.expanding = append(u.expanding, call.pos)
	u.report(call, name, u.reader.Expand(func() { u.readBody(m, call, arguments) }))
	u.expanding = u.expanding[:len(u.expanding)-1]
}

func (u *unit) readBody(m *macro, call *line, arguments []token) {
	suffix := fmt.Sprintf("_M%d", u.expansions)
	u.expansions++
	for _, original := range m.body {
		if !u.spend(1, len(original.tokens), call.origin()) {
			break
		}
		l := new(*original)
		l.tokens = slices.Clone(original.tokens)
		l.call = call
		l.macro = m
		for i := range l.tokens {
			u.substitute(m, l, &l.tokens[i], arguments, suffix)
		}
		u.replaceConstants(l)
		u.statement(l)
	}
}

func (u *unit) substitute(m *macro, l *line, t *token, arguments []token, suffix string) {
	position, isParameter := m.parameters[t.text]
	switch {
	case isParameter:
		*t = placed(arguments[position:position+1], *t)[0]
	case m.labels[t.text]:
		u.spend(0, len(t.text)/tokenBytes, l.origin())
		t.text, t.kind = t.text+suffix, nameToken
	case t.kind == parameterToken && !l.broken:
		u.errorf(l, *t, "the macro %s has no parameter %s", clip(m.name.text), clip(t.text))
		l.broken = true
	}
}

// reportArguments explains the use of a macro that fits none of its definitions.
func (u *unit) reportArguments(m *macro, l *line, name token, arguments []token) {
	d := u.errorf(l, name, "the macro %s takes %s, not %d", clip(name.text), plural(m.arity, "argument"), len(arguments)).
		WithNote(m.header.at(m.name), "it is defined here")
	if slices.ContainsFunc(arguments, func(t token) bool { return t.kind == markToken }) {
		d.WithHint("an argument is one word, number or string: %s counts as four, and -1 after a name as two", u.Address)
	}
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
