package flow

import (
	"slices"
	"strings"

	"perf/internal/asm"
)

// scope returns the line of the global label that the statement's local labels belong to, or 0.
func (s *Statement) scope() int {
	local := s.Program.language.Layout.Local
	if local == "" {
		return 0
	}
	isGlobal := func(label asm.Field) bool { return !strings.HasPrefix(label.Text, local) }
	for _, written := range slices.Backward(s.Program.listing.Statements()) {
		if written.Pos.Line <= s.Line && slices.ContainsFunc(written.Labels, isGlobal) {
			return written.Pos.Line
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
