package masm

import (
	"slices"

	"perf/internal/guest/x86/isa"
)

// actual is an argument of INVOKE.
type actual struct {
	argument
	address bool      // it follows ADDR
	low     *argument // the second register of a pair such as edx::eax
}

// invocation pushes one call's arguments.
type invocation struct {
	a          *assembler
	overwrites bool // EAX has carried an argument
	pushed     int
}

func (a *assembler) invoke(p *parser) {
	word := p.previous()
	a.needCode(word)
	target := p.argument()
	var args []actual
	for p.accept(",") {
		arg := actual{address: p.accept("addr")}
		arg.argument = p.argument()
		if p.accept("::") {
			arg.low = new(p.argument())
		}
		args = append(args, arg)
	}
	p.finish()
	proto := a.prototypeOf(target, len(args))
	call := invocation{a: a}
	order := slices.Backward(args)
	if proto.pushesInOrder() {
		order = slices.All(args)
	}
	for i, arg := range order {
		size := max(arg.size(), slotSize)
		if i < len(proto.parameters) {
			size = proto.parameters[i].typ.size
		}
		call.push(arg, size)
	}
	if target.memory || target.isRegister {
		a.emit(a.encode(nil, word, "call", target), true)
	} else {
		a.jump(word, "call", target.value)
	}
	if proto.callerCleans() && call.pushed > 0 {
		a.generate("add", esp, isa.Imm(int64(call.pushed)))
	}
}

func (a *assembler) prototypeOf(target argument, given int) *prototype {
	var proto *prototype
	s := a.find(target.at)
	switch declared := a.externals[target.at.key]; {
	case s != nil && s.defined == a.passNumber && s.prototype != nil:
		proto = s.prototype
	case declared != nil && declared.prototype != nil:
		proto = declared.prototype
	case target.unknown || target.memory || target.isRegister:
		return &prototype{language: a.language}
	default:
		panic(a.errorf(target.at, "INVOKE needs a PROTO or the PROC of %s above it", target.at.text).
			WithHint("declare it near the top of the file: %s PROTO, followed by its parameters", target.at.text))
	}
	if wanted := len(proto.parameters); given < wanted || given > wanted && !proto.variadic {
		plural := "s"
		if wanted == 1 {
			plural = ""
		}
		panic(a.errorf(target.at, "%s takes %d argument%s, not %d", target.at.text, wanted, plural, given))
	}
	return proto
}

// push passes an argument to a parameter of the given size.
func (c *invocation) push(arg actual, size int) {
	a := c.a
	if arg.unknown {
		return
	}
	c.checkEAX(arg.argument)
	if arg.address || arg.low == nil && !arg.memory && !arg.isRegister {
		c.pushNumber(arg, size)
		return
	}
	c.pushed += alignUp(size, slotSize)
	if arg.low != nil {
		c.pushWhole(arg.argument)
		c.pushWhole(*arg.low)
		return
	}
	switch operand := a.operand(arg.argument); {
	case operand.Size > size || size > slotSize && operand.Size != size && operand.Size != 0:
		panic(a.errorf(arg.at, "this argument has %d bits, but its parameter has %d", 8*operand.Size, 8*size))
	case size > slotSize || operand.Size == 3:
		for offset := alignUp(size, slotSize) - slotSize; offset >= 0; offset -= slotSize {
			part := operand
			part.Value, part.Size = part.Value+int64(offset), slotSize
			a.generate("push", part)
		}
	case operand.Size == 1 || operand.Size == 2:
		c.pushNarrow(operand, arg.signed(), size)
	default:
		c.pushWhole(arg.argument)
	}
}

func (c *invocation) pushWhole(arg argument) {
	c.a.emit(c.a.encode(nil, arg.at, "push", arg), true)
}

func (c *invocation) checkEAX(arg argument) {
	reg := arg.register
	uses := arg.isRegister && reg.Kind == isa.Register && (reg.Reg == isa.EAX || reg.Size == 1 && reg.Reg&3 == isa.EAX)
	for _, t := range arg.terms {
		uses = uses || t.used && t.reg == isa.EAX
	}
	if uses && c.overwrites {
		c.a.errorf(arg.at, "INVOKE overwrites eax while it passes a later argument, before this one is read").WithHint("use another register here")
	}
}

// pushNumber passes a constant or an address.
func (c *invocation) pushNumber(arg actual, size int) {
	a := c.a
	c.pushed += slotSize
	switch {
	case arg.address && (arg.isRegister || !arg.memory && arg.addresses == 0):
		panic(a.errorf(arg.at, "ADDR needs a variable"))
	case arg.address && arg.usesRegisters():
		a.generate("lea", eax, a.address(arg.argument))
		a.generate("push", eax)
		c.overwrites = true
	case arg.real != "":
		typ := primitiveTypes["real4"]
		if size > slotSize {
			typ = primitiveTypes["real8"]
		}
		var bits int64
		for _, b := range slices.Backward(a.appendReal(nil, typ, arg.at, arg.real)) {
			bits = bits<<8 | int64(b)
		}
		c.pushed -= slotSize // the call below counts it again
		c.pushNumber(actual{argument: argument{constant(bits), arg.at}}, size)
	case size > slotSize && arg.addresses == 0:
		c.pushed += slotSize
		a.generate("push", isa.Imm(arg.n>>32))
		a.generate("push", isa.Imm(int64(int32(arg.n))))
	case arg.addresses == 0 && !isa.Fits(arg.n, max(size, 1)):
		panic(a.outOfRange(arg.at, arg.n, size, "its parameter"))
	default:
		arg.memory, arg.cast = false, false
		c.pushWhole(arg.argument)
	}
}

// pushNarrow fills a stack slot from a byte or a word.
func (c *invocation) pushNarrow(operand isa.Operand, signed bool, size int) {
	a := c.a
	switch {
	case operand.Size == 2 && !signed && size == slotSize:
		a.generate("push", isa.Operand{Kind: isa.Immediate, Size: 2})
		a.generate("push", operand)
		return
	case operand.Size == 2 && !signed:
		a.generate("sub", esp, isa.Imm(2))
		a.generate("push", operand)
		return
	case size == 1 && operand.Kind == isa.Register && operand.Reg < isa.ESP:
		a.generate("push", isa.R(operand.Reg, 4))
		return
	case size == 1:
		a.generate("mov", isa.R(isa.EAX, 1), operand)
	case signed:
		a.generate("movsx", eax, operand)
	default:
		a.generate("movzx", eax, operand)
	}
	a.generate("push", eax)
	c.overwrites = true
}
