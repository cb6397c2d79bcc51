package guesttest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// state sets and reads a machine in the notation of a [Table].
type state struct {
	*machine.Machine
	t       *testing.T
	table   Table
	program *asm.Program
}

// expectation is the machine as a row must leave it.
type expectation struct {
	status    machine.Status
	pc        uint32
	registers map[int]uint32
	memory    map[uint32]byte
}

func (s state) must(err error) {
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s state) value(text string) (sum uint32) {
	for term := range strings.SplitSeq(text, "+") {
		if symbol, ok := s.program.Lookup(term, false); ok {
			sum += symbol.Address
			continue
		}
		number, err := strconv.ParseInt(term, 16, 64)
		s.must(err)
		sum += uint32(number)
	}
	return sum
}

func (s state) byteAddress(text string) uint32 {
	if s.table.WordAddress {
		return 2 * s.value(text)
	}
	return s.value(text)
}

func (s state) code() []byte {
	start := s.byteAddress("here")
	return slices.Clone(s.Peek(start, s.byteAddress("next")-start))
}

func (s state) register(name string) int {
	reg := slices.IndexFunc(s.Config().Registers, func(r ir.Register) bool {
		return strings.EqualFold(strings.TrimPrefix(r.Name, "$"), name)
	})
	if reg < 0 {
		s.t.Fatalf("there is no register %q", name)
	}
	return reg
}

// sizeOf returns the bytes that a value takes in memory: two digits each, or an address's if it has a label.
func (s state) sizeOf(value string) uint8 {
	if _, err := strconv.ParseUint(value, 16, 32); err == nil {
		return uint8(len(value) / 2)
	}
	if s.table.WordAddress {
		return 2
	}
	return 4
}

func (s state) set(assignments string) {
	for assignment := range strings.FieldsSeq(assignments) {
		name, value, _ := strings.Cut(assignment, "=")
		switch {
		case name == "flags":
			for i, flag := range s.table.Flags {
				s.Regs[s.register(flag)] = s.value(value[i : i+1])
			}
		case name[0] == '[':
			s.must(s.Store(s.byteAddress(strings.Trim(name, "[]")), s.sizeOf(value), s.value(value)))
		default:
			s.Regs[s.register(name)] = s.value(value)
		}
	}
}

// expect applies a row's results to the machine's present state.
func (s state) expect(r row) expectation {
	want := expectation{status: machine.OK, pc: s.value("next"), registers: map[int]uint32{}, memory: map[uint32]byte{}}
	for reg, register := range s.Config().Registers {
		if register.Kind == ir.Word || register.Kind == ir.Flag {
			want.registers[reg] = s.Regs[reg]
		}
	}
	for i, flag := range strings.Split(r.flags, "") {
		switch reg := s.register(s.table.Flags[i]); flag {
		case "-":
		case "?":
			delete(want.registers, reg)
		default:
			want.registers[reg] = s.value(flag)
		}
	}
	for assignment := range strings.FieldsSeq(r.after) {
		name, value, _ := strings.Cut(assignment, "=")
		switch {
		case name == "fault":
			want.status = machine.Fault
		case name == "pc":
			want.pc = s.value(value)
		case name[0] == '[':
			address := s.byteAddress(strings.Trim(name, "[]"))
			for i, b := range s.bytesOf(value) {
				want.memory[address+uint32(i)] = b
			}
		default:
			want.registers[s.register(name)] = s.value(value)
		}
	}
	return want
}

func (s state) bytesOf(value string) []byte {
	bytes := make([]byte, s.sizeOf(value))
	for i := range bytes {
		bytes[i] = byte(s.value(value) >> (8 * i))
	}
	if s.Config().BigEndian {
		slices.Reverse(bytes)
	}
	return bytes
}

func (s state) differences(want expectation) (problems []string) {
	compare := func(what string, got, want uint32) {
		if got != want {
			problems = append(problems, fmt.Sprintf("%s is %x, want %x", what, got, want))
		}
	}
	compare("pc", s.PC().PC, want.pc)
	for _, reg := range slices.Sorted(maps.Keys(want.registers)) {
		compare(s.Config().Registers[reg].Name, s.Regs[reg], want.registers[reg])
	}
	for _, address := range slices.Sorted(maps.Keys(want.memory)) {
		compare(fmt.Sprintf("the byte at %x", address), uint32(s.Peek(address, 1)[0]), uint32(want.memory[address]))
	}
	for address := range s.Changes() {
		if _, named := want.memory[address]; !named {
			problems = append(problems, fmt.Sprintf("the byte at %x changed", address))
		}
	}
	return problems
}
