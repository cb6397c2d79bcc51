package mars

import (
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/core/timing"
	"perf/internal/guest/mips/isa"
)

const instructionBytes = 4

// pendingInstruction has its address, and waits for its label's.
type pendingInstruction struct {
	unit     *unit
	line     *line
	form     *form
	operands []operand
	address  uint32
}

func (u *unit) instruction(l *line, mnemonic token, tokens []token) {
	operands, ok := u.parseOperands(l, tokens)
	if !ok {
		return
	}
	forms := u.forms[u.fold(mnemonic.text)]
	chosen := slices.IndexFunc(forms, func(f form) bool { return f.takes(operands, class.fits) })
	if chosen < 0 {
		u.reportOperands(l, mnemonic, forms, operands)
		return
	}
	if !u.spim && strings.EqualFold(mnemonic.text, "b") && operands[0].first.kind == mnemonicToken {
		u.warnf(l, operands[0].first, "MARS's b goes nowhere when its label is named like an instruction").WithHint("rename the label, or use j")
	}
	p := pendingInstruction{u, l, &forms[chosen], operands, u.next[u.segment]}
	x := p.expand() // its length never depends on a label
	size := instructionBytes * uint32(len(x.code))
	switch {
	case x.problem != "":
		u.errorf(l, mnemonic, "%s", x.problem)
	case p.address%instructionBytes != 0 || !u.memory.IsText(p.address) || !u.memory.IsText(p.address+size-instructionBytes):
		u.errorf(l, mnemonic, "an instruction cannot be at 0x%08x", p.address).
			WithHint("code lies at multiples of 4, from 0x%08x in .text and from 0x%08x in .ktext%s",
					u.memory.Text.Base, u.memory.KernelText.Base, u.mapHint(p.address)).
			AsFatal() // every later one would say the same
	case u.reserve(int64(size), l.origin()):
		u.instructions = append(u.instructions, p)
		u.next[u.segment] += size
	}
}

func (p *pendingInstruction) expand() *expansion {
	x := &expansion{address: p.address, delayed: p.unit.options.DelayedBranch, spim: p.unit.spim}
	x.compact = p.unit.memory.IsCompact()
	values := [...]*uint32{&x.a, &x.b, &x.c}
	for i, o := range p.operands {
		*values[i], x.last = o.value, o
	}
	p.form.expand(x)
	return x
}

func (p *pendingInstruction) encode() {
	u, name := p.unit, token{}
	if n := len(p.operands) - 1; n >= 0 && p.operands[n].hasLabel() {
		name = p.operands[n].first
		if u.lookup(name.text) == nil && u.reportRegister(p.line, name) {
			return
		}
		address, ok := reference{u, p.line, name}.resolve()
		if !ok {
			return
		}
		p.operands[n].value += address
	}
	for i, in := range p.expand().code {
		address := p.address + instructionBytes*uint32(i)
		word := in.Encode(address)
		if decoded, _ := isa.Decode(word, address); name.text != "" && in.Class == timing.Branch && decoded.Last() != in.Last() {
			u.far[address] = in.Last()
			u.warnf(p.line, name, "%s is too far for a branch on a real MIPS, though MARS gets there", clip(name.text))
		} else if name.text != "" && in.Class == timing.Jump && decoded.Last() != in.Last() {
			u.errorf(p.line, name, "%s is at 0x%08x, which a jump cannot reach from here", clip(name.text), in.Last()).
				WithHint("if it labels code, see that .text stands above it")
		}
		u.place(asm.Span{Address: address, Size: instructionBytes, Pos: p.line.origin(), Code: true}, littleEndian(uint64(word), instructionBytes))
	}
}
