package irvine

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/x86/reg"
	"perf/internal/guest/x86/x87"
	"perf/internal/sys/limits"
)

// Runtime is the library of one machine.
type Runtime struct {
	m   *machine.Machine
	fpu *x87.FPU

	// err is the first failure of the routine being run. After it, the methods that reach the guest do nothing,
	// so that a routine reads as the list of its effects.
	err error

	state
}

// state is what a reset restores.
type state struct {
	screen
	keyboard
	clock
	heap
	files        machine.Handles
	handles      uint32
	lastError    uint32
	commandTail  string
	bytesTouched int
}

// New returns the library as it is when a program starts.
func New(m *machine.Machine, fpu *x87.FPU) *Runtime {
	m.Regs[reg.Random] = 1
	return &Runtime{m: m, fpu: fpu, state: state{
		screen:   screen{attribute: defaultAttribute},
		keyboard: keyboard{mode: defaultInputMode},
		heap:     heap{next: HeapBase, blocks: map[uint32]uint32{}, freed: map[uint32][]uint32{}},
	}}
}

func (s state) clone() state {
	s.files = s.files.Clone()
	s.blocks, s.freed = maps.Clone(s.blocks), maps.Clone(s.freed)
	for size, list := range s.freed {
		s.freed[size] = slices.Clone(list)
	}
	return s
}

// Snapshot returns a function that brings the library back to its present state.
func (r *Runtime) Snapshot() (restore func()) {
	saved := r.clone()
	return func() { r.state = saved.clone() }
}

// Lift writes the routine whose RET is at an address, and reports whether there is one.
func (r *Runtime) Lift(b *ir.Builder, address uint32) bool {
	index := (address - Base) / stubSize
	if index >= uint32(len(routines)) || address%stubSize != 0 {
		return false
	}
	if row := routines[index]; row.run != nil {
		b.Invoke(r.helper(row))
	} else if write := inline[row.name]; write != nil {
		write(b)
	}
	return true
}

func (r *Runtime) helper(row routine) *ir.Helper {
	run := func(_, _, _ uint32) (uint32, error) {
		r.err = nil
		if row.run(r); r.err != nil {
			return 0, fmt.Errorf("in %s: %w", row.name, r.err)
		}
		return 0, nil
	}
	helper := &ir.Helper{Name: row.name, Run: run, Reads: ir.Set(row.reads...), Writes: ir.Set(row.writes...)}
	if size, narrow := narrowReads[row.name]; narrow {
		helper.Reads.Remove(row.reads[0], size, 4-size)
	}
	return helper
}

// narrowReads gives the bytes that a routine needs of its first register, where that is not all four.
var narrowReads = map[string]uint8{"WriteChar": 1, "IsDigit": 1, "SetTextColor": 1, "WriteHexB": 1, "WriteBinB": 1, "Gotoxy": 2}

func (r *Runtime) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

var errTooManyBytes = &machine.Stop{
	Status:  machine.Limit,
	Message: fmt.Sprintf("library calls went through more than the limit of %d MiB: is this an endless loop?", limits.LibraryBytes>>20),
}

// touched takes note of an access to some bytes, and of how it went.
func (r *Runtime) touched(bytes int, err error) {
	r.bytesTouched += bytes
	if r.bytesTouched > limits.LibraryBytes && !r.m.Console.Interactive { // a game draws for as long as it is played
		r.fail(errTooManyBytes)
	}
	r.fail(err)
}

func (r *Runtime) get(register ir.Reg) uint32 { return r.m.Regs[register] }

func (r *Runtime) set(register ir.Reg, value uint32) {
	if r.err == nil {
		r.m.Regs[register] = value
	}
}

func (r *Runtime) setLowWord(register ir.Reg, value uint32) {
	r.set(register, ir.Inserted(r.get(register), 0, 2, value))
}

// setStatus leaves the flags as CMP of two values of a size would.
func (r *Runtime) setStatus(size uint8, x, y uint32) {
	r.set(reg.CF, ir.Bit(ir.Below.Holds(size, x, y)))
	r.set(reg.ZF, ir.Bit(ir.Equal.Holds(size, x, y)))
	r.set(reg.SF, ir.Bit(ir.Negative.Holds(size, x, y)))
	r.set(reg.OF, ir.Bit(ir.Overflow.Holds(size, x, y)))
	r.set(reg.AF, ir.Bit(x&15 < y&15))
	r.set(reg.PF, ir.Bit(bits.OnesCount8(uint8(x-y))%2 == 0))
}

func (r *Runtime) load(address uint32, size uint8) uint32 {
	if r.err != nil {
		return 0
	}
	value, err := r.m.Load(address, size)
	r.touched(1, err)
	return value
}

// argument reads an argument from the stack, counting from 0.
func (r *Runtime) argument(i uint32) uint32 { return r.load(r.get(reg.ESP)+4+4*i, 4) }

func (r *Runtime) text(address uint32) string {
	if r.err != nil {
		return ""
	}
	text, err := r.m.LoadString(address)
	r.touched(len(text), err)
	return string(text)
}

func (r *Runtime) loadBytes(address, count uint32) string {
	if r.err != nil {
		return ""
	}
	data, err := r.m.LoadBytes(address, count)
	r.touched(len(data), err)
	return string(data)
}

func (r *Runtime) storeBytes(address uint32, data string) {
	if r.err == nil {
		r.touched(len(data), r.m.StoreBytes(address, []byte(data)))
	}
}

// store writes values of one size, one after another.
func (r *Runtime) store(address uint32, size uint8, values ...uint32) {
	for i, value := range values {
		if r.err == nil {
			r.touched(1, r.m.Store(address+uint32(i)*uint32(size), size, value))
		}
	}
}

// storeCount writes a result for which the caller may pass NULL.
func (r *Runtime) storeCount(address uint32, count int) {
	if address != 0 {
		r.store(address, 4, uint32(count))
	}
}
