package m68k

import (
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

// vector is one case of the SingleStepTests/m68000 set.
type vector struct {
	I            int
	Name         string
	D, A         []uint32
	USP, SSP, SR uint32
	PC           uint32
	RAM          [][2]uint32
	Final        map[string]json.RawMessage
	Cycles       uint64
	Vector       uint32
	AddressError bool `json:"address_error"`
	Disputed     bool
}

// oneInstruction halts at whatever follows the first instruction, which it tells by a bit of the mode.
type oneInstruction struct{ processor }

func (p oneInstruction) Lift(b *ir.Builder, at ir.Key) error {
	const done = 1 << 31
	if at.Mode == done && at.PC%2 == 0 {
		return machine.Halt(0)
	}
	defer b.SetModes(done, done)
	return p.processor.Lift(b, at)
}

func TestSingleStepVectors(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "vectors", "m68000"), "*.jsonl.gz"))
	if len(files) != 127 {
		t.Fatalf("found %d files of vectors, want 127", len(files))
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".jsonl.gz"), func(t *testing.T) {
			t.Parallel()
			vectors := readVectors(t, file)
			guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
				slow := 0
				for _, v := range vectors {
					if problem := runVector(t, v, engine, &slow); problem != "" {
						t.Fatalf("case %d, %s: %s", v.I, v.Name, problem)
					}
				}
				// A store of a value that was already there is not listed, so its page may be closed.
				if slow > len(vectors)/2 {
					t.Errorf("the slow path ran %d of %d cases, so they say little of the engine", slow, len(vectors))
				}
			})
		})
	}
}

func readVectors(t *testing.T, path string) []vector {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var vectors []vector
	for decoder := json.NewDecoder(text); decoder.More(); {
		var v vector
		if err := decoder.Decode(&v); err != nil {
			t.Fatal(err)
		}
		vectors = append(vectors, v)
	}
	return vectors
}

func runVector(t *testing.T, v vector, engine string, slow *int) (problem string) {
	t.Helper()
	m, err := newMachine(nil, machine.Segment{Size: addressBus + 1})
	if err != nil {
		t.Fatal(err)
	}
	defer guesttest.Close(t, m)
	m.Processor = oneInstruction{processor{m, environment{vectored: true}}}
	guesttest.Attach(t, m, engine)

	want := map[string]uint32{"usp": v.USP, "ssp": v.SSP, "sr": v.SR}
	for i, value := range append(v.D, v.A...) {
		m.Regs[i], want[registers[i].Name] = value, value
	}
	m.Regs[sp], m.Regs[otherStack], m.Regs[system] = v.USP, v.SSP, v.SR&systemBits
	if v.SR&supervisor != 0 {
		m.Regs[sp], m.Regs[otherStack] = v.SSP, v.USP
	}
	for flag := flagC; flag <= flagX; flag++ {
		m.Regs[flag] = v.SR >> (flag - flagC) & 1
	}
	memory := map[uint32]uint32{}
	for _, word := range v.RAM {
		memory[word[0]] = word[1]
	}
	var written [][2]uint32
	for name, value := range v.Final {
		if name == "ram" {
			err = errors.Join(err, json.Unmarshal(value, &written))
		} else {
			var number uint32
			err = errors.Join(err, json.Unmarshal(value, &number))
			want[name] = number
		}
	}
	for address, word := range memory {
		err = errors.Join(err, m.Store(address, 2, word))
	}
	m.Snapshot()
	// A page's first store takes the slow path, so make it now: the engine must do the instruction's.
	for _, word := range append(v.RAM, written...) {
		err = errors.Join(err, m.Store(word[0], 2, memory[word[0]]))
	}
	for _, word := range written {
		memory[word[0]] = word[1]
	}
	if err != nil {
		t.Fatal(err)
	}

	m.Start(ir.Key{PC: v.PC})
	outcome := guesttest.Run(t, m, "", 0)
	raised, _ := errors.AsType[*exception](outcome.Cause)
	switch {
	case v.AddressError && raised != nil && raised.vector == vectorAddressError:
		return ""
	case v.AddressError || outcome.Status != machine.OK:
		return fmt.Sprintf("an address error is wanted: %t; got %q", v.AddressError, outcome.Message)
	case outcome.Own.Instructions != 1 || outcome.Own.Cycles != v.Cycles && !v.Disputed:
		return fmt.Sprintf("got %+v, want %d cycles", outcome.Own, v.Cycles)
	}
	if m.SlowSteps > 1 && v.Vector == 0 { // finding the halt is one
		*slow++
	}
	return compareState(m, want, memory)
}

func compareState(m *machine.Machine, want map[string]uint32, memory map[uint32]uint32) (problem string) {
	got := map[string]uint32{"pc": m.PC().PC, "usp": m.Regs[sp], "ssp": m.Regs[otherStack], "sr": m.Regs[system]}
	if m.Regs[system]&supervisor != 0 {
		got["usp"], got["ssp"] = got["ssp"], got["usp"]
	}
	for flag := flagC; flag <= flagX; flag++ {
		got["sr"] |= m.Regs[flag] << (flag - flagC)
	}
	for reg := d0; reg < sp; reg++ {
		got[registers[reg].Name] = m.Regs[reg]
	}
	for name, value := range want {
		if got[name] != value {
			return fmt.Sprintf("%s is %#x, want %#x", name, got[name], value)
		}
	}
	for address := range m.Changes() {
		if _, listed := memory[address&^1]; !listed {
			return fmt.Sprintf("a stray write to %#x", address)
		}
	}
	for address, word := range memory {
		if got := binary.BigEndian.Uint16(m.Peek(address, 2)); uint32(got) != word {
			return fmt.Sprintf("the word at %#x is %#x, want %#x", address, got, word)
		}
	}
	return ""
}
