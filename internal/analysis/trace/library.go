package trace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"perf/internal/analysis/inspect"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
)

// No guest declares its library's parameters. An argument is whatever of its caller's the routine is seen to use:
// a register that it reads before writing, other than to save it, or a value above the stack pointer.

type libraryCall struct {
	name          string // "" unless it began at a label
	before, after [ir.Regs]uint32
	floats        []guest.Float // after it
	cycles        uint64

	read, written ir.RegSet
	stacked       map[uint32]string // arguments, by address
}

func (t *Tracer) inLibrary(step *machine.Step) {
	if t.call == nil {
		t.call = &libraryCall{name: t.inspector.Label(step.Address), before: step.Before, stacked: map[uint32]string{}}
	}
	t.call.cycles += uint64(step.Cycles)
	t.call.after, t.call.floats = *t.system.Regs, t.readFloats()
	for _, op := range step.Ops {
		t.noteUses(step, &op)
	}
	t.notePopped(step)
	writes := written(step)
	t.call.written.Union(&writes)
}

func (t *Tracer) noteUses(step *machine.Step, op *ir.Op) {
	operands := op.Args[:]
	if op.Code == ir.Store && (step.Ended || !t.system.IsDevice(step.Values[op.Args[0]])) {
		operands = operands[:1] // the value is only being saved
	}
	for _, v := range operands {
		if source := step.Ops[v]; source.Code == ir.Get {
			t.noteRead(ir.Reg(source.Imm), source.Offset, source.Size)
		}
	}
	if call := invoked(step, op); call != nil {
		reads, _ := call.Helper.Touches(step.Values[call.Args[0]])
		for reg := range t.system.Config().Registers {
			for offset := range uint8(4) {
				if reads.Bits(ir.Reg(reg))>>(8*offset)&1 != 0 {
					t.noteRead(ir.Reg(reg), offset, 1)
				}
			}
		}
	}
	if op.Code == ir.Load && step.Transfer != ir.Return && !step.Ended {
		t.noteStacked(step.Values[op.Args[0]], op.Size)
	}
}

func (t *Tracer) noteRead(reg ir.Reg, offset, size uint8) {
	c := t.system.Convention
	isLinkage := reg == c.StackPointer || slices.Contains(c.Link, reg) || slices.Contains(c.Fixed, reg)
	if !isLinkage && !t.call.written.Touches(reg) {
		t.call.read.Add(reg, offset, size)
	}
}

// firstStacked returns the address, in bytes, above the return address.
func (t *Tracer) firstStacked() uint32 {
	c := t.system.Convention
	first := t.call.before[c.StackPointer] * t.system.Config().Unit
	if len(c.Link) == 0 {
		first += uint32(c.WordBytes)
	}
	return first
}

// mostStacked is the bytes above the stack pointer that may be arguments.
const mostStacked = 32

func (t *Tracer) noteStacked(address uint32, size uint8) {
	if t.system.Convention.OnlyRegisters || address-t.firstStacked() >= mostStacked {
		return
	}
	for known := range t.call.stacked { // one argument may be read in several sizes
		if known-address < uint32(size) {
			return
		}
	}
	if data := t.system.Peek(address, uint32(size)); data != nil {
		t.call.stacked[address] = t.inspector.Guess(t.system.Decode(data), int(size))
	}
}

// notePopped finds the arguments of a routine that is written in Go, and takes them off the stack as it returns.
func (t *Tracer) notePopped(step *machine.Step) {
	c := t.system.Convention
	if step.Transfer != ir.Return || len(step.Calls) == 0 {
		return
	}
	first, end := t.firstStacked(), t.system.Regs[c.StackPointer]*t.system.Config().Unit
	for address := first; address < min(end, first+mostStacked); address += uint32(c.WordBytes) {
		t.noteStacked(address, c.WordBytes)
	}
}

func (t *Tracer) endCall() {
	call := t.call
	if call == nil {
		return
	}
	t.call = nil
	line := Line{Library: true, Cycles: call.cycles, Instruction: "(library)"}
	if call.name != "" {
		arguments := t.registerArguments(call.read, &call.before)
		for _, address := range slices.Sorted(maps.Keys(call.stacked)) {
			arguments = append(arguments, call.stacked[address])
		}
		line.Instruction = fmt.Sprintf("%s(%s)", call.name, strings.Join(arguments, ", "))
	}
	line.Changes = strings.Join(t.changedRegisters(&call.before, &call.after, call.floats, call.written), " ")
	t.send(line)
}

func (t *Tracer) registerArguments(read ir.RegSet, values *[ir.Regs]uint32) (arguments []string) {
	var told []ir.Reg
	for i, register := range t.system.Config().Registers {
		reg := ir.Reg(i)
		if register.Kind != ir.Word || !read.Touches(reg) || slices.Contains(told, reg) {
			continue
		}
		text := ""
		if f, isFloat := t.floatIn(read, reg); isFloat {
			told, text = f.Regs, inspect.FormatFloat(f)
		}
		size := int(t.system.Convention.WordBytes)
		arguments = append(arguments, register.Name+"="+cmp.Or(text, t.inspector.Guess(values[reg]&read.Bits(reg), size)))
	}
	return arguments
}
