package gnu

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"perf/internal/asm"
	"perf/internal/limits"
)

// statement is labels and at most one instruction or directive, without comments.
type statement struct {
	phrase
	source         *asm.Source
	line           int
	afterSemicolon bool // so perhaps meant as a comment
	cutByBar       bool // a | touches its end, so perhaps meant as an operator
	stray          rune // a character that has no place in code, or 0
}

// splitter cuts lines into statements.
type splitter struct {
	statements  []statement
	openComment asm.Pos // of the /* that is still open
	oddSpace    asm.Pos // of the first no-break space
}

const mostStatements = limits.ExpandedLines

func split(source *asm.Source, log *asm.Log) []statement {
	s := splitter{statements: make([]statement, 0, min(len(source.Lines()), mostStatements))}
	for i, text := range source.Lines() {
		if s.line(text, statement{source: source, line: i + 1}); len(s.statements) > mostStatements {
			log.Errorf(asm.Pos{Source: source, Line: i + 1}, "the file has more than the limit of %d statements", mostStatements)
			return nil
		}
	}
	log.WarnOfRepair(source)
	log.WarnOfCtrlZ(source)
	if source.BareCRs {
		log.WarnOfFile(source, "the lines end in CR alone, which GNU as would refuse", "save the file with Unix or Windows line ends")
	}
	if s.oddSpace.Line != 0 {
		log.Warnf(s.oddSpace, "this is a no-break space, which GNU as would refuse").
			WithHint("it comes with text pasted from a document: type an ordinary space")
	}
	if s.openComment.Line != 0 {
		log.Warnf(s.openComment, "this comment has no closing */, so it hides the rest of the file")
	}
	return s.statements
}

// line adds the statements of one line, each a copy of next with its own text.
func (s *splitter) line(text string, next statement) {
	var blanked []byte // a copy of text, once part of it has to become spaces
	blank := func(from, to int) int {
		if blanked == nil {
			blanked = []byte(text)
		}
		copy(blanked[from:to], strings.Repeat(" ", to-from))
		return to
	}
	start, i := 0, 0
	finish := func() {
		next.phrase = phrase{text, 1}.slice(start, i)
		if blanked != nil {
			next.phrase = phrase{string(blanked[start:i]), start + 1}.from(0)
		}
		if next.text != "" {
			s.statements = append(s.statements, next)
		}
	}
	defer finish()
	words := 0 // since the last label: # and * start a comment only before the first
	for i < len(text) && len(s.statements) <= mostStatements {
		switch c := text[i]; {
		case s.openComment.Line != 0:
			end := len(text)
			if n := strings.Index(text[i:], "*/"); n >= 0 {
				end, s.openComment = i+n+2, asm.Pos{}
			}
			i = blank(i, end)
		case isBlank(c):
			i++
		case c == '|', words == 0 && (c == '#' || c == '*'):
			next.cutByBar = c == '|' && i > 0 && !isBlank(text[i-1]) && i+1 < len(text) && !isBlank(text[i+1])
			return
		case c == '/' && strings.HasPrefix(text[i:], "/*"):
			s.openComment = asm.Pos{Source: next.source, Line: next.line, Column: i + 1}
			i = blank(i, i+2)
		case c == ';':
			finish()
			i++
			start, words, next.afterSemicolon, next.stray = i, 0, true, 0
		case c == ':' && words == 1:
			i, words = i+1, 0
		case c >= utf8.RuneSelf:
			r, n := asm.FirstRune(text[i:])
			if unicode.Is(unicode.Zs, r) {
				if s.oddSpace.Line == 0 {
					s.oddSpace = asm.Pos{Source: next.source, Line: next.line, Column: i + 1}
				}
				blank(i, i+n)
			} else if !unicode.IsLetter(r) && next.stray == 0 {
				next.stray = r
			}
			i += n
		case isNameByte(c):
			i += lengthWhile(text[i:], func(c byte) bool { return c < utf8.RuneSelf && isNameByte(c) })
			words++
		default:
			i, words = tokenEnd(text, i), 2
		}
	}
}
