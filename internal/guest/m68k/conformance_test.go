package m68k

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/guesttest"
	"perf/internal/machine"
	"perf/internal/testenv"
)

type figures struct {
	Result               uint32
	Instructions, Cycles uint64
}

type recorded struct {
	figures
	Name, Assembler, Fault string
	Files                  []string
	Status                 machine.Status
	Line                   int
	Palm                   *figures
}

func TestRecordedCases(t *testing.T) {
	folder := testenv.Shared(t, "conformance", "m68k")
	text, err := os.ReadFile(filepath.Join(folder, "cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []recorded
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) == 0 {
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
			guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
				checkRecorded(t, c, c.figures, guest.Options{}, sources, engine)
				if c.Palm != nil {
					checkRecorded(t, c, *c.Palm, guest.Options{Dialect: "palm"}, sources, engine)
				}
			})
		})
	}
}

func checkRecorded(t *testing.T, c recorded, want figures, options guest.Options, sources []*asm.Source, engine string) {
	t.Helper()
	program := guesttest.Assemble(t, Guest{}, options, sources...)
	system := guesttest.Boot(t, Guest{}, program, options, engine)
	defer guesttest.Close(t, system)
	outcome := guesttest.Run(t, system.Machine, "", 0)
	if outcome.Status != c.Status {
		t.Fatalf("status %s (%s), want %s", outcome.Status, outcome.Message, c.Status)
	}
	if c.Status == machine.Fault {
		if span, _ := program.SpanAt(outcome.At); span.Pos.Line != c.Line || !strings.HasPrefix(outcome.Message, c.Fault) {
			t.Errorf("%q at line %d, want %q at line %d", outcome.Message, span.Pos.Line, c.Fault, c.Line)
		}
	} else if got := (figures{system.Regs[d0], outcome.Own.Instructions, outcome.Own.Cycles}); got != want {
		t.Errorf("with dialect %q: got %+v, want %+v", options.Dialect, got, want)
	}
}
