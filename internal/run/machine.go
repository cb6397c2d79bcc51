package run

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"perf/internal/analysis/check"
	"perf/internal/analysis/inspect"
	"perf/internal/analysis/locality"
	"perf/internal/analysis/trace"
	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/run/engine"
	"perf/internal/sys/limits"
	"perf/profile"
)

// Instruments are what a run watches beyond its counts. Each slows it, and none changes a count.
type Instruments struct {
	// Check looks for the bugs that work by luck.
	Check bool

	// CheckGraded looks only for those of them on which a lab's marks may depend.
	CheckGraded bool

	// Diagnose checks a lab's first failing case by itself afterwards, for what may have caused the failure.
	Diagnose bool

	// Trace, if set, is sent TraceLines instructions: the first, or those from a label or FILE:LINE.
	Trace      io.Writer
	TraceLines int
	TraceFrom  string

	// Dump is what to put in the result at the end: "registers", or LABEL[:COUNT].
	Dump []string

	// Stack measures how deep the stack gets, even under a convention that leaves the stack to the program.
	Stack bool

	// Picture keeps the display even if the program has given no sign of using one. That takes a few milliseconds.
	Picture bool

	// Detailed measures what only a report shows: the stack's depth, the writes to each pixel, and why and where a cache misses.
	Detailed bool
}

// Machine is a booted program, with its engines and instruments. It must be closed.
type Machine struct {
	*guest.System
	Guest guest.Guest

	result   *result.Result
	recorded bool
	gauges   gauges
	checker  *check.Checker     // may be nil
	tracer   *trace.Printer     // likewise
	locality *locality.Recorder // likewise

	inspector *inspect.Inspector // made on demand
	traceFrom string
	dumps     []func() result.Dump
}

// Boot makes a machine for a program that assembled. Its runs are recorded in the assembly's result.
func (a *Assembly) Boot(instruments Instruments) (*Machine, error) {
	system, err := a.Guest.Boot(a.Program, a.Options)
	if err != nil {
		return nil, err
	}
	if err := engine.Attach(system.Machine, a.engine()); err != nil {
		return nil, errors.Join(err, system.Close())
	}
	if table := a.Asked.CycleTable; table != nil {
		table.Apply(system.Machine, a.Guest.Disassemble)
		system.Model += fmt.Sprintf(" with the table %.8s", table.SHA256)
	}
	m := &Machine{System: system, Guest: a.Guest, result: a.Result, gauges: gauges{system: system}}
	if err := m.addCaches(a.Options.Settings, instruments.Detailed); err != nil {
		return nil, errors.Join(err, system.Close())
	}
	if instruments.Check || instruments.CheckGraded {
		m.checker = check.Attach(system, check.Scope(instruments.Check))
	}
	if instruments.Trace != nil {
		err = m.addTrace(instruments)
	}
	if err := errors.Join(err, m.planDumps(instruments.Dump)); err != nil {
		return nil, errors.Join(err, system.Close())
	}
	m.gauges.install(instruments)
	return m, nil
}

// Inspector returns what shows the machine's code and data.
func (m *Machine) Inspector() *inspect.Inspector {
	if m.inspector == nil {
		m.inspector = inspect.New(m.Guest, m.System)
	}
	return m.inspector
}

// GiveArguments gives the whole program its command line, for the next run.
func (m *Machine) GiveArguments(arguments []string) error {
	if m.PassArguments == nil {
		return fmt.Errorf("%s programs take no arguments", m.Guest.Info().Title)
	}
	if len(strings.Join(arguments, " ")) > limits.ArgumentBytes {
		return fmt.Errorf("the arguments are over the limit of %d KiB", limits.ArgumentBytes>>10)
	}
	return m.PassArguments(m.result.Files[0], arguments)
}

// Provide writes memory as an input of the next run, which the program may rely on.
func (m *Machine) Provide(address uint32, bytes []byte) error {
	if m.checker != nil {
		m.checker.Provide(address, len(bytes))
	}
	return m.Poke(address, bytes)
}

// Findings returns all the bugs that the checker has found.
func (m *Machine) Findings() []result.Finding { return slices.Clone(m.checker.Findings) }

// TakeFinding returns the first bug that the checker has found since the last call, or nil.
func (m *Machine) TakeFinding() *result.Problem {
	first := m.checker.First
	if first == nil {
		return nil
	}
	m.checker.First = nil
	return first.Problem
}

// Record puts the profile, the gauges and the findings in the result. Whatever runs after its first call is left out.
func (m *Machine) Record() {
	if m.recorded {
		return
	}
	m.recorded = true
	r, totals := m.result, m.Totals()
	r.Model = m.Model
	r.Work = totals.Own
	r.Library = totals.Library
	r.CodeBytes = m.codeBytes()
	r.SetProfile(profile.Build(m.Machine, m.Guest.Disassemble))
	m.recordCaches()
	m.gauges.record(r)
	m.endTrace()
	m.recordFindings()
	m.recordWarnings()
	for _, dump := range m.dumps {
		r.Dumps = append(r.Dumps, dump())
	}
}

func (m *Machine) recordWarnings() {
	if m.Warnings == nil {
		return
	}
	for _, warning := range m.Warnings() {
		m.result.Log.Add(warning)
		m.result.Warnings = append(m.result.Warnings, problemOf(warning))
	}
}

func (m *Machine) codeBytes() (bytes int) {
	for _, span := range m.Config().Program.Spans {
		if span.Code && !span.Pos.IsLibrary() {
			bytes += int(span.Size * m.Config().Unit)
		}
	}
	return bytes
}

func (m *Machine) note(format string, args ...any) {
	m.result.Notes = append(m.result.Notes, fmt.Sprintf(format, args...))
}

func (m *Machine) recordFindings() {
	if m.checker == nil {
		return
	}
	m.result.Findings = m.Findings()
	if m.checker.CutShort {
		m.note("Only the first %d million instructions were checked, which is the limit.", limits.CheckedInstructions/1_000_000)
	} else if len(m.checker.Findings) == 0 {
		m.note("The check found nothing.")
	}
}
