package x86

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/guesttest"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/x86test"
	"perf/internal/machine"
)

var seeds = flag.Uint64("seeds", 2, "how many programs of random instruction sequences to try")

// A random program is many short sequences. Each has a record of data: what it starts from, and all that it leaves.
const (
	sequences = 250

	scratchAt, scratchBytes = 0, 64 // for memory operands
	poolAt                  = 64    // operands chosen for a purpose
	stackAt                 = 256   // holds the first registers and flags, and later the last
	recordBytes             = 384

	randomData = 0x00480000
)

// The flags, as EFLAGS has them.
const (
	cf, pf, af, zf, sf, df, of = 1 << 0, 1 << 2, 1 << 4, 1 << 6, 1 << 7, 1 << 10, 1 << 11

	status = cf | pf | af | zf | sf | of
)

type generator struct {
	x86test.Coder
	*rand.Rand
	data         []byte
	record, pool uint32
	undefined    uint32 // the flags that Intel promises nothing about by now
	depth        int    // of the stack, in bytes or in floating-point registers
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) word(words string) string { return pick(g, strings.Fields(words)...) }

// number favours the edges of every size.
func (g *generator) number() uint32 {
	switch g.IntN(4) {
	case 0:
		return pick[uint32](g, 0, 0x10, 0x80, 0x9A, 0x100, 0x8000, 0x10000, 0x80000000) - g.Uint32N(3) + 1
	case 1:
		return uint32(int32(g.Uint32()) >> g.IntN(32))
	default:
		return g.Uint32()
	}
}

func (g *generator) register(size int) isa.Operand {
	if size == 1 {
		return isa.R(isa.Reg(g.IntN(8)), 1)
	}
	return isa.R(pick(g, isa.EAX, isa.ECX, isa.EDX, isa.EBX, isa.EBP, isa.ESI, isa.EDI), size)
}

// stored puts bytes in the pool, where no optimiser can see them.
func (g *generator) stored(data []byte) isa.Operand {
	copy(g.data[g.pool-randomData:], data)
	g.pool += uint32(len(data))
	return x86test.At(g.pool-uint32(len(data)), len(data))
}

func (g *generator) load(r isa.Operand, value uint32) {
	g.Add("mov", r, g.stored(binary.LittleEndian.AppendUint32(nil, value)[:r.Size]))
}

// memory makes an address in any form that leads into the scratch bytes, aligned or not.
func (g *generator) memory(size int) isa.Operand {
	o := x86test.At(g.record+scratchAt+16+g.Uint32N(scratchBytes-32), size)
	if g.IntN(3) > 0 {
		base := uint32(o.Value) + pick(g, 0, g.Uint32N(200)-100, g.number())
		o.Base, o.Value = pick(g, isa.EBP, isa.ESI), int64(uint32(o.Value)-base)
		g.load(isa.R(o.Base, 4), base)
	}
	if g.IntN(3) == 0 {
		index := g.number()
		o.Index, o.Scale = isa.EDI, pick[uint8](g, 1, 2, 4, 8)
		o.Value = int64(uint32(o.Value) - index*uint32(o.Scale))
		g.load(isa.R(o.Index, 4), index)
	}
	return o
}

func (g *generator) place(size int) isa.Operand {
	if g.IntN(3) == 0 {
		return g.memory(size)
	}
	return g.register(size)
}

func (g *generator) constant(size int) isa.Operand {
	return isa.Imm(int64(g.number()) & (1<<(8*size) - 1))
}

func (g *generator) pair(size int) (destination, source isa.Operand) {
	switch g.IntN(3) {
	case 0:
		return g.place(size), g.constant(size)
	case 1:
		return g.place(size), g.register(size)
	default:
		return g.register(size), g.place(size)
	}
}

// flags records which flags the last instruction defined, and which it left undefined.
func (g *generator) flags(defined, undefined uint32) { g.undefined = g.undefined&^defined | undefined }

// needs makes sure that flags are defined before they are read.
func (g *generator) needs(flags uint32) {
	if g.undefined&flags != 0 {
		g.Add("cmp", g.register(4), g.register(4))
		g.flags(status, 0)
	}
}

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

