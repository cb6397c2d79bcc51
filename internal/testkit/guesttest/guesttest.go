// Package guesttest runs a guest's tests on every engine, and compares what they leave behind.
package guesttest

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/run/engine"
	"perf/internal/source"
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
func Open(t testing.TB, folder string, files ...string) []*source.File {
	t.Helper()
	var sources []*source.File
	for _, file := range files {
		src, err := source.Open(os.DirFS(folder), filepath.ToSlash(file), file)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, src)
	}
	return sources
}

// Edit replaces each old text, which must be there just once, by the new one after it.
func Edit(t testing.TB, text string, edits ...string) string {
	t.Helper()
	for edit := range slices.Chunk(edits, 2) {
		if strings.Count(text, edit[0]) != 1 {
			t.Fatalf("%q is not in the text exactly once", edit[0])
		}
		text = strings.Replace(text, edit[0], edit[1], 1)
	}
	return text
}

// Assemble assembles sources that must have no error.
func Assemble(t testing.TB, g guest.Guest, options guest.Options, sources ...*source.File) *asm.Program {
	t.Helper()
	var log source.Log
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
	if caches := parseCaches(t, options.Settings); caches != nil {
		system.UseCaches(caches, nil)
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
	counted, clocked := totals.Own.Cycles+totals.Library.Cycles, m.Cycles()-started
	overran := budget > 0 && clocked > budget && m.Caches() == nil // a service's misses may pass it
	if counted != clocked || overran {
		t.Fatalf("%d cycles were counted and %d clocked, on a budget of %d", counted, clocked, budget)
	}
	return Outcome{*stop, totals, output.String()}
}

// Close closes a machine.
func Close(t testing.TB, m io.Closer) {
	t.Helper()
	if err := m.Close(); err != nil {
		t.Error(err)
	}
}

// Figures are what a program prints and costs. Cycles of 0 are not known.
type Figures struct {
	Output               string
	Instructions, Cycles uint64
}

// CheckFile runs a file, with no input, on each engine.
func CheckFile(t *testing.T, g guest.Guest, file string, want Figures) {
	t.Helper()
	t.Run(file, func(t *testing.T) {
		program := Assemble(t, g, guest.Options{}, Open(t, filepath.Dir(file), filepath.Base(file))...)
		OnEachEngine(t, func(t *testing.T, engine string) {
			system := Boot(t, g, program, guest.Options{}, engine)
			defer Close(t, system)
			got := Run(t, system.Machine, "", 0)
			if got.Output != want.Output || got.Own.Instructions != want.Instructions || want.Cycles != 0 && got.Own.Cycles != want.Cycles {
				t.Errorf("got %q and %+v, want %+v", got.Output, got.Own, want)
			}
		})
	})
}
