package mips

import (
	"testing"

	"perf/internal/guest"
	"perf/internal/testkit/guesttest"
)

func TestRecordedCases(t *testing.T) { guesttest.EachRecorded(t, Guest{}, checkRecorded) }

func TestHandouts(t *testing.T) { guesttest.EachHandout(t, Guest{}, checkRecorded) }

func checkRecorded(t *testing.T, c guesttest.Recorded, _ struct{}) {
	t.Helper()
	c.Check(t, guesttest.AgreeOn(t, Guest{}, c.Program, guest.Options{}, c.Stdin, testBudget))
}
