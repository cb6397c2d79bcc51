package lc3

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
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

type recorded struct {
	machine.Work
	Name, Stdin, Stdout, Words string
	Files                      []string
	Status                     machine.Status
	Line                       int
	Screen                     string `json:"screen_sha256"`
}

func readRecorded(t *testing.T, name string) string {
	t.Helper()
	if name == "" {
		return ""
	}
	text, err := os.ReadFile(filepath.Join(testenv.Shared(t, "conformance", "lc3"), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRecordedCases(t *testing.T) {
	var cases []recorded
	if err := json.Unmarshal([]byte(readRecorded(t, "cases.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			sources := guesttest.Open(t, testenv.Shared(t, "conformance", "lc3"), c.Files...)
			if c.Status == machine.AsmError {
				var log asm.Log
				if program, _ := (Guest{}).Assemble(sources, guest.Options{}, &log); program != nil || c.Line != 0 && log.Errors[0].Pos.Line != c.Line {
					t.Fatalf("want an error at line %d, got:\n%s", c.Line, &log)
				}
				return
			}
			program := guesttest.Assemble(t, Guest{}, guest.Options{}, sources...)
			want := strings.ToLower(strings.Join(strings.Fields(c.Words), ""))
			if got := hex.EncodeToString(Guest{}.WriteObject(program)[".obj"]); want != "" && got != want {
				t.Errorf("the object file is\n%s, want\n%s", got, want)
			}
			guesttest.OnEachEngine(t, func(t *testing.T, engine string) { checkRecorded(t, c, program, engine) })
		})
	}
}

func checkRecorded(t *testing.T, c recorded, program *asm.Program, engine string) {
	t.Helper()
	system := guesttest.Boot(t, Guest{}, program, guest.Options{}, engine)
	defer guesttest.Close(t, system)
	outcome := guesttest.Run(t, system.Machine, readRecorded(t, c.Stdin), 0)
	if outcome.Status != c.Status || outcome.Own != c.Work {
		t.Errorf("%s (%s) after %+v, want %s after %+v", outcome.Status, outcome.Message, outcome.Own, c.Status, c.Work)
	}
	if want := readRecorded(t, c.Stdout); outcome.Output != want {
		t.Errorf("it printed %q, want %q", outcome.Output, want)
	}
	if span, _ := program.SpanAt(outcome.At); c.Status == machine.Fault && span.Pos.Line != c.Line {
		t.Errorf("%q at line %d, want line %d", outcome.Message, span.Pos.Line, c.Line)
	}
	screen := system.Peek(display.Address, uint32(display.Width*display.Height*display.PixelBytes))
	if c.Screen == "" {
		c.Screen = fmt.Sprintf("%x", sha256.Sum256(make([]byte, len(screen))))
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(screen)); got != c.Screen {
		t.Errorf("the screen's hash is %s, want %s", got, c.Screen)
	}
}

// PennSim's own counters show 235 instructions and 245 cycles for this program, which makes no traps.
func TestPennSimCounter(t *testing.T) {
	options := guest.Options{Model: pennSimModel}
	program := guesttest.Assemble(t, Guest{}, options, asm.NewSource("polling.asm", readRecorded(t, "polling.asm")))
	outcome := guesttest.Agree(t, readRecorded(t, "polling.stdin"), 0, func() *machine.Machine {
		return guesttest.Boot(t, Guest{}, program, options, guesttest.SlowPath).Machine
	})
	if want := (machine.Totals{Own: machine.Work{Instructions: 235, Cycles: 245}}); outcome.Totals != want {
		t.Errorf("got %+v, want %+v", outcome.Totals, want)
	}
}
