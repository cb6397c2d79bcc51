package flow

import "strings"

// scope returns the line of the global label that the statement's local labels belong to, or 0.
func (s *Statement) scope() int {
	layout := s.Program.language.Layout
	if layout.Local == "" {
		return 0
	}
	for line := s.Line; line > 0; line-- {
		if label := strings.TrimSpace(layout.Margin(s.Program.Source.Lines()[line-1])); label != "" && !strings.HasPrefix(label, layout.Local) {
			return line
		}
	}
	return 0
}

// SharesScope reports whether a local label means the same at both statements.
func (s *Statement) SharesScope(other *Statement) bool { return s.scope() == other.scope() }

// CanBeWrittenAt reports whether the statement's operands would name the same things on another's line.
func (s *Statement) CanBeWrittenAt(other *Statement) bool {
	local := s.Program.language.Layout.Local
	for _, word := range strings.FieldsFunc(s.operands, func(r rune) bool { return strings.ContainsRune("#(,+-*/\\&!|^~<> \t", r) }) {
		if local != "" && strings.HasPrefix(word, local) {
			return s.SharesScope(other)
		}
	}
	return true
}