// randomProgram also returns where each sequence's code starts, and where the last one's ends.
func (g *generator) randomProgram(sequence func(*generator)) (program *asm.Program, starts []uint32) {
	esp, savedESP := isa.R(isa.ESP, 4), x86test.At(randomData+sequences*recordBytes, 4)
	for len(g.data) <= sequences*recordBytes {
		g.data = binary.LittleEndian.AppendUint32(g.data, g.number())
	}
	g.Add("mov", savedESP, esp)
	for i := range uint32(sequences) {
		g.record, g.undefined, g.depth = randomData+i*recordBytes, 0, 0
		g.pool, starts = g.record+poolAt, append(starts, g.Here())
		binary.LittleEndian.PutUint32(g.data[i*recordBytes+stackAt+96:], g.Uint32()&(status|df))
		g.Add("mov", esp, isa.Imm(int64(g.record+stackAt+64)))
		g.Add("popad")
		g.Add("popfd")
		sequence(g)
		g.Add("pushfd")
		g.Add("and", isa.Operand{Kind: isa.Memory, Base: isa.ESP, Index: isa.NoReg, Size: 4}, isa.Imm(int64((status|df)&^g.undefined)))
		g.Add("pushad")
	}
	starts = append(starts, g.Here())
	g.Add("mov", esp, savedESP)
	g.Add("mov", savedESP, isa.Imm(0))
	g.Add("ret")
	padded := append(slices.Clone(g.Code), make([]byte, randomData-1-g.Here())...)
	return &asm.Program{Entry: g.Base, HasEntry: true, Sections: []asm.Section{
		{Address: g.Base, Bytes: padded, Code: true}, {Address: randomData, Bytes: g.data},
	}}, starts
}

func newGenerator(t testing.TB, seed uint64) *generator {
	return &generator{Coder: x86test.Coder{T: t, Base: imageBase + pageSize}, Rand: rand.New(rand.NewPCG(seed, 486))}
}

func checkAgainst(t *testing.T, run x86test.Oracle, sequence func(*generator)) {
	t.Helper()
	for seed := range *seeds {
		g := newGenerator(t, seed)
		program, starts := g.randomProgram(sequence)
		want := run(t, x86test.ForLinux(t, program, program.Entry))
		for _, engine := range guesttest.Engines() {
			system := guesttest.Boot(t, Guest{}, program, guest.Options{}, engine)
			if outcome := guesttest.Run(t, system.Machine, "", 0); outcome.Status != machine.OK {
				t.Fatalf("seed %d on %s: %s at %v", seed, engine, outcome.Message, g.Listing(outcome.At, outcome.At+1))
			}
			for i, wrong := uint32(0), 0; i < sequences && wrong < 3; i++ {
				got, want := system.Peek(randomData+i*recordBytes, recordBytes), want[i*recordBytes:][:recordBytes]
				if !bytes.Equal(got, want) {
					wrong++
					t.Errorf("seed %d on %s, record at %X:\n%s\n%s", seed, engine, randomData+i*recordBytes,
						g.Listing(starts[i], starts[i+1]), differences(g.data[i*recordBytes:], got, want))
				}
			}
			guesttest.Close(t, system)
			if t.Failed() {
				return
			}
		}
	}
}

func differences(before, got, want []byte) (text []byte) {
	for i := 0; i < len(got); i += 16 {
		if !bytes.Equal(got[i:i+16], want[i:i+16]) {
			text = fmt.Appendf(text, "+%03X was % X\n     got % X\n    want % X\n", i, before[i:i+16], got[i:i+16], want[i:i+16])
		}
	}
	return fmt.Appendf(text, "pool % X", before[poolAt:poolAt+48])
}

func TestIntegersAgreeWithQEMU(t *testing.T) { checkAgainst(t, x86test.QEMU, integerSequence) }
func TestIntegersAgreeWithTheProcessor(t *testing.T) {
	checkAgainst(t, x86test.Processor, integerSequence)
}

// QEMU is no oracle here: it rounds what FLD loads to the working precision, and keeps only part of the status word.
func TestFloatsAgreeWithTheProcessor(t *testing.T) { checkAgainst(t, x86test.Processor, floatSequence) }

func TestRandomSequencesAgreeBetweenEngines(t *testing.T) {
	for seed := range *seeds {
		program, _ := newGenerator(t, seed).randomProgram(integerSequence)
		if outcome := agree(t, program, info.Models[seed%2], ""); outcome.Status != machine.OK {
			t.Fatalf("seed %d: %s", seed, outcome.Message)
		}
	}
}
