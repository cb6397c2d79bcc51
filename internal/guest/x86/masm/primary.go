package masm

import (
	"errors"
	"strconv"
	"strings"

	"perf/internal/guest/x86/isa"
)

func (p *parser) primary() value {
	t := p.take()
	switch {
	case t.kind == numberToken:
		return p.number(t)
	case t.kind == realToken:
		return value{real: t.text}
	case t.kind == stringToken:
		return p.characters(t)
	case t.kind == nameToken:
		return p.named(t)
	case t.key == "(":
		v := p.expression()
		p.expect(")")
		return v
	case t.key == "[":
		p.brackets++
		v := p.expression()
		p.brackets--
		p.expect("]")
		return v
	}
	panic(p.a.unexpected(t, "a number, a name or a register"))
}

func (p *parser) named(name token) value {
	if reg, ok := registers[name.key]; ok {
		return p.register(name, reg)
	}
	if typ := primitiveTypes[name.key]; typ != nil {
		return typeValue(typ)
	}
	switch name.key {
	case "$":
		return p.a.here(name)
	case "st":
		return p.floatRegister()
	case "@b":
		return p.a.resolve(name, numbered("@@", p.a.anonymous))
	case "@f":
		return p.a.resolve(name, numbered("@@", p.a.anonymous+1))
	case "@line":
		return constant(int64(p.a.place().Line))
	case "invoke":
		panic(p.a.errorf(name, "INVOKE starts a statement of its own, and so does exit, which stands for INVOKE ExitProcess,0").
			WithHint("a label needs another name than exit"))
	case "addr":
		panic(p.a.errorf(name, "ADDR works only in the arguments of INVOKE").WithHint("use OFFSET, or lea"))
	}
	if p.a.reserved(name.key) {
		panic(p.a.errorf(name, "%s is a reserved word and cannot be used here", name.text))
	}
	return p.a.resolve(name, name)
}

func (p *parser) register(name token, reg isa.Operand) value {
	switch before := p.peekAt(-min(p.at, 2)).key; {
	case p.brackets == 0 || before == "type" || before == "sizeof":
		return value{isRegister: true, register: reg, typ: registerTypes[reg.Size]}
	case reg.Size != 4:
		d := p.a.errorf(name, "an address needs 32-bit registers, and %s is not one", name.text)
		if reg.Kind == isa.Register && reg.Size == 2 {
			d.Hint = "use e" + name.key
		}
		panic(d)
	}
	return value{memory: true, terms: [2]term{{used: true, reg: reg.Reg}}, typ: p.a.assumed[reg.Reg]}
}

func (p *parser) floatRegister() value {
	var number int64
	if p.accept("(") {
		at := p.peek()
		number = p.constant()
		if number < 0 || number > 7 {
			panic(p.a.errorf(at, "the floating-point registers are st(0) to st(7)"))
		}
		p.expect(")")
	}
	return value{isRegister: true, register: isa.Operand{Kind: isa.Float, Reg: isa.Reg(number)}}
}

var radixes = map[byte]int{'h': 16, 'b': 2, 'y': 2, 'o': 8, 'q': 8, 'd': 10, 't': 10}

func (p *parser) number(t token) value {
	digits, radix := t.key, p.a.radix
	last := digits[len(digits)-1]
	if suffix, ok := radixes[last]; ok && int(last-'a')+10 >= radix {
		digits, radix = digits[:len(digits)-1], suffix
	}
	n, err := strconv.ParseUint(digits, radix, 64)
	if err == nil {
		return constant(int64(n))
	}
	if errors.Is(err, strconv.ErrRange) {
		panic(p.a.errorf(t, "this number does not fit in 64 bits"))
	}
	d := p.a.errorf(t, "%.40s is not a number in base %d", t.text, radix)
	if _, err := strconv.ParseUint(strings.TrimPrefix(t.key, "0x"), 16, 64); err == nil {
		d.Hint = "hexadecimal is written with a final h: " + strings.Replace(strings.ToUpper(t.text), "0X", "0", 1) + "h"
	}
	panic(d)
}

// characters reads a string as a number, its first character highest.
func (p *parser) characters(t token) value {
	text := t.unquoted()
	if text == "" {
		panic(p.a.errorf(t, "a string may not be empty").WithHint("write just the 0 that ends it"))
	}
	v := value{overlong: len(text) > 8}
	for _, c := range []byte(text) {
		v.n = v.n<<8 | int64(c)
	}
	return v
}
