package flow

import (
	"slices"
	"strings"

	"perf/internal/asm"
)

// Layout is what must be known to write a line for a guest. Reading one is its assembler's job.
type Layout struct {
	Comments []string // what starts one; the first is the usual
	Colon    string   // what ends a label
	Spaced   bool     // a comma is usually followed by a blank
	Hex      string   // what starts a number that could be taken for a register, or ""
	Local    string   // what starts a label that is known only up to the next one without it, or ""

	// Spell, if set, turns the disassembler's registers and numbers, in which rules write, into the source's.
	Spell func(text string, capitals bool) string
}

// Text is a line taken apart. Joined, its strings give the line again.
type Text struct {
	margin   string // the labels and blanks before the mnemonic
	Mnemonic string // "" unless the line is one whole statement
	gap      string
	operands string
	comment  string // with the blanks before it

	Operands []string // as they are written
}

// textOn takes a line apart where its assembler did, and says what its mnemonic names.
func textOn(listing *asm.Listing, number int) (Text, asm.Kind) {
	statements := slices.DeleteFunc(slices.Clone(listing.StatementsOn(number)), func(s asm.Statement) bool {
		return s.Kind == asm.LabelsOnly
	})
	if len(statements) != 1 || statements[0].Mnemonic.Line != number {
		return Text{}, asm.Unknown
	}
	s, line := statements[0], listing.Source.Lines()[number-1]
	t := Text{margin: line[:s.Mnemonic.Start()], Mnemonic: s.Mnemonic.Text}
	from, to := s.Mnemonic.End(), s.Mnemonic.End()
	for i, operand := range s.Operands {
		if operand.Line != number {
			return Text{}, asm.Unknown
		}
		if i == 0 {
			from = operand.Start()
		}
		to = operand.End()
		t.Operands = append(t.Operands, operand.Text)
	}
	t.gap = line[s.Mnemonic.End():from]
	t.operands = line[from:to]
	t.comment = line[to:]
	return t, s.Kind
}

// splitDisassembly takes apart what every disassembler writes: a mnemonic, a blank, and operands with commas between.
func splitDisassembly(instruction string) (op string, args []string) {
	op, operands, _ := strings.Cut(instruction, " ")
	depth := 0
	for _, operand := range strings.FieldsFunc(operands, func(r rune) bool {
		depth += strings.Count("([", string(r)) - strings.Count(")]", string(r))
		return depth == 0 && r == ','
	}) {
		args = append(args, strings.TrimSpace(operand))
	}
	return strings.ToLower(op), args
}

// Instruction returns the line without its labels and comment.
func (t Text) Instruction() string { return t.With(t.Operands...) }

// With returns the instruction with other operands.
func (t Text) With(operands ...string) string {
	return strings.TrimSpace(t.Mnemonic + " " + strings.Join(operands, ","))
}

// Label returns the last operand as it is written, which is where a branch names its target.
func (t Text) Label() string {
	if len(t.Operands) == 0 {
		return ""
	}
	return t.Operands[len(t.Operands)-1]
}
