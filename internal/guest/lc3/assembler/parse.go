package assembler

import (
	"slices"

	"perf/internal/guest/lc3/isa"
)

// statement is a line that holds a label, a mnemonic or both.
type statement struct {
	line     int
	lastLine int // later only if its string runs over several
	label    token
	mnemonic token
	operands []token
	form     *isa.Form // nil for a directive
	broken   bool      // its error is already reported

	address int // as labels count, which in PennSim is not always where the word is loaded
}

func (s *statement) is(directive string) bool { return s.mnemonic.name == directive }

func (a *assembly) parse() {
	warned, ended := false, false
	lines := a.unit.Source.Lines()
	for next := 0; next < len(lines) && !a.log.Stopped(); {
		line, count := lines[next], 1
		if a.isTextbooks() && !ended {
			line, count = withRestOfString(lines[next:])
		}
		s, tokens := &statement{line: next + 1, lastLine: next + count}, a.scan(line)
		next += count
		if ended && (len(tokens) == 0 || tokens[0].name != orig) {
			continue
		}
		if !warned {
			warned = a.warnOfNoBreakSpace(s, line)
		}
		switch {
		case len(tokens) == 0:
		case a.isTextbooks() && len(a.statements) == 0 && !slices.ContainsFunc(tokens, a.isNoLabel):
			// lc3as takes plain words above the .ORIG, such as a name that has lost its semicolon, for labels.
		case len(tokens) == 1 && tokens[0].kind == quoted && a.Dialect == PennSim:
			a.warnf(s, tokens[0], "PennSim ignores a string that is alone on its line").WithHint("put .STRINGZ before it")
		default:
			s.broken = !a.parseStatement(s, tokens)
			if s.broken {
				a.doubtful[tokens[0].name] = true
			}
			a.statements = append(a.statements, s)
			ended = a.isTextbooks() && s.is(end) // it reads nothing more, until another .ORIG
		}
	}
}

func (a *assembly) parseStatement(s *statement, tokens []token) bool {
	switch first := tokens[0]; {
	case first.hasColon() && len(tokens) > 1 && a.isMnemonic(first) && a.match(&statement{mnemonic: first}):
		a.warnf(s, first, "%s is an instruction, so PennSim assembles it here and defines no label", first.name).WithHint("choose another name")
		bare := &statement{line: s.line, mnemonic: first, form: a.forms[first.name][0]}
		a.statements, tokens = append(a.statements, bare), tokens[1:]
	case first.hasColon() && len(tokens) == 1, a.isReference(first) && a.isLabel(first.name) && first.name[0] != '.', a.isLabelLikeNumber(first):
		s.label, tokens = first, tokens[1:]
	}
	if len(tokens) == 0 {
		return true
	}
	if i := slices.IndexFunc(tokens, a.isNonsense); i >= 0 {
		a.explainToken(s, tokens, i)
		return false
	}
	if !a.isMnemonic(tokens[0]) || len(tokens) > 1 && a.takesPlaceOfLabel(s, tokens) {
		a.explainLine(s, tokens)
		return false
	}
	s.mnemonic, s.operands = tokens[0], tokens[1:]
	if !a.match(s) {
		a.explainOperands(s)
		return false
	}
	return true
}

// isLabelLikeNumber reports a word such as B1, which the textbook's tools and complx let a line start with.
func (a *assembly) isLabelLikeNumber(t token) bool {
	return (a.isTextbooks() || a.Dialect == Complx) && t.kind == number && isWord(t.name) && startsWithNoDigit(t.name)
}

func (a *assembly) isNoLabel(t token) bool { return !a.isReference(t) || !isWord(t.name) }

// isNonsense reports a token that could stand nowhere. lc3tools takes nearly anything for a label.
func (a *assembly) isNonsense(t token) bool {
	return t.kind == tooLarge || t.kind == word && !a.isMnemonic(t) && (a.Dialect != LC3Tools && !isWord(t.name) || t.name[0] == '.')
}

// takesPlaceOfLabel reports a line such as "SUB ADD R0, R0, R1".
func (a *assembly) takesPlaceOfLabel(s *statement, tokens []token) bool {
	wantsLabel := slices.ContainsFunc(a.forms[tokens[0].name], func(f *isa.Form) bool { return f.Op == isa.Branch || f.Op == isa.Call })
	return tokens[0].hasColon() || !s.label.present() && a.isMnemonic(tokens[1]) && !wantsLabel && tokens[0].name[0] != '.'
}

// match reports whether the operands are of the kinds that the mnemonic takes, and chooses its form.
func (a *assembly) match(s *statement) bool {
	for _, form := range a.forms[s.mnemonic.name] {
		if slices.EqualFunc(form.Fields, s.operands, a.fits) {
			s.form = form
			return true
		}
	}
	if s.is(blkw) && len(s.operands) == 2 && a.isTextbooks() { // a count, and what to fill with
		return s.operands[0].kind == number && s.operands[1].kind == number
	}
	if s.is(end) || len(s.operands) != 1 {
		return s.is(end) && (len(s.operands) == 0 || a.isTextbooks())
	}
	switch operand := s.operands[0]; s.mnemonic.name {
	case orig, blkw:
		return operand.kind == number
	case fill:
		return operand.kind == number || a.isReference(operand)
	case stringz:
		if operand.kind == word && a.Dialect == LC3Tools {
			s.operands[0].words = cString(operand.text)
			return true
		}
		return operand.kind == quoted
	default:
		return false
	}
}

func (a *assembly) fits(field isa.Field, operand token) bool {
	switch field.Kind {
	case isa.Register:
		return operand.kind == register
	case isa.Relative:
		return a.isReference(operand) || operand.kind == number && a.Dialect != PennSim
	default:
		return operand.kind == number
	}
}

func (a *assembly) isReference(t token) bool { return t.kind == word && !a.isMnemonic(t) }
