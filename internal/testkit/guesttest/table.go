package guesttest

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/source"
)

// Table checks a guest's instructions against rows worked out from its manual. The engines share the lifter,
// so comparing them with each other cannot find a slip in it. A row has five columns, of which the last may be left off:
//
//	code          | before    | after | flags | cycles
//	sub.b %d1,%d0 | d0=1 d1=2 | d0=ff | 11001 | 4
//
// Code may be several statements, with ";" between them. Cycles are decimal, and may be a sum.
//
// A state assigns to registers, to memory as in [m+4]=00ff, and to all the flags as in flags=10100. A value is a sum of
// hexadecimal numbers and labels; in memory its digits give its size. Whatever "after" does not name must be unchanged,
// and pc must be the label "next". The word "fault" there wants a fault instead.
//
// Each flag is 0, 1, "-" for unchanged or "?" for undefined. A row runs with the flags that it does not set all clear
// and all set, which tells a flag that is cleared from one that is left alone.
type Table struct {
	Guest   guest.Guest
	Options guest.Options

	// Frame is a program with CODE between the labels "here" and "next". The run ends on leaving that range.
	Frame string

	Flags       []string // the registers of the column of flags, in its order
	Start       string   // the state to which each row adds its own
	WordAddress bool     // an address counts 16-bit words, not bytes

	// NewMachine, if set, makes the machine in place of the guest's Boot.
	NewMachine func(t *testing.T, program *asm.Program) *machine.Machine
}

type row struct {
	place                              string // for messages
	code, before, after, flags, cycles string
}

// CheckFile is Check for the rows in a file.
func (table Table) CheckFile(t *testing.T, path string) (code [][]byte) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return table.Check(t, string(text))
}

// Check runs rows on each engine. It returns their machine code, so that a test can ask whether any instruction lacks a row.
func (table Table) Check(t *testing.T, rows string) (code [][]byte) {
	t.Helper()
	programs := map[string]*asm.Program{}
	for i, line := range strings.Split(rows, "\n") {
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		r := parseRow(i+1, line)
		if programs[r.code] == nil {
			text := strings.Replace(table.Frame, "CODE", strings.ReplaceAll(r.code, ";", "\n"), 1)
			programs[r.code] = Assemble(t, table.Guest, table.Options, source.New(fmt.Sprintf("row%d.s", i+1), text))
		}
		code = append(code, table.checkRow(t, r, programs[r.code]))
	}
	return code
}

func parseRow(number int, line string) row {
	columns := strings.Split(line+"||||", "|")
	column := func(i int) string { return strings.TrimSpace(columns[i]) }
	return row{
		place:  fmt.Sprintf("row %d, %s with %s", number, column(0), cmp.Or(column(1), "nothing set")),
		code:   column(0),
		before: column(1),
		after:  column(2),
		flags:  column(3),
		cycles: column(4),
	}
}

func (table Table) checkRow(t *testing.T, r row, program *asm.Program) (code []byte) {
	t.Helper()
	for _, engine := range Engines() {
		for _, otherFlags := range []string{"0", "1"} {
			s := state{t: t, table: table, program: program, Machine: table.boot(t, program)}
			code = s.code()
			problems := s.run(r, engine, otherFlags)
			Close(t, s.Machine)
			if len(problems) > 0 {
				t.Errorf("%s, on %s, other flags %s: %s", r.place, engine, otherFlags, strings.Join(problems, "; "))
				return code
			}
		}
	}
	return code
}

func (table Table) boot(t *testing.T, program *asm.Program) *machine.Machine {
	t.Helper()
	if table.NewMachine != nil {
		return table.NewMachine(t, program)
	}
	return Boot(t, table.Guest, program, table.Options, SlowPath).Machine
}

// fenced is a processor that halts outside a range of addresses.
type fenced struct {
	machine.Processor
	start, end uint32
}

func (p fenced) Lift(b *ir.Builder, at ir.Key) error {
	if at.PC < p.start || at.PC >= p.end {
		return machine.Halt(0)
	}
	return p.Processor.Lift(b, at)
}

// run runs a row once, and returns how the machine differs from what the row says.
func (s state) run(r row, engine, otherFlags string) (problems []string) {
	start := s.value("here")
	s.Processor = fenced{s.Processor, start, s.value("next")}
	Attach(s.t, s.Machine, engine)
	s.set("flags=" + strings.Repeat(otherFlags, len(s.table.Flags)))
	s.set(s.table.Start)
	s.set(r.before)
	s.Snapshot()
	want := s.expect(r)

	s.Start(ir.Key{PC: start})
	outcome := Run(s.t, s.Machine, "", Budget)
	if outcome.Status != want.status {
		return []string{fmt.Sprintf("the status is %s (%s), want %s", outcome.Status, outcome.Message, want.status)}
	}
	if r.cycles != "" && outcome.Own.Cycles != s.sumOfCycles(r.cycles) {
		problems = append(problems, fmt.Sprintf("%d cycles, want %s", outcome.Own.Cycles, r.cycles))
	}
	if want.status == machine.OK {
		problems = append(problems, s.differences(want)...)
	}
	return problems
}

func (s state) sumOfCycles(text string) (sum uint64) {
	for term := range strings.SplitSeq(text, "+") {
		cycles, err := strconv.ParseUint(term, 10, 32)
		s.must(err)
		sum += cycles
	}
	return sum
}
