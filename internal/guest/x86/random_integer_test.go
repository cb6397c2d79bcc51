package x86

import (
	"slices"

	"perf/internal/guest/x86/isa"
)

var integerMakers = []func(g *generator, size, wide int){
	func(g *generator, size, _ int) {
		op := g.word("mov add adc sub sbb cmp and or xor test")
		if op == "adc" || op == "sbb" {
			g.needs(cf)
		}
		destination, source := g.pair(size)
		if g.Add(op, destination, source); slices.Contains([]string{"and", "or", "xor", "test"}, op) {
			g.flags(status, af)
		} else if op != "mov" {
			g.flags(status, 0)
		}
	},
	func(g *generator, size, _ int) {
		op := g.word("inc dec neg not")
		g.Add(op, g.place(size))
		g.flags(map[string]uint32{"inc": status &^ cf, "dec": status &^ cf, "neg": status}[op], 0)
	},
	func(g *generator, size, _ int) {
		op := g.word("xchg xadd cmpxchg")
		if g.Add(op, g.place(size), g.register(size)); op != "xchg" {
			g.flags(status, 0)
		}
	},
	func(g *generator, size, _ int) { g.Add(g.word("movzx movsx"), g.register(4), g.place(min(size, 2))) },
	func(g *generator, _, wide int) { g.Add("lea", g.register(wide), g.memory(0)) },
	func(g *generator, _, _ int) { g.Add("bswap", g.register(4)) },
	func(g *generator, _, _ int) {
		g.needs(status)
		g.Add(g.word("cbw cwde cwd cdq nop cmc lahf sahf clc stc cld std"))
	},
	func(g *generator, _, _ int) {
		g.load(isa.R(isa.EBX, 4), g.record)
		g.Add("xlat")
	},
	func(g *generator, size, wide int) {
		switch g.IntN(3) {
		case 0:
			g.Add(g.word("mul imul"), g.place(size))
		case 1:
			g.Add("imul", g.register(wide), g.place(wide))
		default:
			g.Add("imul", g.register(wide), g.place(wide), g.constant(wide))
		}
		g.flags(status, status&^(cf|of))
	},
	func(g *generator, _, _ int) {
		g.needs(cf | af)
		op := g.word("daa das aaa aas aam aad")
		g.Add(op)
		g.flags(status, map[string]uint32{"daa": of, "das": of, "aaa": of | sf | zf | pf, "aas": of | sf | zf | pf, "aam": of | af | cf, "aad": of | af | cf}[op])
	},
	func(g *generator, _, wide int) {
		destination, number := g.place(wide), g.constant(1)
		if g.IntN(2) == 0 {
			number = isa.R(isa.EBX, wide)
			g.load(number, g.Uint32N(160)-80)
		}
		g.Add(g.word("bt bts btr btc"), destination, number)
		g.flags(cf, of|sf|af|pf)
	},
	func(g *generator, _, wide int) {
		g.Add(g.word("bsf bsr"), g.register(wide), g.place(wide))
		g.flags(zf, status&^zf)
	},
	(*generator).division, (*generator).shift, (*generator).shift, (*generator).conditional, (*generator).conditional,
	(*generator).stack, (*generator).stringOp,
}

func (g *generator) division(size, _ int) {
	op, shift := g.word("div idiv"), 64-8*size
	widen := func(n uint32) int64 {
		if op == "idiv" {
			return int64(n) << shift >> shift
		}
		return int64(uint64(n) << shift >> shift)
	}
	divisor, quotient := widen(g.number()), widen(g.number())
	if divisor == 0 {
		divisor = 1
	}
	dividend, remainder := divisor*quotient, g.Int64N(max(divisor, -divisor))
	if op == "idiv" && dividend < 0 {
		remainder = -remainder
	}
	dividend += remainder
	g.load(isa.R(isa.EAX, max(size, 2)), uint32(dividend))
	g.load(isa.R(isa.EDX, size), uint32(dividend>>(8*size)))
	g.load(isa.R(isa.EBX, size), uint32(divisor))
	g.Add(op, isa.R(isa.EBX, size))
	g.flags(0, status)
}

func (g *generator) shift(size, wide int) {
	g.needs(cf)
	op, count := g.word("shl shr sar rol ror rcl rcr shld shrd"), pick(g, 0, 1, 1, g.Uint32N(32), g.Uint32N(256))
	var args []isa.Operand
	if len(op) == 4 {
		size, count = wide, count&^uint32(32-8*wide)
		args = []isa.Operand{g.place(size), g.register(size)}
	} else {
		args = []isa.Operand{g.place(size)}
	}
	given := isa.Imm(int64(count))
	if g.IntN(2) == 0 {
		given = isa.R(isa.ECX, 1)
		g.load(given, count)
	}
	g.Add(op, append(args, given)...)
	switch count &= 31; {
	case count == 0:
		return
	case op[0] == 'r':
		g.flags(cf|of, 0)
	case count >= uint32(8*size) && op != "sar":
		g.flags(status, af|cf)
	default:
		g.flags(status, af)
	}
	if count > 1 {
		g.flags(0, of)
	}
}

func (g *generator) conditional(_, wide int) {
	cond := isa.Cond(g.IntN(16))
	g.needs([...]uint32{of, cf, zf, cf | zf, sf, pf, sf | of, zf | sf | of}[cond/2] | zf)
	switch g.IntN(4) {
	case 0:
		g.Add("set"+cond.String(), g.place(1))
	case 1:
		g.Add("cmov"+cond.String(), g.register(wide), g.place(wide))
	default:
		const jumpAndNot = 4
		op := pick(g, "j"+cond.String(), "j"+cond.String(), g.word("loop loope loopne jecxz"))
		g.Add(op, isa.Operand{Kind: isa.Target, Size: 1, Value: int64(g.Here() + jumpAndNot)})
		g.Add("not", g.register(4))
	}
}

func (g *generator) stack(_, wide int) {
	switch choice := g.IntN(6); {
	case choice == 0 && g.depth < 32:
		all := map[int]string{2: "a", 4: "ad"}[wide]
		g.Add("push" + all)
		g.Add("pop", g.register(wide))
		g.Add("push", g.place(wide))
		g.Add("pop" + all)
	case choice == 1:
		g.Add("enter", isa.Imm(g.Int64N(9)), isa.Imm(g.Int64N(2)))
		g.Add("push", g.constant(4))
		g.Add("leave")
	case choice < 4 || g.depth < wide:
		g.Add("push", g.place(wide))
		g.depth += wide
	default:
		g.Add("pop", g.place(wide))
		g.depth -= wide
	}
}

func (g *generator) stringOp(size, _ int) {
	op := g.word("movs cmps stos lods scas")
	for _, pointer := range []isa.Reg{isa.ESI, isa.EDI} {
		g.load(isa.R(pointer, 4), g.record+scratchAt+24+g.Uint32N(12))
	}
	g.load(isa.R(isa.ECX, 4), g.Uint32N(6))
	if g.IntN(3) > 0 {
		g.Code = append(g.Code, isa.Rep)
		if (op == "cmps" || op == "scas") && g.IntN(2) == 0 {
			g.Code[len(g.Code)-1] = isa.RepNE
		}
	}
	g.Add(op + map[int]string{1: "b", 2: "w", 4: "d"}[size])
}

func integerSequence(g *generator) {
	for range 1 + g.IntN(8) {
		pick(g, integerMakers...)(g, pick(g, 1, 2, 4, 4), pick(g, 2, 4, 4))
	}
}
