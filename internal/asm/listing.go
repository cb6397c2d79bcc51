package asm

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"perf/internal/source"
)

// Grammar divides the first lines of a source that has assembled, with the scanner that read them.
// Both lists are in reading order, and a comment of several lines has a field for each.
// The listing drops empty comments, and fills in each statement's Pos and Comment.
type Grammar func(src *source.File, lines int) (statements []Statement, comments []Field)

// Listing is one source, divided into statements and comments.
// The dividing waits until someone asks, so a plain run spends neither time nor memory on it.
type Listing struct {
	Source   *source.File
	Compiled bool // it is C, which has comments and no statements

	grammar  Grammar
	lastLine int // that the assembler read

	once       sync.Once
	statements []Statement
	comments   []Field
}

// NewListing makes the listing of a source that is read to its end.
func NewListing(src *source.File, grammar Grammar) *Listing {
	return &Listing{Source: src, grammar: grammar, lastLine: len(src.Lines())}
}

// EndAt records that an END stopped the assembler on this line. People write notes below it, so all of that is comment.
func (l *Listing) EndAt(line int) { l.lastLine = line }

// Statements returns the statements in reading order. Callers must not change them.
func (l *Listing) Statements() []Statement {
	l.once.Do(l.divide)
	return l.statements
}

// Comments returns the comments in reading order, with their markers, and a field for each line of a long one.
func (l *Listing) Comments() []Field {
	l.once.Do(l.divide)
	return l.comments
}

// StatementsOn returns the statements that start on a line.
func (l *Listing) StatementsOn(line int) []Statement {
	statements := l.Statements()
	byLine := func(s Statement, line int) int { return cmp.Compare(s.Pos.Line, line) }
	from, _ := slices.BinarySearchFunc(statements, line, byLine)
	to, _ := slices.BinarySearchFunc(statements, line+1, byLine)
	return statements[from:to:to]
}

// WithoutComments returns text that assembles to the same program, with every line in its place.
func (l *Listing) WithoutComments() string {
	lines := slices.Clone(l.Source.Lines())
	for _, comment := range slices.Backward(l.Comments()) {
		line := &lines[comment.Line-1]
		before, after := (*line)[:comment.Start()], (*line)[comment.End():]
		if after == "" {
			*line = strings.TrimRight(before, " \t")
		} else {
			*line = before + " " + after // a comment parts the words beside it
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func (l *Listing) divide() {
	statements, comments := l.grammar(l.Source, l.lastLine)
	for i := range statements {
		first, _ := statements[i].bounds()
		statements[i].Pos = source.Pos{Source: l.Source, Line: first.Line, Column: first.Column}
	}
	l.statements = statements
	l.comments = slices.DeleteFunc(comments, func(c Field) bool { return c.Text == "" })
	for i, text := range l.Source.Lines()[l.lastLine:] {
		if text != "" {
			l.comments = append(l.comments, Field{Line: l.lastLine + i + 1, Column: 1, Text: text})
		}
	}
	l.attachComments()
}

func (l *Listing) attachComments() {
	for i := range l.statements {
		_, last := l.statements[i].bounds()
		at, _ := slices.BinarySearchFunc(l.comments, last, compareFields)
		if at == len(l.comments) || l.comments[at].Line != last.Line {
			continue
		}
		if i+1 < len(l.statements) {
			if next, _ := l.statements[i+1].bounds(); compareFields(next, l.comments[at]) < 0 {
				continue
			}
		}
		l.statements[i].Comment = l.comments[at]
	}
}

func compareFields(x, y Field) int { return cmp.Or(x.Line-y.Line, x.Column-y.Column) }

// Listing returns the listing of a source, or nil if the program was not made from it.
func (p *Program) Listing(src *source.File) *Listing {
	for _, listing := range p.Listings {
		if listing.Source == src {
			return listing
		}
	}
	return nil
}

// IsCompiled reports whether a source's code was written by a compiler.
func (p *Program) IsCompiled(src *source.File) bool {
	listing := p.Listing(src)
	return listing != nil && listing.Compiled
}
