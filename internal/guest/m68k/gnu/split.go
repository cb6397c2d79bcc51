package gnu

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"perf/internal/source"
	"perf/internal/sys/limits"
)

// statement is labels and at most one instruction or directive, without comments.
type statement struct {
	phrase
	source         *source.File
	line           int
	afterSemicolon bool // so perhaps meant as a comment
	cutByBar       bool // a | touches its end, so perhaps meant as an operator
	stray          rune // a character that has no place in code, or 0
}

// splitter cuts lines into statements.
type splitter struct {
	statements  []statement
	openComment source.Pos // of the /* that is still open
	oddSpace    source.Pos // of the first no-break space

	onComment func(line, from, to int) // if set, is told of the part of each comment that lies in a line
}

const mostStatements = limits.ExpandedLines

func split(src *source.File, log *source.Log) []statement {
	s := splitter{statements: make([]statement, 0, min(len(src.Lines()), mostStatements))}
	for i, text := range src.Lines() {
		s.line(text, statement{source: src, line: i + 1})
		if len(s.statements) > mostStatements {
			log.Errorf(source.Pos{Source: src, Line: i + 1}, "the file has more than the limit of %d statements", mostStatements)
			return nil
		}
	}
	log.WarnOfRepair(src)
	log.WarnOfCtrlZ(src)
	if src.BareCRs {
		log.WarnOfFile(src, "the lines end in CR alone, which GNU as would refuse", "save the file with Unix or Windows line ends")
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

// scannedLine is a line in which comments and odd spaces become blanks, so that its columns stay as they were.
type scannedLine struct {
	text    string
	blanked []byte // a copy of text, made at the first change
}

func (l *scannedLine) blank(from, to int) int {
	if l.blanked == nil {
		l.blanked = []byte(l.text)
	}
	copy(l.blanked[from:to], strings.Repeat(" ", to-from))
	return to
}

func (l *scannedLine) phrase(from, to int) phrase {
	if l.blanked != nil {
		return phrase{string(l.blanked[from:to]), from + 1}.from(0)
	}
	return phrase{l.text, 1}.slice(from, to)
}

// line adds the statements of one line, each a copy of next with its own text.
func (s *splitter) line(text string, next statement) {
	l := scannedLine{text: text}
	start, i := 0, 0
	commentStart := 0
	words := 0 // since the last label: # and * start a comment only before the first
	for i < len(text) && len(s.statements) <= mostStatements {
		switch c := text[i]; {
		case s.openComment.Line != 0:
			i = l.blank(i, s.commentEnd(text, i))
			s.noteComment(next.line, commentStart, i)
		case isBlank(c):
			i++
		case c == '|', words == 0 && (c == '#' || c == '*'):
			next.cutByBar = c == '|' && touchesBothSides(text, i)
			s.add(&next, l.phrase(start, i))
			s.noteComment(next.line, i, len(text))
			return
		case c == '/' && strings.HasPrefix(text[i:], "/*"):
			s.openComment = next.at(i)
			commentStart = i
			i = l.blank(i, i+len("/*"))
			if i == len(text) {
				s.noteComment(next.line, commentStart, i)
			}
		case c == ';':
			s.add(&next, l.phrase(start, i))
			i++
			start = i
			words = 0
			next.afterSemicolon = true
			next.stray = 0
		case c == ':' && words == 1:
			i, words = i+1, 0
		case c >= utf8.RuneSelf:
			i += s.beyondASCII(&l, &next, i)
		case isNameByte(c):
			i += lengthWhile(text[i:], func(c byte) bool { return c < utf8.RuneSelf && isNameByte(c) })
			words++
		default:
			i, words = tokenEnd(text, i), 2 // what follows is no label
		}
	}
	s.add(&next, l.phrase(start, i))
}

func (s *splitter) noteComment(line, from, to int) {
	if s.onComment != nil {
		s.onComment(line, from, to)
	}
}

func (s *splitter) add(next *statement, text phrase) {
	next.phrase = text
	if text.text != "" {
		s.statements = append(s.statements, *next)
	}
}

func (s *statement) at(index int) source.Pos {
	return source.Pos{Source: s.source, Line: s.line, Column: index + 1}
}

// commentEnd closes the open comment if this line does, and returns where the comment stops in it.
func (s *splitter) commentEnd(text string, from int) int {
	length := strings.Index(text[from:], "*/")
	if length < 0 {
		return len(text)
	}
	s.openComment = source.Pos{}
	return from + length + len("*/")
}

func touchesBothSides(text string, i int) bool {
	return i > 0 && !isBlank(text[i-1]) && i+1 < len(text) && !isBlank(text[i+1])
}

// beyondASCII takes a space for a blank, lets a letter be, and notes anything else. It returns the character's size.
func (s *splitter) beyondASCII(l *scannedLine, next *statement, i int) int {
	r, size := source.FirstRune(l.text[i:])
	if unicode.Is(unicode.Zs, r) {
		s.oddSpace = cmp.Or(s.oddSpace, next.at(i))
		l.blank(i, i+size)
	} else if !unicode.IsLetter(r) && next.stray == 0 {
		next.stray = r
	}
	return size
}
