package run

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/guest/all"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

// fingerprints are not right or wrong: other tests hold the counts to the manuals. These notice that counts have changed.
var fingerprints = map[string]string{
	"m68k 68000 v1":         "0e2ec0c422fc",
	"lc3 patt-patel v1":     "4ab40864a7fc",
	"lc3 pennsim v1":        "0b4a5b4cc8c7",
	"mips pipeline v2":      "fa8d0c2250d9",
	"lc3 patt-patel-3 v1":   "749861fc6d26",
	"mips multicycle v1":    "3ca76f6200b0",
	"mips single-cycle v1":  "8efe90375210",
	"riscv pipeline v1":     "276586f9560b",
	"riscv multicycle v1":   "70988928ec8b",
	"riscv single-cycle v1": "e41a9d744e44",
	"x86 80486 v2":          "a9db1724d4b9",
	"x86 80386 v1":          "3576a8b14eb4",
}

// fingerprint hashes the cycles of random instructions, alone and after another, with random registers.
func fingerprint(t *testing.T, g guest.Guest, model string) string {
	src := map[string]string{
		"m68k": "main: .space 64", "lc3": ".ORIG x3000\n.BLKW 32\n.END", "mips": "nop\nnop\nnop\nnop\nnop\nnop\nnop\nnop",
		"riscv": "nop\nnop\nnop\nnop\nnop\nnop\nnop\nnop",
		"x86":   ".386\n.model flat\n.code\nmain PROC\nBYTE 64 DUP(90h)\nmain ENDP\nEND main",
	}[g.Info().Name]
	options := guest.Options{Model: model}
	s := guesttest.Boot(t, g, guesttest.Assemble(t, g, options, source.New("t.asm", src)), options, guesttest.SlowPath)
	defer guesttest.Close(t, s)
	hash, random, entry, code := sha256.New(), rand.NewPCG(1, 2), s.Config().Program.Entry, make([]byte, 32)
	for range 20_000 {
		for i := 0; i < len(code); i += 8 {
			binary.LittleEndian.PutUint64(code[i:], random.Uint64()&(random.Uint64()|random.Uint64()>>(random.Uint64()%2*63)))
		}
		if err := s.Poke(entry*s.Config().Unit, code); err != nil {
			t.Fatal(err)
		}
		at := ir.Key{PC: entry}
		for range 2 {
			b := ir.NewBuilder(at) // and not Lifted, which would remember the first code that it saw
			if s.Processor.Lift(b, at) != nil {
				break
			}
			in := b.Instruction()
			fmt.Fprint(hash, in.Fixed(false), in.Fixed(true), charged(in, random.Uint64()))
			at, _ = in.FallsThrough()
		}
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}

// charged works out an instruction's variable cycles, with a value for each register and one for all of memory.
func charged(in *ir.Instruction, seed uint64) (cycles uint32) {
	values := make([]uint32, len(in.Ops))
	for i, op := range in.Ops {
		switch arguments := op.Args; {
		case op.Code == ir.Const:
			values[i] = op.Imm
		case op.Code == ir.Get:
			values[i] = uint32(rand.NewPCG(seed, uint64(op.Imm)).Uint64()>>(32+seed%32)) >> (8 * op.Offset) & ir.Mask(op.Size)
		case op.Code == ir.Load:
			values[i] = uint32(seed) & ir.Mask(op.Size)
		case op.Code == ir.Charge:
			cycles += values[arguments[0]]
		case op.Code.Computes():
			values[i] = op.EvalAmong(values)
		}
	}
	return cycles
}

func TestModelVersions(t *testing.T) {
	for _, g := range all.Guests {
		for _, model := range g.Info().Models {
			name := fmt.Sprintf("%s %s v%d", g.Info().Name, model, g.Info().ModelVersion(model))
			if got := fingerprint(t, g, model); got != fingerprints[name] {
				t.Errorf("a count has changed: if that version was released, raise it in the guest's Info.Revisions; then record %q: %q,", name, got)
			}
		}
	}
}
