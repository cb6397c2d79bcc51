package mars

// operand is a register, a number, or an address of the shape label+number(base) with any parts left out.
type operand struct {
	first     token  // the label, if there is one
	value     uint32 // the register, or the number; after linking, with the label's address added
	real      float64
	base      uint32
	hasNumber bool
	hasBase   bool
}

func (o operand) hasLabel() bool { return o.first.isLabel() }
func (o operand) isNumber() bool { return o.first.kind == integerToken && !o.hasBase }

// class is the set of operands that a form takes in one position.
type class uint8

const (
	general class = iota
	float
	control
	flag
	shiftAmount
	signed16
	unsigned16
	anyNumber
	realNumber
	codeLabel
	address
)

var classes = [...]struct {
	name        string
	least, most int32 // of a number
}{
	general: {name: "register"}, float: {name: "$f-register"}, control: {name: "$0-$31"},
	flag: {"flag", 0, 31}, shiftAmount: {"number", 0, 31}, signed16: {"number", -1 << 15, 1<<15 - 1},
	unsigned16: {"number", 0, 1<<16 - 1}, anyNumber: {"number", -1 << 31, 1<<31 - 1},
	realNumber: {name: "number"}, codeLabel: {name: "label"}, address: {name: "address"},
}

func (c class) holds(value uint32) bool {
	return classes[c].least <= int32(value) && int32(value) <= classes[c].most
}

// hasShape reports whether o is of the class, leaving a number's size aside.
func (c class) hasShape(o operand) bool {
	switch c {
	case general, control:
		return o.first.kind == generalToken
	case float:
		return o.first.kind == floatToken
	case realNumber:
		return o.isNumber() || o.first.kind == realToken
	case codeLabel:
		return o.hasLabel() && !o.hasNumber && !o.hasBase
	case address:
		return o.hasLabel() || o.hasNumber || o.hasBase
	default:
		return o.isNumber()
	}
}

func (c class) fits(o operand) bool {
	return c.hasShape(o) && (classes[c].most == 0 || c.holds(o.value))
}

func (u *unit) parseOperands(l *line, tokens []token) (operands []operand, ok bool) {
	for len(tokens) > 0 {
		o, rest := operand{first: tokens[0], value: tokens[0].value}, tokens[1:]
		switch t := o.first; {
		case t.isLabel():
			o.value, rest, o.hasNumber = u.parseAddend(rest)
		case t.kind == integerToken || t.kind == realToken:
			o.hasNumber = t.kind == integerToken
			if u.spim {
				o.real, _ = realValue(t)
			}
		case t.is("("):
			rest = tokens
		case t.kind != generalToken && t.kind != floatToken:
			u.reportOperandToken(l, t)
			return nil, false
		}
		if len(rest) > 0 && rest[0].is("(") && (o.hasLabel() || o.hasNumber || o.first.is("(")) {
			if len(rest) < 3 || rest[1].kind != generalToken || !rest[2].is(")") {
				u.reportBase(l, rest)
				return nil, false
			}
			o.base = rest[1].value
			o.hasBase = true
			rest = rest[3:]
		}
		operands, tokens = append(operands, o), rest
	}
	return operands, true
}

// parseAddend reads what may follow a label: +4 or +-4, and for SPIM -4.
func (u *unit) parseAddend(tokens []token) (addend uint32, rest []token, found bool) {
	switch {
	case len(tokens) < 2 || tokens[1].kind != integerToken:
	case tokens[0].is("+"):
		return tokens[1].value, tokens[2:], true
	case tokens[0].is("-") && u.spim:
		return -tokens[1].value, tokens[2:], true
	}
	return 0, tokens, false
}
