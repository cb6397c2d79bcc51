package x86

import (
	"encoding/binary"

	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/x86test"
)

func st(i int) isa.Operand { return isa.Operand{Kind: isa.Float, Reg: isa.Reg(i)} }

// real favours numbers whose sums and quotients are near a tie, and the ends of each format.
func (g *generator) real(size int) isa.Operand {
	mantissa := pick(g, g.Uint64(), g.Uint64()<<g.IntN(64), ^(g.Uint64() >> g.IntN(64)), 0)
	bits := map[int]int{4: 8, 8: 11, 10: 15}[size]
	bias := uint64(1)<<(bits-1) - 1
	exponent := pick(g, bias, bias+g.Uint64N(8), bias+g.Uint64N(140)-70, bias+g.Uint64N(140)-70, g.Uint64N(2*bias+2), g.Uint64N(2), 2*bias+g.Uint64N(2))
	top := g.Uint64N(2)<<bits | exponent
	if size < 10 {
		return g.stored(binary.LittleEndian.AppendUint64(nil, top<<(63-bits)|mantissa>>(bits+1))[8-size:])
	}
	mantissa = mantissa>>1 | min(exponent, 1)<<63
	return g.stored(binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint64(nil, mantissa), uint16(top)))
}

func (g *generator) integer(size int) isa.Operand {
	return g.stored(binary.LittleEndian.AppendUint64(nil, uint64(int64(g.Uint64())>>g.IntN(64)))[:size])
}

func (g *generator) scratch(size int) isa.Operand {
	return x86test.At(g.record+scratchAt+g.Uint32N(16), size)
}

func (g *generator) pushFloat() {
	switch g.depth++; g.IntN(8) {
	case 0:
		g.Add("fild", g.integer(pick(g, 2, 4, 8)))
	case 1:
		g.Add(g.word("fldz fld1 fldpi fldl2e fldl2t fldlg2 fldln2"))
	default:
		g.Add("fld", g.real(pick(g, 4, 8, 10)))
	}
}

var floatMakers = []func(g *generator, op string, other isa.Operand){
	func(g *generator, op string, _ isa.Operand) { g.Add("f"+op, g.real(pick(g, 4, 8))) },
	func(g *generator, op string, _ isa.Operand) { g.Add("fi"+op, g.integer(pick(g, 2, 4))) },
	func(g *generator, op string, other isa.Operand) { g.Add("f"+op, st(0), other) },
	func(g *generator, op string, other isa.Operand) { g.Add("f"+op, other, st(0)) },
	func(g *generator, op string, other isa.Operand) { g.Add("f"+op+"p", other, st(0)); g.depth-- },
	func(g *generator, _ string, _ isa.Operand) { g.Add(g.word("fabs fchs fsqrt frndint ftst fxam")) },
	func(g *generator, _ string, _ isa.Operand) { g.Add(g.word("fprem fscale")) },
	func(g *generator, _ string, other isa.Operand) { g.Add(g.word("fxch fst fcom fucom"), other) },
	func(g *generator, _ string, other isa.Operand) { g.Add("fld", other); g.depth++ },
	func(g *generator, _ string, _ isa.Operand) { g.Add("fcom", g.real(pick(g, 4, 8))) },
	func(g *generator, _ string, _ isa.Operand) { g.Add("ficomp", g.integer(pick(g, 2, 4))); g.depth-- },
	func(g *generator, _ string, _ isa.Operand) { g.Add(g.word("fcompp fucompp")); g.depth -= 2 },
	func(g *generator, _ string, other isa.Operand) { g.Add(g.word("fcomi fucomi"), st(0), other) },
	func(g *generator, _ string, _ isa.Operand) { g.Add("fst", g.scratch(pick(g, 4, 8))) },
	func(g *generator, _ string, _ isa.Operand) { g.Add("fistp", g.scratch(pick(g, 2, 4, 8))); g.depth-- },
	func(g *generator, _ string, _ isa.Operand) {
		g.Add("fbstp", x86test.At(g.record, 10))
		g.Add("fbld", x86test.At(g.record, 10))
	},
}

func floatSequence(g *generator) {
	const masked, precisionAndRounding = 0x007F, 0x0F00
	control := masked | g.Uint32()&precisionAndRounding
	if control>>8&3 == 1 { // no such precision
		control |= 0x200
	}
	g.Add("fninit")
	g.Add("fldcw", g.stored(binary.LittleEndian.AppendUint16(nil, uint16(control))))
	for range 1 + g.IntN(4) {
		for g.depth < 2 {
			g.pushFloat()
		}
		reach := g.depth
		if g.IntN(10) == 0 {
			reach++ // an empty register
		}
		pick(g, floatMakers...)(g, g.word("add sub subr mul div divr"), st(g.IntN(reach)))
	}
	g.Add("fnstsw", isa.R(isa.EAX, 2))
	for i := range uint32(min(g.depth, 4)) {
		g.Add("fstp", x86test.At(g.record+scratchAt+24+10*i, 10))
	}
}
