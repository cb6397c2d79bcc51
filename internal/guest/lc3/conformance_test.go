package lc3

import (
	"cmp"
	"encoding/hex"
	"strings"
	"testing"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

type recorded struct {
	machine.Work
	Words  string
	Screen string `json:"screen_sha256"` // empty if it stays black
}

func TestRecordedCases(t *testing.T) {
	black := display.Hash(make([]uint32, display.Width*display.Height))
	guesttest.EachRecorded(t, Guest{}, func(t *testing.T, c guesttest.Recorded, want recorded) {
		words := strings.ToLower(strings.Join(strings.Fields(want.Words), ""))
		if got := hex.EncodeToString(Guest{}.WriteObject(c.Program)[".obj"]); words != "" && got != words {
			t.Errorf("the object file is\n%s, want\n%s", got, words)
		}
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			system := guesttest.Boot(t, Guest{}, c.Program, guest.Options{}, engine)
			defer guesttest.Close(t, system)
			outcome := guesttest.Run(t, system.Machine, c.Stdin, guesttest.Budget)
			c.Check(t, outcome)
			if screen := display.Hash(system.Pixels()); outcome.Own != want.Work || screen != cmp.Or(want.Screen, black) {
				t.Errorf("got %+v and the screen %s, want %+v and %q", outcome.Own, screen, want.Work, want.Screen)
			}
		})
	})
}

// PennSim's own counters show 235 instructions and 245 cycles for this program, which makes no traps.
func TestPennSimCounter(t *testing.T) {
	options := guest.Options{Model: pennSimModel}
	program := guesttest.Assemble(t, Guest{}, options, source.New("polling.asm", guesttest.ReadRecorded(t, Guest{}, "polling.asm")))
	outcome := guesttest.AgreeOn(t, Guest{}, program, options, guesttest.ReadRecorded(t, Guest{}, "polling.stdin"), guesttest.Budget)
	if want := (machine.Totals{Own: machine.Work{Instructions: 235, Cycles: 245}}); outcome.Totals != want {
		t.Errorf("got %+v, want %+v", outcome.Totals, want)
	}
}
