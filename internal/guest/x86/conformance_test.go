package x86

import (
	"testing"

	"perf/internal/guest"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

func TestRecordedCases(t *testing.T) { guesttest.EachRecorded(t, Guest{}, checkRecorded) }

func TestHandouts(t *testing.T) { guesttest.EachHandout(t, Guest{}, checkRecorded) }

func checkRecorded(t *testing.T, c guesttest.Recorded, _ struct{}) {
	t.Helper()
	for _, model := range info.Models {
		c.Check(t, agree(t, c.Program, model, c.Stdin))
	}
}

func TestHandoutTakesTheCyclesWorkedByHand(t *testing.T) {
	folder := testkit.Shared(t, "conformance", "x86")
	program := guesttest.Assemble(t, Guest{}, guest.Options{}, guesttest.Open(t, folder, "handout-markboard.asm")...)
	if got := agree(t, program, "80486", "5\n").Own; got.Cycles != 114 || got.Instructions != 27 {
		t.Errorf("got %+v, want 114 cycles for 27 instructions", got)
	}
}
