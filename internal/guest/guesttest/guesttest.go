// Package guesttest runs a guest's tests on every engine, and compares what they leave behind.
package guesttest

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"perf/internal/asm"
	"perf/internal/engine"
	"perf/internal/guest"
	"perf/internal/ir"
	"perf/internal/machine"
	"perf/interp"
	"perf/jit"
)

// SlowPath names no engine at all: every instruction runs from unoptimised IR. It is the reference.
const SlowPath = "slow"

// eagerAuto is the default engine with little patience, so that a short test has both tiers and what passes between them.
const eagerAuto = "eager auto"

// Engines returns the engines that this host has.
func Engines() []string {
	if !jit.Available() {
		return []string{engine.Interp}
	}
	return []string{engine.Interp, engine.JIT}
}

// OnEachEngine runs a test once for each engine.
func OnEachEngine(t *testing.T, test func(t *testing.T, engine string)) {
	t.Helper()
	for _, name := range Engines() {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

// Open reads sources from a folder.
func Open(t testing.TB, folder string, files ...string) []*asm.Source {
	t.Helper()
	var sources []*asm.Source
	for _, file := range files {
		source, err := asm.Open(os.DirFS(folder), filepath.ToSlash(file), file)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, source)
	}
	return sources
}

// Assemble assembles sources that must have no error.
func Assemble(t testing.TB, g guest.Guest, options guest.Options, sources ...*asm.Source) *asm.Program {
	t.Helper()
	var log asm.Log
	options.Model = cmp.Or(options.Model, g.Info().Models[0])
	program, err := g.Assemble(sources, options, &log)
	if program == nil {
		t.Fatalf("it does not assemble: %v\n%s", err, &log)
	}
	return program
}

// Boot boots a program on an engine. The caller closes it.
func Boot(t testing.TB, g guest.Guest, program *asm.Program, options guest.Options, engine string) *guest.System {
	t.Helper()
	options.Model = cmp.Or(options.Model, g.Info().Models[0])
	system, err := g.Boot(program, options)
	if err != nil {
		t.Fatal(err)
	}
	Attach(t, system.Machine, engine)
	return system
}

// Attach gives a machine an engine, or SlowPath. In a test, but not a benchmark, all IR is then verified.
func Attach(t testing.TB, m *machine.Machine, name string) {
	t.Helper()
	_, benchmark := t.(*testing.B)
	m.Verify = !benchmark
	if name == SlowPath {
		return
	}
	if name == eagerAuto && jit.Available() {
		m.Use(3, interp.New(m), jit.New(m))
		return
	}
	if name == eagerAuto {
		name = engine.Auto
	}
	if err := engine.Attach(m, name); err != nil {
		t.Fatal(err)
	}
}

// Outcome is what a run left behind.
type Outcome struct {
	machine.Stop
	machine.Totals
	Output string
}

// Run runs a machine on some input. It checks that the counters and the clock, which are kept apart, agree.
func Run(t testing.TB, m *machine.Machine, input string, budget uint64) Outcome {
	t.Helper()
	var output bytes.Buffer
	m.Console.Screen = &output
	m.Console.Type([]byte(input))
	before, started := m.Totals(), m.Cycles()
	stop, err := m.Run(t.Context(), budget)
	if err != nil {
		t.Fatal(err)
	}
	totals := m.Totals().Since(before)
	if counted, clocked := totals.Own.Cycles+totals.Library.Cycles, m.Cycles()-started; counted != clocked || budget > 0 && clocked > budget {
		t.Fatalf("%d cycles were counted and %d clocked, on a budget of %d", counted, clocked, budget)
	}
	return Outcome{*stop, totals, output.String()}
}

// Agree runs the same thing on the slow path and on every engine, and fails unless all end with the same status,
// output, registers, memory and counts. boot makes a machine with no engine, ready to run; Agree closes it.
func Agree(t testing.TB, input string, budget uint64, boot func() *machine.Machine) Outcome {
	t.Helper()
	var reference []string
	var outcome Outcome
	for _, name := range append([]string{SlowPath, eagerAuto}, Engines()...) {
		m := boot()
		Attach(t, m, name)
		m.Snapshot()
		outcome = Run(t, m, input, budget)
		state := describe(m, outcome)
		Close(t, m)
		if name == SlowPath {
			reference = state
		} else if !slices.Equal(reference, state) {
			t.Fatalf("the slow path (-) and %s (+) disagree:\n%s", name, gocmp.Diff(reference, state))
		}
	}
	return outcome
}

// Close closes a machine.
func Close(t testing.TB, m io.Closer) {
	t.Helper()
	if err := m.Close(); err != nil {
		t.Error(err)
	}
}

func describe(m *machine.Machine, outcome Outcome) []string {
	state := []string{
		fmt.Sprintf("%s at %#x, pc %#x: %s", outcome.Status, outcome.At, m.PC().PC, outcome.Message),
		fmt.Sprintf("%+v, output %q, callers %x", outcome.Totals, outcome.Output, m.Callers(8)),
	}
	for reg, register := range m.Config().Registers {
		if register.Kind != ir.Time {
			state = append(state, fmt.Sprintf("%s = %#x", register.Name, m.Regs[reg]))
		}
	}
	var memory []byte
	for address := range m.Changes() {
		memory = fmt.Appendf(memory, "%x=%x ", address, m.Peek(address, 1))
	}
	return append(append(state, string(memory)), describeCounts(m)...)
}

func describeCounts(m *machine.Machine) []string {
	var lines []string
	contexts, indexes := m.Contexts(), map[*machine.Context]int{}
	for i, context := range contexts {
		indexes[context] = i
	}
	for i, context := range contexts {
		lines = append(lines, fmt.Sprintf("context %d: %#x, %d calls", i, context.Function, context.Calls))
		for site, count := range context.Counts {
			slices.SortFunc(count.Spent, func(a, b machine.Spent) int { return cmp.Compare(a.Cause, b.Cause) })
			callees := map[int]uint64{}
			for callee, n := range count.Callees {
				callees[indexes[callee]] = n
			}
			lines = append(lines, fmt.Sprintf("context %d: %+v %v %v on %d jumps %x calls %v",
				i, *site, count.Work, count.Spent, count.Onward, count.Jumps, callees))
		}
	}
	slices.Sort(lines)
	return lines
}
