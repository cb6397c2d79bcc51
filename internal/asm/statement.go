package asm

import "perf/internal/source"

// Field is a piece of one line, exactly as it is written. The zero value stands for a field that is absent.
type Field struct {
	Line, Column int // from 1; the column counts bytes
	Text         string
}

// FieldAt returns the bytes of a line from one offset up to another.
func FieldAt(src *source.File, line, from, to int) Field {
	return Field{Line: line, Column: from + 1, Text: src.Lines()[line-1][from:to]}
}

// Start is the offset of the field in its line.
func (f Field) Start() int { return f.Column - 1 }

// End is the offset after the field.
func (f Field) End() int { return f.Start() + len(f.Text) }

// Kind says what a statement's mnemonic names.
type Kind uint8

// The kinds of statement.
const (
	LabelsOnly  Kind = iota // it has no mnemonic and no operands
	Instruction             // pseudo-instructions too
	Directive               // data, definitions, and structured statements such as .IF
	MacroUse
	Unknown // only substitution gives it a meaning, or it lies in a conditional that is skipped
)

// Statement is a statement as it is written, before any macro or constant is replaced.
// Those in a macro's definition or a skipped conditional are statements too, though no span points to them.
type Statement struct {
	Pos  source.Pos // of its first field
	Kind Kind

	Labels   []Field // without their colons; also the name that EQU, PROC and the like define
	Mnemonic Field   // with its size; absent from a line of data that continues the list above
	Operands []Field // without the commas and blanks between them
	Comment  Field   // the one that follows it on its last line, with its marker
}

// bounds returns the first and the last field of the statement's code.
func (s *Statement) bounds() (first, last Field) {
	for _, fields := range [][]Field{s.Labels, {s.Mnemonic}, s.Operands} {
		if len(fields) == 0 || fields[0].Line == 0 {
			continue
		}
		if first.Line == 0 {
			first = fields[0]
		}
		last = fields[len(fields)-1]
	}
	return first, last
}

// Macro is a macro that was defined.
type Macro struct {
	Name string
	Pos  source.Pos
}
