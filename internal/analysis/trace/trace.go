// Package trace prints each instruction as it runs, with its line, its cycles and what it changed.
package trace

import (
	"fmt"
	"io"
	"path"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/source"
)

// Tracer follows one machine. A call of the library is one line.
type Tracer struct {
	system      *guest.System
	disassemble func(code []byte, address uint32) string
	out         io.Writer
	most, lines int
	err         error

	// What has run and is not yet printed.
	cycles uint64
	before [ir.Regs]uint32
	stores []machine.Stored
	stored int
	stalls []string
}

const (
	layout      = "%-16s %8s %6s  %-30s %s"
	shownStores = 4
)

// Attach prints up to most lines of what a system runs from now on.
func Attach(system *guest.System, disassemble func(code []byte, address uint32) string, out io.Writer, most int) *Tracer {
	t := &Tracer{system: system, disassemble: disassemble, out: out, most: most}
	system.Observe(t)
	return t
}

// Close prints a call of the library that never returned, and reports any failure to write.
func (t *Tracer) Close() error {
	t.flushLibrary(t.system.Regs)
	return t.err
}

// Started implements [machine.Observer].
func (t *Tracer) Started() {
	t.flushLibrary(&t.before)
	t.print("line", "address", "cycles", "instruction", "changes")
}

// Ran implements [machine.Observer].
func (t *Tracer) Ran(step *machine.Step) bool {
	if !step.Library {
		t.flushLibrary(&step.Before)
	}
	if t.lines >= t.most {
		_, _ = fmt.Fprintf(t.out, "The trace ends after %d lines, and the run goes on. --trace=N shows more.\n", t.most) // the run's summary follows
		return false
	}
	if t.cycles == 0 {
		t.before = step.Before
	}
	t.cycles, t.stored = t.cycles+uint64(step.Cycles), t.stored+len(step.Stores)
	t.stores = append(t.stores, step.Stores[:min(len(step.Stores), shownStores-len(t.stores))]...)
	if step.Library || step.Next == step.Address && !step.Taken { // the second is a device's turn
		return true
	}
	unit := t.system.Config().Unit
	place := ""
	if span, ok := t.system.Config().Program.SpanAt(step.Address); ok && span.Pos.Source != nil {
		place = fmt.Sprintf("%s:%d", path.Base(span.Pos.File()), span.Pos.Line)
	}
	for _, spent := range step.Spent {
		if spent.Cause.Kind != ir.Work {
			t.stalls = append(t.stalls, t.describe(spent))
		}
	}
	code := t.system.Peek(t.system.OnBus(step.Address*unit), (step.Next-step.Address)*unit)
	instruction := "(interrupt)"
	if step.Next != step.Address {
		instruction = t.disassemble(code, step.Address)
	}
	t.flush(place, fmt.Sprintf("%x", step.Address), instruction, t.system.Regs)
	return t.err == nil
}

// describe writes a stall as "1 load-use stall, on line 12".
func (t *Tracer) describe(stall machine.Spent) string {
	text := fmt.Sprint(stall.Cycles, " ", stall.Cause.Name)
	span, ok := t.system.Config().Program.SpanAt(stall.Cause.Producer)
	if stall.Cause.Awaits == ir.AnInstruction && ok && span.Pos.Source != nil && !span.Pos.Source.Library {
		text += fmt.Sprint(", on line ", span.Pos.Line)
	}
	return text
}

func (t *Tracer) flushLibrary(after *[ir.Regs]uint32) {
	if t.cycles > 0 {
		t.stores, t.stored = t.stores[:0], 0 // its own business
		t.flush("", "", "(library)", after)
	}
}

func (t *Tracer) flush(place, address, instruction string, after *[ir.Regs]uint32) {
	var changes []string
	for reg, register := range t.system.Config().Registers {
		switch value := after[reg]; {
		case value == t.before[reg]:
		case register.Kind == ir.Flag:
			changes = append(changes, fmt.Sprintf("%s=%d", register.Name, value))
		case register.Kind == ir.Word:
			changes = append(changes, fmt.Sprintf("%s=%#x", register.Name, value))
		}
	}
	for _, store := range t.stores {
		changes = append(changes, fmt.Sprintf("[%#x]=0x%0*x", store.Address/t.system.Config().Unit, 2*int(store.Size), store.Value))
	}
	if t.stored > len(t.stores) {
		changes = append(changes, fmt.Sprintf("and %d more stores", t.stored-len(t.stores)))
	}
	if len(t.stalls) > 0 {
		changes = append(changes, "("+strings.Join(t.stalls, "; ")+")")
		t.stalls = t.stalls[:0]
	}
	t.print(place, address, fmt.Sprint(t.cycles), instruction, strings.Join(changes, " "))
	t.lines++
	t.cycles, t.stores, t.stored = 0, t.stores[:0], 0
}

func (t *Tracer) print(columns ...any) {
	if t.err == nil {
		_, t.err = fmt.Fprintln(t.out, source.Printable(strings.TrimRight(fmt.Sprintf(layout, columns...), " ")))
	}
}
