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
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/x86test"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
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
	testkit.Slow(t)
	for seed := range *seeds {
		program, _ := newGenerator(t, seed).randomProgram(integerSequence)
		if outcome := agree(t, program, info.Models[seed%2], ""); outcome.Status != machine.OK {
			t.Fatalf("seed %d: %s", seed, outcome.Message)
		}
	}
}
