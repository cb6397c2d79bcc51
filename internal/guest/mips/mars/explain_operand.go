package mars

import (
	"maps"
	"slices"
	"strings"

	"perf/internal/guest/mips/isa"
	"perf/internal/source"
)

func (u *unit) reportOperandToken(l *line, t token) {
	d := u.errorf(l, t, "%s cannot be part of an operand here", clip(t.text))
	switch {
	case t.is("+") || t.is("-"):
		d.WithHint("the only arithmetic is label+4 or label+-4; a number has 32 bits, and its sign goes right before its digits")
	case t.is("*") || t.is("/"):
		d.WithHint("SPIM does arithmetic only in data and after =: write SIZE = 4*10 above, and use SIZE; a comment starts with #")
	case t.is(":"):
		d.WithHint("a label has a colon only where it is defined, at the start of a line")
	case t.kind == stringToken:
		d.WithHint("a character goes between single quotes; a string goes in .data, with a label")
	case t.kind == parameterToken:
		d.WithHint("%% marks a macro's parameter; a register starts with $, and la loads an address")
	}
}

func (u *unit) reportBase(l *line, tokens []token) {
	if len(tokens) > 1 && tokens[1].kind == nameToken && u.reportRegister(l, tokens[1]) {
		return
	}
	u.errorf(l, tokens[0], "parentheses must hold one register, as in 4($sp)")
}

// reportRegister explains a name that was meant to be a register, if it looks like one.
func (u *unit) reportRegister(l *line, t token) bool {
	meant := "$" + strings.TrimPrefix(strings.ToLower(t.text), "$")
	kind, _ := u.classify(meant)
	if t.text[0] != '$' && kind != generalToken && kind != floatToken {
		return false
	}
	d := u.errorf(l, t, "%s is not a register", clip(t.text))
	letterForZero := strings.ReplaceAll(meant, "o", "0")
	switch {
	case kind == generalToken || kind == floatToken:
		d.WithHint("did you mean %s?", meant)
	case meant == "$s8":
		d.WithHint("MARS calls that register $fp")
	case generalRegisters[letterForZero] != 0:
		d.WithHint("did you mean %s?", isa.Register(generalRegisters[letterForZero]))
	case strings.ContainsAny(meant, "0123456789") || source.Closest(meant, maps.Keys(generalRegisters)) == "":
		d.WithHint("there are $v0-$v1, $a0-$a3, $t0-$t9, $s0-$s7, $zero, $sp, $fp, $gp, $ra and $f0-$f31")
	default:
		d.Suggest(meant, maps.Keys(generalRegisters))
	}
	return true
}

// reportOperands explains why no form of an instruction fits.
func (u *unit) reportOperands(l *line, mnemonic token, forms []form, operands []operand) {
	if u.reportRange(l, mnemonic, forms, operands) {
		return
	}
	for i, o := range operands {
		takesLabel := func(f form) bool { return len(f.operands) == len(operands) && f.operands[i].fits(o) }
		if o.first.kind == nameToken && !slices.ContainsFunc(forms, takesLabel) && u.reportRegister(l, o.first) {
			return
		}
	}
	name := u.fold(mnemonic.text)
	var spellings []string
	for _, f := range forms {
		if spelling := f.spelling(name); !slices.Contains(spellings, spelling) {
			spellings = append(spellings, spelling)
		}
	}
	hint := "write " + strings.Join(spellings, "  or  ")
	if len(operands) == 2 {
		hint += operandAdvice(name, operands[1])
	}
	u.errorf(l, mnemonic, "%s does not take these operands", name).WithHint("%s", hint)
}

func operandAdvice(mnemonic string, src operand) string {
	switch {
	case mnemonic == "li" && src.hasLabel():
		return "; la loads a label's address, and lw the word there"
	case mnemonic == "move" && src.isNumber():
		return "; li loads a number"
	case src.first.kind == generalToken && (mnemonic == "li" || mnemonic == "la"):
		return "; move copies a register"
	case src.first.kind == generalToken && isa.Named(mnemonic) != nil && len(isa.Named(mnemonic).Fields) == 3 &&
		isa.Named(mnemonic).Fields[2].Kind == isa.Base:
		return "; an address in a register goes in parentheses: (" + src.first.text + ")"
	}
	return ""
}

// reportRange explains a number that is of the right kind but the wrong size, if there is one.
func (u *unit) reportRange(l *line, mnemonic token, forms []form, operands []operand) bool {
	for _, f := range slices.Backward(forms) {
		if !f.takes(operands, class.hasShape) {
			continue
		}
		for i, c := range f.operands {
			if o := operands[i]; !c.fits(o) {
				d := u.errorf(l, o.first, "%d is out of range: %s takes %d to %d here", int32(o.value), u.fold(mnemonic.text), classes[c].least, classes[c].most)
				if c == signed16 || c == unsigned16 {
					d.WithHint("li puts any number in a register")
				}
				return true
			}
		}
	}
	return false
}
