package easy

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// value is the result of an expression.
type value struct {
	number int32
	above  bool // every symbol in it is defined above, so both passes know it
}

func (v value) within(least, most int32) bool {
	return v.above && least <= v.number && v.number <= most
}

// The binary operators, loosest first.
var precedence = [][]string{{"+", "-"}, {"*", "/", `\`}, {"&", "!", "|", "^"}, {"<<", ">>"}}

type expression struct {
	*assembler
	whole, text string
	depth       int
	above, bad  bool
}

// evaluate reports a faulty expression, and gives it a value that leads to no further errors.
func (a *assembler) evaluate(text string) (v value, ok bool) {
	e := expression{assembler: a, whole: text, text: text, above: true}
	v.number = e.binary(0)
	if e.text != "" {
		e.unexpected()
	}
	v.above = e.above && !e.bad
	return v, !e.bad
}

// known evaluates what decides an address, and so cannot wait for the second pass.
func (a *assembler) known(text string) int32 {
	v, ok := a.evaluate(text)
	if ok && !v.above && !a.motorola {
		a.errorf("the symbols in %s must be defined above this line", text)
	}
	return v.number
}

func (e *expression) fail(hint, format string, args ...any) {
	if !e.bad {
		e.errorAt(e.whole, format, args...).WithHint("%s", hint)
	}
	e.bad, e.text = true, ""
}

func (e *expression) unexpected() {
	r, _ := source.FirstRune(e.text)
	switch message, hint := source.Lookalike(r); {
	case message != "":
		e.fail(hint, "%s", message)
	case e.text == "":
		e.fail("a blank ends the operands, unless it is beside a comma", "a value is missing in %q", e.whole)
	case r == '"':
		e.fail("use single quotes", "EASy68K has no strings in double quotes")
	case strings.HasPrefix(e.whole, "%") && len(e.whole) > 1 && isLetter(e.whole[1]):
		e.fail("write "+e.whole[1:], "a register has no %% in EASy68K")
	case strings.Contains(strings.ToLower(e.whole), "0x"):
		e.fail("a hexadecimal number starts with $", "cannot read %s", e.whole)
	default:
		e.fail("", "cannot read %s: %q is out of place", e.whole, r)
	}
}

func (e *expression) accept(tokens ...string) string {
	for _, token := range tokens {
		if rest, ok := strings.CutPrefix(e.text, token); ok {
			e.text = rest
			return token
		}
	}
	return ""
}

func (e *expression) binary(level int) int32 {
	precedence := precedence
	if e.motorola {
		precedence = motorolaPrecedence
	}
	if level == len(precedence) {
		return e.unary()
	}
	x := e.binary(level + 1)
	for operator := e.accept(precedence[level]...); operator != ""; operator = e.accept(precedence[level]...) {
		x = e.apply(operator, x, e.binary(level+1))
	}
	return x
}

func (e *expression) apply(operator string, x, y int32) int32 {
	if holds := relations[operator]; holds != nil {
		return truth(holds(int32(cmp.Compare(x, y))))
	}
	switch operator {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "&":
		return x & y
	case "!", "|":
		return x | y
	case "^":
		return x ^ y
	case "<<":
		return x << uint32(y)
	case ">>":
		return int32(uint32(x) >> uint32(y))
	}
	switch {
	case y != 0 && operator == "/":
		return x / y
	case y != 0:
		return x % y
	case e.final || e.above:
		e.fail("", "%s divides by zero", e.whole)
	}
	return 0
}

func (e *expression) unary() int32 {
	e.depth++
	if e.depth > limits.ExpressionDepth {
		e.fail("", "%s", asm.ExpressionTooDeep().Message)
		return 0
	}
	defer func() { e.depth-- }()
	switch e.accept("-", "~", "(", "*", "$", "%", "@") {
	case "-":
		return -e.unary()
	case "~":
		return ^e.unary()
	case "(":
		x := e.binary(0)
		if e.accept(")") == "" {
			e.unexpected()
		}
		return x
	case "*":
		return int32(e.location)
	case "$":
		return e.number(16)
	case "%":
		return e.number(2)
	case "@":
		return e.number(8)
	}
	if strings.HasPrefix(e.text, "'") {
		return e.characters()
	}
	if name, rest := cutName(e.text); name != "" {
		e.text = rest
		return e.symbol(name)
	}
	return e.number(10)
}

func (e *expression) number(base int) int32 {
	digits := "0123456789abcdef"[:base]
	rest := strings.TrimLeft(e.text, digits+strings.ToUpper(digits))
	written := e.text[:len(e.text)-len(rest)]
	e.text = rest
	if written == "" {
		e.unexpected()
		return 0
	}
	if n, err := strconv.ParseUint(written, base, 32); err == nil {
		return int32(n)
	}
	var low uint32
	for _, digit := range strings.ToLower(written) {
		low = low*uint32(base) + uint32(strings.IndexRune(digits, digit))
	}
	e.overflow("", e.whole+" does not fit 32 bits", fmt.Sprintf("$%X", low))
	return int32(low)
}

// overflow reports a constant that is too long. EASy68K only warns of one, and keeps its end.
func (e *expression) overflow(hint, message, kept string) {
	if e.motorola {
		e.fail(hint, "%s", message)
		return
	}
	e.log.Warnf(e.pos, "%s, so EASy68K keeps only %s", message, kept).WithHint("%s", hint)
}

// characters packs up to four. Three are padded on the right, to make a long.
func (e *expression) characters() (packed int32) {
	text, rest, closed := cutString(e.text)
	switch e.text = rest; {
	case !closed:
		e.fail("", "this string has no closing quote")
	case len(text) > 4:
		e.overflow("put the text in a DC.B, and use its address", "a number holds at most four characters", "'"+text[len(text)-4:]+"'")
	case len(text) == 3 && !e.motorola:
		text += "\x00"
	}
	for _, c := range []byte(text) {
		packed = packed<<8 | int32(c)
	}
	return packed
}

func (e *expression) symbol(name string) int32 {
	if strings.EqualFold(name, "narg") && len(e.expansions) > 0 {
		return int32(len(e.expansions[len(e.expansions)-1].arguments))
	}
	s := e.lookup(name)
	switch {
	case s == nil && e.final && !e.bad:
		e.undefined(name)
		e.bad = true
	case s == nil:
		e.above = false
	case s.kind == registerList:
		e.fail("only MOVEM can use it", "%s is a list of registers", name)
	default:
		e.above = e.above && s.above
		return s.value
	}
	return 0
}
