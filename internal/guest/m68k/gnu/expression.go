package gnu

import (
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// parser reads one expression. After an error it has no text left.
type parser struct {
	unit  *unit
	rest  phrase
	depth int
	err   *source.Diagnostic
}

func (u *unit) expression(text phrase) (value, *source.Diagnostic) {
	p := parser{unit: u, rest: text}
	v := p.binary(unaryOnly)
	if p.rest.text != "" {
		p.fail(unexpected(p.rest, text))
	}
	if p.err != nil {
		return value{}, p.err
	}
	return v, nil
}

// constant reads an expression that must be known at once.
func (u *unit) constant(text phrase) (int64, *source.Diagnostic) {
	v, err := u.expression(text)
	if err == nil && !v.known() {
		err = notKnownYet(text, v)
	}
	return v.number, err
}

// constants reads a list of them, of which all but the first few may be left out.
func (u *unit) constants(list phrase, required int, into ...*int64) *source.Diagnostic {
	for i, target := range into {
		var item phrase
		item, list, _ = list.cutComma()
		if item.text == "" && i >= required {
			continue
		}
		var err *source.Diagnostic
		*target, err = u.constant(item)
		if err != nil {
			return err
		}
	}
	if list.text != "" {
		return list.errorf("%q is one value too many", list.text)
	}
	return nil
}

func (p *parser) fail(err *source.Diagnostic) value {
	if p.err == nil {
		p.err = err
	}
	p.rest = phrase{}
	return value{}
}

// binary reads operands joined by operators of a rank above the given one.
func (p *parser) binary(above int) value {
	left := p.unary()
	for {
		op := p.operator()
		if op == nil || op.rank <= above {
			return left
		}
		at := p.rest
		p.rest = p.rest.from(len(op.text))
		right := p.binary(op.rank)
		if right.known() && op.dividesByZero(right.number) {
			return p.fail(at.errorf("division by zero"))
		}
		left = combine(op, left, right)
	}
}

func (p *parser) operator() *operator {
	if p.rest.text == "" || strings.HasPrefix(p.rest.text, "//") {
		return nil
	}
	for _, op := range infix {
		if strings.HasPrefix(p.rest.text, op.text) {
			return op
		}
	}
	return nil
}

func (p *parser) unary() value {
	if p.rest.text == "" {
		return p.fail(p.rest.errorf("a value is missing here"))
	}
	p.depth++
	if p.depth > limits.ExpressionDepth {
		return p.fail(asm.ExpressionTooDeep())
	}
	defer func() { p.depth-- }()
	switch c := p.rest.text[0]; {
	case isDigit(c):
		return p.number()
	case isNameByte(c):
		return p.name()
	case c == '\'':
		return p.character()
	case c == '(':
		return p.bracketed(")")
	case c == '[':
		return p.bracketed("]")
	case prefix[c] != nil:
		p.rest = p.rest.from(1)
		return combine(prefix[c], value{}, p.unary())
	}
	return p.fail(notAValue(p.rest))
}

func (p *parser) bracketed(closer string) value {
	open := p.rest
	p.rest = p.rest.from(1)
	v := p.binary(unaryOnly)
	var closed bool
	p.rest, closed = p.rest.cutPrefix(closer)
	if !closed {
		if p.rest.text != "" {
			return p.fail(p.rest.errorf("expected %s here", closer))
		}
		return p.fail(open.errorf("this %c has no matching %s", open.text[0], closer))
	}
	return v
}

func (p *parser) character() value {
	start := p.rest
	text := start.text[1:tokenEnd(start.text, 0)]
	p.rest = start.from(1 + len(text))
	switch {
	case text == "" || text == `\`:
		return p.fail(start.errorf("a character is missing after the quote"))
	case text[0] == '\\':
		if c, ok := escapes[text[1]]; ok && c != '\v' {
			return value{number: int64(c)}
		}
		return value{number: int64(text[1])}
	case len(text) == 1 && p.rest.text != "" && strings.Contains(p.rest.text, "'") && isNameByte(p.rest.text[0]):
		return p.fail(start.errorf("single quotes hold just one character").WithHint(stringHint))
	}
	return value{number: int64(text[0])}
}

func (p *parser) name() value {
	var name phrase
	name, p.rest = p.rest.cutName()
	if name.text == "." {
		return value{symbol: p.unit.mark(&symbol{name: ".", unit: p.unit})}
	}
	s := p.unit.symbol(name.text)
	v := value{symbol: s}
	if s.kind == equate && s.value.known() {
		v = s.value
	}
	var relative bool
	p.rest, relative = p.rest.cutPrefix(DataEnd)
	if relative {
		return value{operation: &operation{fromEnd, v, value{symbol: p.unit.symbol(DataEnd)}}}
	}
	return v
}

func (p *parser) number() value {
	var word phrase
	word, p.rest = p.rest.cutName()
	digits, last := word.text[:len(word.text)-1], word.text[len(word.text)-1]
	if (last == 'b' || last == 'f') && lengthWhile(digits, isDigit) == len(digits) {
		n, _ := strconv.ParseInt(digits, 10, 64) // too many digits name a label that nobody can define
		if last == 'f' {
			return value{symbol: p.unit.forward(n)}
		}
		if s := p.unit.numeric(n).last; s != nil {
			return value{symbol: s}
		}
		return p.fail(word.errorf("there is no label %s: above this line", digits).WithHint("%sf means the next one below", digits))
	}
	digits, base := strings.TrimRight(word.text, "uUlL"), 10
	if len(digits) > 1 && digits[0] == '0' {
		switch digits[1] | 0x20 {
		case 'x':
			digits, base = digits[2:], 16
		case 'b':
			digits, base = digits[2:], 2
		default:
			base = 8
		}
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		return p.fail(badNumber(word, base, err))
	}
	return value{number: int64(n)}
}
