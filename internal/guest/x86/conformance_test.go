package x86

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/guesttest"
	"perf/internal/machine"
	"perf/internal/testenv"
)

type recorded struct {
	Name, Stdin, Stdout string
	Files               []string
	Status              machine.Status
	Instructions        uint64
	Line                int
}

func read(t testing.TB, folder, file string) string {
	t.Helper()
	if file == "" {
		return ""
	}
	data, err := os.ReadFile(filepath.Join(folder, file))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRecordedCases(t *testing.T) {
	folder := testenv.Shared(t, "conformance", "x86")
	var cases []recorded
	if err := json.Unmarshal([]byte(read(t, folder, "cases.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			sources := guesttest.Open(t, folder, c.Files...)
			if c.Status == machine.AsmError {
				var log asm.Log
				if program, _ := (Guest{}).Assemble(sources, guest.Options{}, &log); program != nil || log.Errors[0].Pos.Line != c.Line {
					t.Fatalf("want an error at line %d, got:\n%s", c.Line, &log)
				}
				return
			}
			program := guesttest.Assemble(t, Guest{}, guest.Options{}, sources...)
			for _, model := range info.Models {
				outcome := agree(t, program, model, read(t, folder, c.Stdin))
				if want := read(t, folder, c.Stdout); outcome.Status != c.Status || outcome.Output != want {
					t.Fatalf("%s (%s) with output\n%q\nwant %s with\n%q", outcome.Status, outcome.Message, outcome.Output, c.Status, want)
				}
				if span, _ := program.SpanAt(outcome.At); c.Status == machine.Fault && span.Pos.Line != c.Line {
					t.Errorf("%q at line %d, want line %d", outcome.Message, span.Pos.Line, c.Line)
				}
				if c.Status == machine.OK && outcome.Own.Instructions != c.Instructions {
					t.Errorf("%d instructions, want %d", outcome.Own.Instructions, c.Instructions)
				}
			}
		})
	}
}

func TestHandoutTakesTheCyclesWorkedByHand(t *testing.T) {
	folder := testenv.Shared(t, "conformance", "x86")
	program := guesttest.Assemble(t, Guest{}, guest.Options{}, guesttest.Open(t, folder, "handout-markboard.asm")...)
	if got := agree(t, program, "80486", "5\n").Own; got.Cycles != 114 || got.Instructions != 27 {
		t.Errorf("got %+v, want 114 cycles for 27 instructions", got)
	}
}

// agree runs a program on the slow path and on every engine.
func agree(t testing.TB, program *asm.Program, model, input string) guesttest.Outcome {
	t.Helper()
	const budget = 50_000_000
	return guesttest.Agree(t, input, budget, func() *machine.Machine {
		return guesttest.Boot(t, Guest{}, program, guest.Options{Model: model}, guesttest.SlowPath).Machine
	})
}
