package gnu

import (
	"strings"

	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

// operand is an operand as it was written. A bare address has the mode AbsoluteLong until one is chosen.
type operand struct {
	encode.Operand
	value  value
	suffix encode.Size // after the value
	text   phrase
}

func (u *unit) operand(p phrase) (operand, *source.Diagnostic) {
	o := operand{text: p}
	if p.text == "" {
		return o, p.errorf("an operand is missing here")
	}
	if c := p.text[0]; c == '#' || c == '&' {
		o.Mode = encode.Immediate
		return o, u.operandValue(&o, p.from(1))
	}
	r, rest, found, err := u.cutRegister(p)
	switch {
	case err != nil:
	case !found:
		err = u.motorolaOperand(&o)
	case strings.HasPrefix(rest.text, "@"):
		err = u.mitOperand(&o, r, rest.from(1))
	case r == pc:
		err = p.errorf("%%pc cannot be an operand by itself").WithHint("write label(%%pc)")
	case rest.text == "":
		o.Operand = r.direct()
	case r < pc && !strings.HasPrefix(rest.text, "//") && strings.ContainsAny(rest.text[:1], "-/"):
		o.Operand, err = u.registerList(r, rest)
	default:
		err = unexpected(rest, p)
	}
	return o, err
}

var suffixes = [256]encode.Size{'b': encode.Byte, 's': encode.Byte, 'w': encode.Word, 'l': encode.Long}

// operandValue reads an expression with an optional size, as in x.w or x:l.
func (u *unit) operandValue(o *operand, p phrase) (err *source.Diagnostic) {
	if n := len(p.text); n > 2 && (p.text[n-2] == '.' || p.text[n-2] == ':') && p.text[n-3] != '\'' {
		o.suffix = suffixes[p.text[n-1]|0x20]
		if o.suffix != encode.Unsized {
			p = p.slice(0, n-2)
		}
	}
	o.value, err = u.expression(p)
	// Operands have 32 bits, so 0xffffffff is -1.
	o.Value, o.Late = int64(int32(o.value.number)), !o.value.known()
	return err
}

// address collects the parts of a memory operand, in whatever order they come.
type address struct {
	base, index       register
	hasBase, hasIndex bool
	displacement      phrase
}

// motorolaOperand reads d(An,Xn), (d,An,Xn), -(An), (An)+ and their kin, or a bare address.
func (u *unit) motorolaOperand(o *operand) *source.Diagnostic {
	body, increments := o.text.cutSuffix("+")
	before, inside, _ := body.cutGroup()
	if !u.namesRegister(inside) {
		o.Mode = encode.AbsoluteLong
		return u.operandValue(o, o.text)
	}
	a := address{displacement: before}
	decrements := before.text == "-"
	if decrements {
		a.displacement = phrase{}
	}
	if err := u.addressParts(o, &a, inside); err != nil {
		return err
	}
	if err := u.finishAddress(o, a); err != nil || !increments && !decrements {
		return err
	}
	if o.Mode != encode.Indirect || increments && decrements {
		return o.text.errorf("only a plain address register can step").WithHint("the forms are (%%a0)+ and -(%%a0)")
	}
	o.Mode = encode.PostIncrement
	if decrements {
		o.Mode = encode.PreDecrement
	}
	return nil
}

func (u *unit) namesRegister(list phrase) bool {
	for item := range list.items {
		if _, _, found, err := u.cutRegister(item); found || err != nil {
			return true
		}
	}
	return false
}

// mitOperand reads what follows An@.
func (u *unit) mitOperand(o *operand, base register, rest phrase) *source.Diagnostic {
	a := address{base: base, hasBase: true}
	if steps := rest.text == "+" || rest.text == "-"; steps && base.isAddress() {
		o.Mode, o.Register = encode.PostIncrement, uint8(base-a0)
		if rest.text == "-" {
			o.Mode = encode.PreDecrement
		}
		return nil
	}
	if rest.text != "" {
		before, inside, ok := rest.cutGroup()
		if !ok || before.text != "" || inside.text == "" {
			return unexpected(rest, o.text)
		}
		if err := u.addressParts(o, &a, inside); err != nil {
			return err
		}
	}
	return u.finishAddress(o, a)
}

func (u *unit) addressParts(o *operand, a *address, list phrase) *source.Diagnostic {
	for item := range list.items {
		r, rest, found, err := u.cutRegister(item)
		switch {
		case err != nil:
			return err
		case item.text == "":
			return item.errorf("a register or a displacement is missing here")
		case !found && a.displacement.text == "":
			a.displacement = item
		case found && !a.hasBase && rest.text == "" && (r.isAddress() || r == pc):
			a.base, a.hasBase = r, true
		case found && !a.hasIndex && r < pc:
			a.index, a.hasIndex = r, true
			o.LongIndex, err = indexIsLong(rest)
			if err != nil {
				return err
			}
		default:
			return item.errorf("%s has no place in this operand", item.text).WithHint("the fullest form is 4(%%a0,%%d0.w)")
		}
	}
	return nil
}

// indexIsLong reads what follows an index register: a size, and a scale that can only be 1.
func indexIsLong(p phrase) (bool, *source.Diagnostic) {
	rest, long := strings.ToLower(strings.ReplaceAll(p.text, " ", "")), true
	if len(rest) >= 2 && (rest[0] == '.' || rest[0] == ':') && (rest[1] == 'w' || rest[1] == 'l') {
		rest, long = rest[2:], rest[1] == 'l'
	}
	switch {
	case rest == "" || rest == "*1" || rest == ":1":
		return long, nil
	case len(rest) == 2 && (rest[0] == '*' || rest[0] == ':') && isDigit(rest[1]):
		return false, p.errorf("the 68000 cannot scale an index").WithHint("that came with the 68020: shift or add the index first")
	}
	return false, p.errorf("an index register is .w or .l, not %s", p.text)
}

func (u *unit) finishAddress(o *operand, a address) *source.Diagnostic {
	if !a.hasBase || !a.base.isAddress() && a.base != pc {
		return o.text.errorf("only an address register or %%pc can point to memory").
			WithHint("copy the address to one first, as in move.l %%d0,%%a0")
	}
	o.Register, o.Index = uint8(a.base&7), uint8(a.index)
	switch {
	case a.base == pc && a.hasIndex:
		o.Mode = encode.PCIndexed
	case a.base == pc:
		o.Mode = encode.PCDisplaced
	case a.hasIndex:
		o.Mode = encode.Indexed
	case a.displacement.text != "":
		o.Mode = encode.Displaced
	default:
		o.Mode = encode.Indirect
	}
	if a.displacement.text == "" {
		return nil
	}
	return u.operandValue(o, a.displacement)
}
