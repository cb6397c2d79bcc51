package assembler

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
	"perf/internal/sys/lazy"
)

// This file finds the words for a line that the tool would refuse. It never decides whether it would.

// habits are other assemblers' and languages' ways of writing things.
var habits = []struct {
	pattern func() *regexp.Regexp
	hint    string
}{
	{lazy.Regexp(`(?i)^(?:#?x-|#?-0?x)([[:xdigit:]]+)$`), "a hex number has no sign: write it in decimal, as in #-1"},
	{lazy.Regexp(`(?i)^(?:#0?x|0x|\$)([[:xdigit:]]+)$`), "write x$1"},
	{lazy.Regexp(`^#?\+(\d+)$`), "write #$1"},
	{lazy.Regexp(`^-#(\d+)$`), "write #-$1"},
	{lazy.Regexp(`^#?-?$`), "write the number with no space in it, as in #-1; a comment starts with ;"},
	{lazy.Regexp(`^(//|/\*|\*|#[[:alpha:]]).*`), "a comment starts with ;"},
	{lazy.Regexp(`^#?'.*`), "there are no character constants: write the character's code, such as x41 for 'A'"},
	{lazy.Regexp(`^(\w+):(.+)$`), "put a space after $1:"},
	{lazy.Regexp(`^(\w+):$`), "a colon belongs only after a label at the start of a line"},
	{lazy.Regexp(`^:.*`), "a colon must touch its label, and a comment starts with ;"},
	{lazy.Regexp(`(?i)^RO$`), "write R0, with a zero"},
	{lazy.Regexp(`^\w+[-+*]\w+$`), "there is no arithmetic in operands, and a label has only letters, digits and _"},
	{lazy.Regexp(`(?i)^(\w+)(\.(?:fill|blkw|stringz))$`), "put a space before $2"},
}

func (a *assembly) respell(t token) string {
	for _, habit := range habits {
		if habit.pattern().MatchString(t.shown()) {
			return habit.pattern().ReplaceAllString(t.shown(), habit.hint)
		}
	}
	return ""
}

// explainToken reports a token that could stand nowhere.
func (a *assembly) explainToken(s *statement, tokens []token, i int) {
	t := tokens[i]
	if a.isMnemonic(tokens[0]) {
		s.mnemonic = tokens[0]
	} else {
		s.label = token{}
	}
	text := source.Printable(t.text)
	switch foreign := strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }); {
	case t.kind == tooLarge:
		a.errorf(s, t, "the number %s is too large: a word has 16 bits", t.shown())
	case nextQuote(text, 0) < len(text):
		d := a.errorf(s, t, "this string has no closing quotation mark")
		if _, comment, _ := strings.Cut(d.Pos.Text(), ";"); strings.Contains(comment, `"`) {
			d.Message += " before the ;"
			d.WithHint("PennSim starts a comment at a ; even inside a string: print that character as x3B instead")
		}
	case foreign >= 0:
		r, _ := utf8.DecodeRuneInString(text[foreign:])
		t.column += foreign
		if message, hint := source.Lookalike(r); message != "" {
			a.errorf(s, t, "%s", message).Hint = hint
		} else {
			if control := strings.IndexFunc(t.text, func(c rune) bool { return c < ' ' }); r == utf8.RuneError && control >= 0 {
				r = rune(t.text[control])
			}
			a.errorf(s, t, "the character %U may stand only in a comment or a string", r)
		}
	case t.name[0] == '.':
		a.errorf(s, t, "there is no directive %s", t.shown()).Hint = cmp.Or(
			source.DidYouMean(source.Closest(t.name, maps.Keys(directives))), "the directives are .ORIG, .FILL, .BLKW, .STRINGZ and .END")
	default:
		a.errorf(s, t, "%s is not a number, a register or a label", t.shown()).Hint = cmp.Or(a.respell(t), a.afterEnd())
	}
}

// afterEnd is a hint for a line that PennSim reads although the program has ended.
func (a *assembly) afterEnd() string {
	if slices.ContainsFunc(a.statements, func(s *statement) bool { return s.is(end) }) {
		return a.Tool + " reads on after .END: start this line with ; to make it a comment"
	}
	return ""
}

