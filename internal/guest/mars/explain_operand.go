package mars

import (
	"slices"
	"strings"
)

func (u *unit) reportOperandToken(l *line, t token) {
	d := u.errorf(l, t, "%s cannot be part of an operand here", clip(t.text))
	switch {
	case t.is("+") || t.is("-"):
		d.WithHint("%s; a number has 32 bits, and its sign goes right before its digits", u.Arithmetic)
	case t.kind == wideToken:
		d.WithHint("a number has 32 bits, with its sign: from 2147483648 up, write it in hexadecimal")
	case (t.is("*") || t.is("/")) && !u.CodeArithmetic:
		d.WithHint("%s does arithmetic only in data and after =: write SIZE = 4*10 above, and use SIZE; a comment starts with #", u.Tool)
	case t.is("*") || t.is("/"):
		d.WithHint("only numbers can be multiplied and divided; a comment starts with #")
	case t.is(":"):
		d.WithHint("a label has a colon only where it is defined, at the start of a line")
	case t.kind == stringToken:
		d.WithHint("a character goes between single quotes; a string goes in .data, with a label")
	case t.kind == parameterToken:
		d.WithHint("%s", u.Percent)
	}
}

func (u *unit) reportBase(l *line, tokens []token) {
	if len(tokens) > 1 && tokens[1].kind == nameToken && u.reportRegister(l, tokens[1]) {
		return
	}
	u.errorf(l, tokens[0], "parentheses must hold one register, as in %s", u.Address)
}

// reportRegister explains a name that was meant to be a register, if it looks like one.
func (u *unit) reportRegister(l *line, t token) bool {
	hint := u.Register(t.text)
	if hint != "" {
		u.errorf(l, t, "%s is not a register", clip(t.text)).WithHint("%s", hint)
	}
	return hint != ""
}

// reportOperands explains why no form of an instruction fits.
func (u *unit) reportOperands(l *line, mnemonic token, operands []Operand) {
	name := u.fold(mnemonic.text)
	forms := u.Forms[name]
	if u.reportRange(l, name, operands) {
		return
	}
	for i, o := range operands {
		takesLabel := func(form []*Class) bool { return len(form) == len(operands) && form[i].fits(o) }
		if o.first.kind == nameToken && !slices.ContainsFunc(forms, takesLabel) && u.reportRegister(l, o.first) {
			return
		}
	}
	var spellings []string
	for _, form := range forms {
		if spelling := spell(name, form); !slices.Contains(spellings, spelling) {
			spellings = append(spellings, spelling)
		}
	}
	hint := "write " + strings.Join(spellings, "  or  ")
	if advice := u.Operands(name, operands); advice != "" {
		hint += "; " + advice
	}
	u.errorf(l, mnemonic, "%s does not take these operands", name).WithHint("%s", hint)
}

func spell(mnemonic string, form []*Class) string {
	names := make([]string, len(form))
	for i, c := range form {
		names[i] = c.Name
	}
	return strings.TrimSpace(mnemonic + " " + strings.Join(names, ", "))
}

// reportRange explains a number that is of the right kind but the wrong size, if there is one.
func (u *unit) reportRange(l *line, mnemonic string, operands []Operand) bool {
	for _, form := range slices.Backward(u.Forms[mnemonic]) {
		if !slices.EqualFunc(form, operands, (*Class).hasShape) {
			continue
		}
		for i, c := range form {
			if o := operands[i]; !c.fits(o) {
				d := u.errorf(l, o.first, "%d is out of range: %s takes %d to %d here", int32(o.Value), mnemonic, c.Least, c.Most)
				d.Hint = c.Hint
				return true
			}
		}
	}
	return false
}
