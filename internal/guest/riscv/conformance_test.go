package riscv

import (
	"testing"

	"perf/internal/guest"
	"perf/internal/guest/riscv/assembler"
	"perf/internal/testkit/guesttest"
)

func TestRecordedCases(t *testing.T) {
	guesttest.EachRecorded(t, Guest{}, func(t *testing.T, c guesttest.Recorded, _ struct{}) {
		// One case is a program for Venus, which RARS refuses to serve.
		options := guest.Options{Dialect: assembler.RARS}
		c.Program = guesttest.Assemble(t, Guest{}, options, c.Sources...)
		c.Check(t, guesttest.AgreeOn(t, Guest{}, c.Program, options, c.Stdin, guesttest.Budget))
	})
}