// explainLine reports a line with no mnemonic where one should be. The tokens are those after any label.
func (a *assembly) explainLine(s *statement, tokens []token) {
	culprit := tokens[0]
	if culprit.kind == quoted {
		a.errorf(s, culprit, "this string belongs to nothing").WithHint("put .STRINGZ before it")
		return
	}
	if !s.label.present() && (len(tokens) == 1 || a.isMnemonic(tokens[1])) {
		a.errorf(s, culprit, "%s cannot be a label: it %s", strings.TrimSuffix(culprit.shown(), ":"), a.reading(culprit)).WithHint("choose another name")
		return
	}
	if len(tokens) > 1 && a.isMnemonic(tokens[1]) && a.isReference(culprit) {
		a.errorf(s, culprit, "%s is a second label on this line", culprit.shown()).
			WithHint("a label is one word, and each needs a line of its own")
		return
	}
	// Either of the first two words may be the misspelt instruction.
	if s.label.present() && (culprit.kind != word || a.advise(s.label) != "" && len(tokens) == 1 || a.advise(culprit) == "" && len(tokens) == 1) {
		culprit, s.label = s.label, token{}
	}
	d := a.errorf(s, culprit, "%s is not an instruction", culprit.shown())
	d.Hint = cmp.Or(a.afterEnd(), a.advise(culprit))
	if d.Hint == "" && len(tokens) == 1 && tokens[0].kind == number {
		d.WithHint("to give it a value, write %s .FILL %s", culprit.shown(), tokens[0].shown())
	}
}

// reading says what a word that was meant as a label is taken for.
func (a *assembly) reading(t token) string {
	switch {
	case t.kind == register:
		return "reads as a register"
	case t.kind == number && t.name[0] == 'X':
		return "reads as a hex number"
	case t.kind == number && t.name[0] == 'B':
		return "reads as a binary number"
	case t.kind == number:
		return "is a number"
	case t.kind == quoted:
		return "is a string"
	case a.isMnemonic(t):
		return "is an instruction in " + a.Tool
	default:
		return "starts with a digit"
	}
}

// missing are instructions that people expect.
var missing = map[string]string{
	"NOP":   "PennSim has no NOP; ADD R0, R0, #0 changes only the condition codes",
	"PUTC":  "PennSim calls it OUT",
	"MOV":   "to copy a register, add zero to it: ADD R1, R0, #0",
	"SUB":   "to subtract, negate with NOT and ADD #1, then ADD",
	"MUL":   "to multiply, add in a loop",
	"OR":    "make OR from NOT and AND",
	"PUSH":  "to push R0, write ADD R6, R6, #-1 and then STR R0, R6, #0",
	"POP":   "to pop R0, write LDR R0, R6, #0 and then ADD R6, R6, #1",
	"GETS":  "for Colorado State's GETS, use --dialect colorado; other courses loop over GETC",
	"NEWLN": "for Colorado State's NEWLN, use --dialect colorado; other courses print the character 10",
	"RTS":   "did you mean RET?",
	"CALL":  "did you mean JSR?",
}

// advise says what to write in place of a word that is no instruction, or returns "".
func (a *assembly) advise(t token) string {
	if _, directive := directives["."+t.name]; directive {
		return source.DidYouMean("." + t.name)
	}
	if codes, ok := strings.CutPrefix(t.name, "BR"); ok && strings.Trim(codes, "NZP") == "" {
		ordered := strings.Map(func(r rune) rune {
			if strings.ContainsRune(codes, r-'a'+'A') {
				return r
			}
			return -1
		}, "nzp")
		return "the conditions go in the order n, z, p: write BR" + ordered
	}
	// LRD is as near to LD as to LDR, but a swap is the likelier slip.
	sameLength := slices.DeleteFunc(slices.Collect(maps.Keys(a.forms)), func(name string) bool { return len(name) != len(t.name) })
	nearest := cmp.Or(source.Closest(t.name, slices.Values(sameLength)), source.Closest(t.name, maps.Keys(a.forms)))
	if near := a.forms[nearest]; near != nil && missing[t.name] == "" {
		return source.DidYouMean(near[0].Name)
	}
	return missing[t.name]
}

