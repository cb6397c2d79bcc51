package m68k

import (
	"strings"
	"testing"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/testkit/guesttest"
)

type figures struct {
	Result               uint32
	Instructions, Cycles uint64
}

type recorded struct {
	figures
	Fault string
	Palm  *figures // where that dialect's differ
}

func TestRecordedCases(t *testing.T) {
	guesttest.EachRecorded(t, Guest{}, func(t *testing.T, c guesttest.Recorded, want recorded) {
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			checkRecorded(t, c, want, engine)
			if want.Palm != nil {
				palm := c
				palm.Program = guesttest.Assemble(t, Guest{}, guest.Options{Dialect: "palm"}, c.Sources...)
				palm.Instructions = want.Palm.Instructions
				checkRecorded(t, palm, recorded{figures: *want.Palm, Fault: want.Fault}, engine)
			}
		})
	})
}

func checkRecorded(t *testing.T, c guesttest.Recorded, want recorded, engine string) {
	t.Helper()
	system := guesttest.Boot(t, Guest{}, c.Program, guest.Options{}, engine)
	defer guesttest.Close(t, system)
	outcome := guesttest.Run(t, system.Machine, "", guesttest.Budget)
	c.Check(t, outcome)
	if !strings.HasPrefix(outcome.Message, want.Fault) {
		t.Errorf("got %q, want %q", outcome.Message, want.Fault)
	}
	if got := (figures{system.Regs[d0], outcome.Own.Instructions, outcome.Own.Cycles}); c.Status != machine.Fault && got != want.figures {
		t.Errorf("in the dialect %s: got %+v, want %+v", c.Program.Dialect, got, want.figures)
	}
}
