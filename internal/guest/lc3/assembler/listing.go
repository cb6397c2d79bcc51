package assembler

import (
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
)

// listing lists a file that has assembled.
func (a *assembly) listing() *asm.Listing {
	listing := asm.NewListing(a.unit.Source, a.divide)
	// Neither tool stops at .END. But a word below it is a label that nothing uses, and was meant as a note.
	for _, s := range slices.Backward(a.statements) {
		if s.is(end) {
			listing.EndAt(s.line)
		}
		if s.mnemonic.present() || a.labels[a.key(s.label)].used {
			break
		}
	}
	return listing
}

func (d *Dialect) divide(src *source.File, lines int) (statements []asm.Statement, comments []asm.Field) {
	a := &assembly{Dialect: d, unit: &Unit{Source: src}, log: &source.Log{}, doubtful: map[string]bool{}}
	a.parse()
	hasCode, inString := map[int]bool{}, map[int]bool{}
	for _, s := range a.statements {
		if s.line > lines {
			break
		}
		statements = append(statements, s.fields(src))
		hasCode[s.line] = true
		for line := s.line + 1; line <= s.lastLine; line++ {
			inString[line] = true
		}
	}
	for i, text := range src.Lines()[:lines] {
		start := len(text) - len(strings.TrimLeft(text, " \t")) // PennSim ignores a string that is alone
		if hasCode[i+1] {
			start = len(d.withoutComment(text))
		}
		if inString[i+1] {
			rest := `"` + text
			start = commentStart(rest) - 1
		}
		comments = append(comments, asm.FieldAt(src, i+1, start, len(text)))
	}
	return statements, comments
}

func (s *statement) fields(src *source.File) (divided asm.Statement) {
	field := func(t token) asm.Field {
		length := len(strings.TrimSuffix(t.text, ":"))
		if t.kind == quoted {
			length = len(t.text) + len(`""`)
		}
		end := min(t.column-1+length, len(src.Lines()[s.line-1])) // lc3tools needs no closing quote
		return asm.FieldAt(src, s.line, t.column-1, end)
	}
	if s.label.present() {
		divided.Labels = []asm.Field{field(s.label)}
	}
	if !s.mnemonic.present() {
		return divided
	}
	divided.Kind = asm.Directive
	if s.form != nil {
		divided.Kind = asm.Instruction
	}
	divided.Mnemonic = field(s.mnemonic)
	for _, operand := range s.operands {
		divided.Operands = append(divided.Operands, field(operand))
	}
	return divided
}
