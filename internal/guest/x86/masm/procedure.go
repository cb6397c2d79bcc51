package masm

import (
	"cmp"
	"slices"

	"perf/internal/guest/x86/isa"
	"perf/internal/source"
)

const slotSize = 4

var (
	eax = isa.R(isa.EAX, 4)
	ebp = isa.R(isa.EBP, 4)
	esp = isa.R(isa.ESP, 4)
)

// prototype is how a procedure is called.
type prototype struct {
	language   string
	parameters []parameter
	variadic   bool
	rest       token // the name of the VARARG parameter
}

type parameter struct {
	name token
	typ  *dataType
}

func (p parameter) size() int { return alignUp(p.typ.size, slotSize) }

func (p *prototype) callerCleans() bool {
	return p.language == "c" || p.language == "syscall" || p.variadic
}

// pushesInOrder reports whether the first argument is pushed first.
func (p *prototype) pushesInOrder() bool {
	return p.language == "pascal" || p.language == "basic" || p.language == "fortran"
}

func (p *prototype) agrees(other *prototype) bool {
	return p.variadic == other.variadic && p.callerCleans() == other.callerCleans() &&
		slices.EqualFunc(p.parameters, other.parameters, func(x, y parameter) bool { return x.size() == y.size() })
}

// procedure is the open PROC.
type procedure struct {
	*prototype
	name  token
	pos   source.Pos
	names scope
	saved []isa.Operand
	outer *procedure

	parameterBytes, localBytes int
	entered                    bool // its prologue is out
}

func (p *procedure) framed() bool { return len(p.parameters) > 0 || p.variadic || p.localBytes > 0 }

// prototype parses what follows PROTO.
func (p *parser) prototype() *prototype {
	p.acceptAny("near", "near32", "far")
	proto := &prototype{language: cmp.Or(p.language(), p.a.language)}
	p.parameters(proto)
	return proto
}

func (p *parser) parameters(proto *prototype) {
	p.accept(",")
	for more := !p.done(); more; more = p.accept(",") {
		one := parameter{typ: dwordType}
		if p.peek().key != ":" {
			one.name = p.name()
		}
		if _, register := registers[one.name.key]; register && p.peek().key != ":" {
			panic(p.a.errorf(one.name, "%s cannot be a parameter", one.name.text).WithHint("the registers after USES are separated by spaces, not commas"))
		}
		if p.accept(":") {
			proto.variadic = p.accept("vararg")
			if proto.variadic {
				proto.rest = one.name
				return
			}
			one.typ = p.dataType()
		}
		proto.parameters = append(proto.parameters, one)
	}
}

func (a *assembler) declare(name token, p *parser) {
	a.checkName(name)
	proto := p.prototype()
	if s := a.find(name); s != nil && s.defined == a.passNumber && s.prototype == nil {
		panic(a.redefined(name, s.pos))
	}
	a.checkDeclaration(name, proto)
	if a.externals[name.key] == nil {
		a.externals[name.key] = &external{name: name.text, pos: a.line.pos, prototype: proto}
	}
}

func (a *assembler) checkDeclaration(name token, proto *prototype) {
	declared := a.externals[name.key]
	switch {
	case declared == nil || declared.prototype == nil || declared.prototype.agrees(proto):
	case declared.pos.Source.Library:
		a.errorf(name, "%s is already declared by %s, with other parameters", name.text, declared.pos.File()).
			WithHint("remove this declaration, or choose another name for a procedure of your own")
	default:
		a.errorf(name, "the parameters of %s differ from those of its PROTO", name.text).WithNote(declared.pos, "this is the PROTO")
	}
}

func (a *assembler) procedure(name token, p *parser) {
	a.closeBlocks()
	if a.proc != nil && (a.proc.framed() || a.proc.saved != nil) { // only plain procedures may hold others
		a.closeProcedure()
	}
	a.attempt(func() { a.needCode(name) })
	key := a.keyOf(name)
	if a.module.procs[key] == nil {
		a.module.procs[key] = scope{}
	}
	p.acceptAny("near", "near32", "far")
	proc := &procedure{prototype: &prototype{language: cmp.Or(p.language(), a.language)}, name: name, pos: a.place(), names: a.module.procs[key], outer: a.proc}
	defer func() { a.proc = proc }() // even after an error, so that its ENDP is no further one
	a.defineLabel(a.module.names, name).prototype = proc.prototype
	if p.acceptAny("public", "export") || !p.accept("private") && !a.private {
		a.export(name)
	}
	if p.accept("uses") {
		for reg, ok := registers[p.peek().key]; ok; reg, ok = registers[p.peek().key] {
			if at := p.take(); reg.Size == 1 {
				panic(a.errorf(at, "USES saves whole registers, and %s is only a byte", at.text))
			}
			proc.saved = append(proc.saved, reg)
		}
	}
	p.parameters(proc.prototype)
	a.checkDeclaration(name, proc.prototype)
	a.placeParameters(proc)
}

