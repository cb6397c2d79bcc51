package gnu

import (
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
)

// grammar divides the files of one unit. It holds the names, in lower case, of all the macros that the unit defined.
type grammar map[string]bool

func (g grammar) divide(src *source.File, lines int) (statements []asm.Statement, comments []asm.Field) {
	s := splitter{onComment: func(line, from, to int) {
		comments = append(comments, asm.FieldAt(src, line, from, to))
	}}
	for i, text := range src.Lines()[:lines] {
		s.statements = s.statements[:0]
		s.line(text, statement{source: src, line: i + 1})
		for _, written := range s.statements {
			statements = append(statements, g.fields(written))
		}
	}
	return statements, comments
}

func (g grammar) fields(s statement) (divided asm.Statement) {
	field := func(p phrase) asm.Field {
		return asm.FieldAt(s.source, s.line, p.column-1, p.column-1+len(p.text))
	}
	rest := s.phrase
	word, arguments := rest.cutWord()
	for word.text != "" && strings.HasPrefix(arguments.text, ":") {
		divided.Labels = append(divided.Labels, field(word))
		rest = arguments.from(len(":"))
		word, arguments = rest.cutWord()
	}
	if rest.text == "" {
		return divided
	}
	divided.Kind = g.kindOf(strings.ToLower(word.text))
	if word.text != "" && strings.HasPrefix(arguments.text, "=") {
		divided.Kind = asm.Directive
		divided.Labels = append(divided.Labels, field(word))
		length := lengthWhile(arguments.text, func(c byte) bool { return c == '=' })
		word, arguments = arguments.slice(0, length), arguments.from(length)
	}
	divided.Mnemonic = field(word)
	operands := slices.Collect(arguments.items)
	if divided.Kind == asm.MacroUse {
		operands = slices.Collect(splitArguments(arguments))
	}
	for _, operand := range operands {
		divided.Operands = append(divided.Operands, field(operand))
	}
	return divided
}

// cutWord is cutName for text that may still hold a macro's \name, \@ and \().
func (p phrase) cutWord() (word, rest phrase) {
	end := 0
	for {
		end += lengthWhile(p.text[end:], isNameByte)
		switch after := p.text[end:]; {
		case strings.HasPrefix(after, `\()`):
			end += len(`\()`)
		case strings.HasPrefix(after, `\@`):
			end += len(`\@`)
		case strings.HasPrefix(after, `\`):
			end++
		default:
			return p.slice(0, end), p.from(end)
		}
	}
}

// kindOf tries a name's meanings in the order that [unit.statement] does.
func (g grammar) kindOf(name string) asm.Kind {
	_, isInstruction := findSpelling(name)
	switch {
	case directives[name] != nil:
		return asm.Directive
	case g[name]:
		return asm.MacroUse
	case isInstruction:
		return asm.Instruction
	case dotless[name] != "" || strings.HasPrefix(name, ".cfi_"):
		return asm.Directive
	}
	return asm.Unknown
}

// readFile assembles a file and lists it. A compiler's output is not listed, since nobody wrote it.
func (u *unit) readFile(f *frame) {
	if u.lines.Main != nil && f.source == u.source {
		u.run(f)
		return
	}
	listing := u.reader.List(f.source, u.grammar.divide)
	u.run(f)
	if u.ended {
		listing.EndAt(f.statements[f.next-1].line)
	}
}