// explainOperands reports operands that fit none of the mnemonic's forms.
func (a *assembly) explainOperands(s *statement) {
	name, forms := s.mnemonic.name, a.forms[s.mnemonic.name]
	if forms == nil {
		d := a.errorf(s, s.mnemonic, "wrong operands for %s", name).WithHint("write %s", strings.TrimSpace(name+" "+directives[name]))
		if s.is(blkw) && len(s.operands) == 2 {
			d.WithHint(".BLKW takes only a count, and fills with zeros")
		}
		return
	}
	culprit := s.mnemonic
	if last := forms[len(forms)-1]; len(s.operands) > len(last.Fields) {
		culprit = s.operands[len(last.Fields)]
	} else if len(s.operands) == len(last.Fields) {
		for i, field := range slices.Backward(last.Fields) {
			if !a.fits(field, s.operands[i]) {
				culprit = s.operands[i]
			}
		}
		if i := len(s.operands) - 1; culprit.column == s.operands[i].column && last.Fields[i].Kind == isa.Relative {
			a.explainTarget(s, culprit)
			return
		}
	}
	a.errorf(s, culprit, "wrong operands for %s", forms[0].Name).Hint = cmp.Or(a.respell(culprit), usage(forms))
}

// explainTarget reports something else where a label must be.
func (a *assembly) explainTarget(s *statement, operand token) {
	name := a.forms[s.mnemonic.name][0].Name
	d := a.errorf(s, operand, "%s needs a label here, and %s %s", name, operand.shown(), a.reading(operand))
	switch {
	case operand.kind == register && name == "JSR":
		d.WithHint("to call the address in a register, use JSRR")
	case operand.kind == register && strings.HasPrefix(name, "BR"):
		d.WithHint("to jump to the address in a register, use JMP")
	case operand.kind == register:
		d.WithHint("LDR and STR take an address from a register: LDR R0, %s, #0", operand.shown())
	case operand.kind == number && name == "LD":
		d.WithHint("to load a constant, give it a label: VALUE .FILL %s", operand.shown())
	case operand.kind == number:
		d.WithHint("put a label on the line that you mean, and name it here")
	}
}

func usage(forms []*isa.Form) string {
	var ways []string
	for _, form := range forms {
		var operands []string
		for i, field := range form.Fields {
			operands = append(operands, map[isa.Kind]string{
				isa.Register: fmt.Sprint("R", i+1), isa.Signed: "#number", isa.Unsigned: "x25", isa.Relative: "LABEL",
			}[field.Kind])
		}
		ways = append(ways, form.Name+" "+cmp.Or(strings.Join(operands, ", "), "with no operand"))
	}
	return "write " + strings.Join(ways, " or ")
}

func (a *assembly) explainRange(s *statement, operand token, field isa.Field, value int) {
	least, greatest := field.Range()
	switch {
	case field.Kind == isa.Register:
		a.errorf(s, operand, "there is no register %s: they are R0 to R7", operand.shown())
	case operand.kind == word:
		hint := "move the data nearer, or keep its address in a .FILL nearby"
		if s.form.Op == isa.Branch || s.form.Op == isa.Call {
			hint = "keep the address in a .FILL nearby, LD it into a register, and use JMP or JSRR"
		}
		a.errorf(s, operand, "%s is too far away: the offset is %d, and %s reaches %d to %d", operand.shown(), value, s.form.Name, least, greatest).Hint = hint
	default:
		d := a.errorf(s, operand, "%s is out of range: %s takes %d to %d", operand.shown(), s.form.Name, least, greatest)
		if negative := int(int16(value)); field.Kind == isa.Signed && negative < 0 && negative >= least {
			d.WithHint("a hex number is never negative: write #%d", negative)
		} else if field.Kind == isa.Signed && s.form.Op <= isa.And {
			d.WithHint("put the number in a .FILL, and LD it into a register first")
		}
	}
}
