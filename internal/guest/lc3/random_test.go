package lc3

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/lc3/assembler"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

var variants = []guest.Options{
	{Dialect: assembler.PennSim.Name, Model: textbookModel},
	{Dialect: assembler.PennSim.Name, Model: pennSimModel},
	{Dialect: assembler.LC3Tools.Name, Model: textbookModel},
}

// TestEveryWord runs each of the 65,536 words from seeded states, on the slow path and on every engine.
func TestEveryWord(t *testing.T) {
	testkit.Slow(t)
	const batch = 512
	for _, options := range variants {
		t.Run(options.Dialect+"/"+options.Model, func(t *testing.T) {
			t.Parallel()
			stride := batch
			if options.Model == pennSimModel {
				stride *= 3 // only the costs differ from the first variant, and this still meets every opcode
			}
			for first := 0; first < isa.MemoryWords; first += stride {
				program := spacedOut(first, batch, options.Dialect)
				want, _ := runEach(t, program, batch, options, guesttest.SlowPath)
				for _, engine := range guesttest.Engines() {
					got, compiled := runEach(t, program, batch, options, engine)
					for i := range want {
						if got[i] != want[i] {
							t.Fatalf("x%04X on %s:\n got %+v\nwant %+v", first+i/statesPerWord, engine, got[i], want[i])
						}
					}
					if in, legal := isa.Decode(uint16(first), 0, assembler.Named(options.Dialect).Edition); legal && in.Op < isa.Trap && compiled == 0 {
						t.Fatalf("from x%04X on, %s left everything to the slow path", first, engine)
					}
				}
			}
		})
	}
}

// spacedOut puts words at every second address from x3000, in a memory full of data that is no instruction.
func spacedOut(first, count int, dialect string) *asm.Program {
	random := rand.New(rand.NewPCG(uint64(first), 0))
	memory := make([]byte, isa.DeviceBase*wordBytes)
	for at := range isa.DeviceBase {
		word := [...]int{0x8001 | random.IntN(0x1000), 0x5008 | random.IntN(0x1000)&^0x20, 0xfe00 + 2*random.IntN(10), 0}[random.IntN(4)]
		if i := at - isa.UserBase; i >= 0 && i < 2*count && i%2 == 0 {
			word = first + i/2
		}
		binary.BigEndian.PutUint16(memory[at*wordBytes:], uint16(word))
	}
	return &asm.Program{Dialect: dialect, Entry: isa.UserBase, Sections: []asm.Section{{Bytes: memory}}}
}

const statesPerWord = 2

type ending struct {
	Status  machine.Status
	Message string
	At, PC  uint32
	Cycles  uint64
	Regs    [predictor + predictorEntries]uint32
	Memory  string
	Totals  machine.Totals // only after the last word
}

// runEach also returns how many instructions an engine ran, at least.
func runEach(t *testing.T, program *asm.Program, count int, options guest.Options, engine string) (endings []ending, compiled uint64) {
	t.Helper()
	m := guesttest.Boot(t, Guest{}, program, options, engine).Machine
	defer guesttest.Close(t, m)
	m.Snapshot()
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count * statesPerWord {
		m.Reset()
		scramble(m, random)
		m.Start(ir.Key{PC: uint32(isa.UserBase + i/statesPerWord*2), Mode: undecided})
		slowBefore := m.SlowSteps
		stop, err := m.Run(t.Context(), 3000)
		if err != nil {
			t.Fatal(err)
		}
		if m.SlowSteps == slowBefore+1 && m.Cycles() > 0 && stop.Status == machine.Fault {
			compiled++
		}
		e := ending{Status: stop.Status, Message: stop.Message, At: stop.At, PC: m.PC().PC, Cycles: m.Cycles()}
		copy(e.Regs[:], m.Regs[:])
		e.Regs[nextLook] = 0 // a moment long past has no one value
		for address := range m.Changes() {
			e.Memory += fmt.Sprintf("%x=%x ", address, m.Peek(address, 1))
		}
		endings = append(endings, e)
	}
	endings[len(endings)-1].Totals = m.Totals()
	return endings, compiled
}

func scramble(m *machine.Machine, random *rand.Rand) {
	edges := []uint32{0, 1, 0x2fff, 0x7fff, 0x8000, 0xfdff, 0xffff}
	for reg := r0; reg <= r7; reg++ {
		// Most addresses lie close together, since the first store to a page is never an engine's.
		m.Regs[reg] = [...]uint32{edges[random.IntN(len(edges))], random.Uint32N(isa.MemoryWords), 0x4000 + random.Uint32N(0x800)}[random.IntN(3)]
	}
	m.Regs[flagN], m.Regs[flagZ], m.Regs[flagP] = 0, 0, 0
	m.Regs[flagP+ir.Reg(random.IntN(3))] = 1
	m.Regs[privileged] = random.Uint32N(2)
	m.Regs[mpr] = [...]uint32{everyPage, random.Uint32N(everyPage) | 1<<3}[random.IntN(2)]
}

// FuzzEngines runs any words as a program over our operating system.
func FuzzEngines(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 60 {
		var code []byte
		for len(code) < 120 {
			// Offsets are short, so that branches make loops and stores change code.
			word := uint16(random.Uint32())
			if in, legal := isa.Decode(word, 0, isa.Second); legal && in.Op != isa.Call && in.Op != isa.Jump {
				if _, relative := in.Target(); relative {
					word = word&^0x1ff | uint16(random.IntN(16)-8)&0x1ff
				}
				code = binary.BigEndian.AppendUint16(code, word)
			}
		}
		f.Add(code, uint8(i))
	}
	f.Fuzz(func(t *testing.T, code []byte, variant uint8) {
		options := variants[int(variant)%len(variants)]
		src := &source.File{Name: "a.obj", Object: true, Text: "\x30\x00" + string(code[:min(len(code), 4096)&^1])}
		program := guesttest.Assemble(t, Guest{}, options, src)
		guesttest.AgreeOn(t, Guest{}, program, options, "some keys\n", 20_000)
	})
}
