package mips

import (
	"testing"

	"perf/internal/guest"
	"perf/internal/testkit/guesttest"
)

func TestRecordedCases(t *testing.T) {
	guesttest.EachRecorded(t, Guest{}, func(t *testing.T, c guesttest.Recorded, _ struct{}) {
		c.Check(t, guesttest.AgreeOn(t, Guest{}, c.Program, guest.Options{}, c.Stdin, testBudget))
	})
}
