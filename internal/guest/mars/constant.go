package mars

import (
	"slices"

	"perf/internal/source"
	"perf/internal/sys/limits"
)

type constant struct {
	pos    source.Pos
	tokens []token
}

func (u *unit) defineConstant(l *line, directive token, operands []token) {
	if len(operands) < 2 || operands[0].kind != nameToken {
		u.errorf(l, directive, "%s needs a name that is no instruction or register, and then what it stands for", directive.text)
		return
	}
	name, meaning := operands[0], operands[1:]
	earlier, defined := u.constants[name.text]
	switch {
	case slices.ContainsFunc(meaning, func(t token) bool { return t.text == name.text }):
		u.errorf(l, name, "%s is defined in terms of itself", clip(name.text))
	case defined && !u.Unix && !slices.EqualFunc(earlier.tokens, meaning, func(a, b token) bool { return a.text == b.text }):
		u.errorf(l, name, "%s already stands for something else", clip(name.text)).WithNote(earlier.pos, "it was defined here")
	default:
		u.constants[name.text] = constant{l.at(name), meaning}
	}
}

// defineValue defines a constant as what an expression comes to now.
func (u *unit) defineValue(l *line, directive, name token, expression []token) {
	meaning := line{pos: l.pos, tokens: expression}
	u.expandConstants(&meaning)
	u.defineConstant(l, directive, append([]token{name}, u.foldArithmetic(l, meaning.tokens, false)...))
}

// replaceConstants leaves a line in its final tokens.
func (u *unit) replaceConstants(l *line) {
	u.expandConstants(l)
	_, rest, _ := splitLabel(l.tokens)
	if len(rest) > 1 && (u.DataArithmetic && rest[0].kind == directiveToken || u.CodeArithmetic && rest[0].kind == mnemonicToken) {
		operands := u.foldArithmetic(l, rest[1:], u.roleOf(rest) == lists)
		l.tokens = slices.Concat(l.tokens[:len(l.tokens)-len(rest)+1], operands)
	}
	l.tokens = u.joinSigns(l.tokens)
}

func (u *unit) expandConstants(l *line) {
	var replaced []token
	var add func(tokens []token, depth int)
	add = func(tokens []token, depth int) {
		for _, t := range tokens {
			c, defined := u.constants[t.text]
			switch {
			case l.broken:
				return
			case !defined:
				replaced = append(replaced, t)
			case depth > limits.MacroDepth:
				u.errorf(l, t, "%s is defined in terms of itself, or through over %d other names", clip(t.text), limits.MacroDepth)
				l.broken = true
			case !u.spend(0, len(c.tokens), l.origin()):
				l.broken = true
			default:
				add(placed(c.tokens, t), depth+1)
			}
		}
	}
	if len(u.constants) > 0 {
		add(l.tokens, 0)
		l.tokens = replaced
	}
}

// placed returns a copy of tokens that stands where another token stood.
func placed(tokens []token, place token) []token {
	tokens = slices.Clone(tokens)
	for i := range tokens {
		tokens[i].column = place.column
	}
	tokens[0].glued = place.glued
	return tokens
}
