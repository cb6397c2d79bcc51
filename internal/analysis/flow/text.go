package flow

import (
	"regexp"
	"slices"
	"strings"
)

// Layout is how a guest's lines are written.
type Layout struct {
	// Margin matches the labels and blanks at the start of a line.
	Margin func(line string) string

	Comments  []string // what starts one
	Separator string   // what puts a second statement on a line, or ""
	Colon     string   // what ends a label
	Blanks    bool     // operands may be parted by blanks alone
	Hex       string   // what starts a number that could be taken for a register, or ""
	Local     string   // what starts a label that is known only up to the next one without it, or ""

	// Fields, if set, says that a line is read by columns: an instruction is indented, and all after its operands is a comment.
	// It returns the length of the instruction that text starts with.
	Fields func(text string) int

	// Spell, if set, turns the disassembler's registers and numbers, in which rules write, into the source's.
	Spell func(text string, capitals bool) string
}

// Text is a line taken apart. Joined, its strings give the line again.
type Text struct {
	margin   string
	Mnemonic string // "" if the line is not understood
	gap      string
	operands string
	comment  string // with the blanks before it

	Operands []string // as they are written
}

// Split takes a line apart.
func (l *Layout) Split(line string) Text {
	t := Text{margin: l.Margin(line)}
	rest := line[len(t.margin):]
	body := strings.TrimRight(rest[:l.commentStart(rest)], " \t")
	t.comment = rest[len(body):]
	if l.Separator != "" && strings.Contains(body, l.Separator) || l.Fields != nil && t.margin == "" {
		return t
	}
	end := strings.IndexAny(body+" ", " \t")
	t.Mnemonic, t.operands = body[:end], strings.TrimLeft(body[end:], " \t")
	t.gap = body[end : len(body)-len(t.operands)]
	depth := 0
	for _, operand := range strings.FieldsFunc(t.operands, func(r rune) bool {
		depth += strings.Count("([", string(r)) - strings.Count(")]", string(r))
		return depth == 0 && (r == ',' || l.Blanks && (r == ' ' || r == '\t'))
	}) {
		t.Operands = append(t.Operands, strings.TrimSpace(operand))
	}
	return t
}

var character = regexp.MustCompile(`^'(\\?.)'|^"[^"]*"`)

func (l *Layout) commentStart(text string) int {
	if l.Fields != nil {
		return l.Fields(text)
	}
	for i := 0; i < len(text); i += max(1, len(character.FindString(text[i:]))) {
		if slices.ContainsFunc(l.Comments, func(mark string) bool { return strings.HasPrefix(text[i:], mark) }) {
			return i
		}
	}
	return len(text)
}

func (t Text) lower() string { return strings.ToLower(t.Mnemonic) }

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