func (a *assembler) placeParameters(proc *procedure) {
	const first = 2 * slotSize // above the saved EBP and the return address
	order := slices.All(proc.parameters)
	if proc.pushesInOrder() {
		order = slices.Backward(proc.parameters)
	}
	for _, one := range order {
		if one.name.text != "" {
			a.attempt(func() { a.defineInFrame(proc, one.name, one.typ, 1, first+proc.parameterBytes) })
		}
		proc.parameterBytes += one.size()
	}
	if proc.rest.text != "" {
		a.defineInFrame(proc, proc.rest, dwordType, 1, first+proc.parameterBytes)
	}
}

func (a *assembler) defineInFrame(proc *procedure, name token, typ *dataType, count, offset int) {
	a.define(proc.names, name, frameSymbol).value = value{
		n: int64(offset), typ: typ, extent: extent{count, count}, memory: true, terms: [2]term{{used: true, frame: true, reg: isa.EBP}},
	}
}

func (a *assembler) local(p *parser) {
	if a.proc == nil || a.proc.entered {
		a.errorf(p.previous(), "LOCAL must come right after PROC, before any instruction or label")
	}
	for more := a.proc != nil; more; more = p.accept(",") {
		name := p.name()
		count := int64(1)
		typ := dwordType
		if p.accept("[") {
			count = max(p.constant(), 0)
			p.expect("]")
		}
		if p.accept(":") {
			typ = p.dataType()
		}
		a.checkSize(count)
		a.checkSize(int64(a.proc.localBytes) + count*int64(typ.size))
		alignment := min(max(typ.size&-typ.size, 1), slotSize)
		a.proc.localBytes = alignUp(a.proc.localBytes+int(count)*typ.size, alignment)
		a.defineInFrame(a.proc, name, typ, int(count), -a.proc.localBytes)
	}
	p.rest()
}

// enterBody emits the prologue, which had to wait for the last LOCAL, on the line of the PROC.
func (a *assembler) enterBody() {
	proc := a.proc
	if proc == nil || proc.entered {
		return
	}
	proc.entered = true
	if a.noPrologue {
		return
	}
	use := a.use
	a.use = proc.pos
	if proc.framed() {
		a.generate("push", ebp)
		a.generate("mov", ebp, esp)
	}
	if proc.localBytes > 0 {
		a.generate("add", esp, isa.Imm(-int64(alignUp(proc.localBytes, slotSize))))
	}
	for _, reg := range proc.saved {
		a.generate("push", reg)
	}
	a.use = use
}

func (a *assembler) epilogue(ret token, args []argument) {
	for _, reg := range slices.Backward(a.proc.saved) {
		a.generate("pop", reg)
	}
	if a.proc.framed() {
		a.generate("leave")
	}
	if len(args) == 0 && !a.proc.callerCleans() {
		args = []argument{{constant(int64(a.proc.parameterBytes)), ret}}
	}
	_, args = a.unabbreviate(ret, args)
	a.emit(a.encode(nil, ret, "ret", args...), true)
}

func (a *assembler) endProcedure(name token, _ *parser) {
	proc := a.proc
	if proc == nil {
		panic(a.errorf(name, "there is no open PROC for this ENDP"))
	}
	a.closeBlocks()
	a.proc = proc.outer
	if name.key != proc.name.key {
		panic(a.errorf(name, "this ENDP names %s, but the open procedure is %s", name.text, proc.name.text))
	}
}

// closeProcedure reports what is still open where nothing may be.
func (a *assembler) closeProcedure() {
	for a.closeBlocks(); a.proc != nil; a.proc = a.proc.outer {
		a.log.Errorf(a.proc.pos, "the procedure %s has no ENDP", a.proc.name.text).WithHint("put %s ENDP after its last instruction", a.proc.name.text)
	}
}
