package lc3

import (
	"slices"
	"testing"

	"perf/internal/guest"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

func TestEveryEngineCountsStoresToEachPixel(t *testing.T) {
	program := guesttest.Assemble(t, Guest{}, guest.Options{}, source.New("t.asm", `
	.ORIG x3000
	LD R0, VIDEO
	LD R1, TIMES
AGAIN	STR R1, R0, #-1
	STR R1, R0, #0
	STR R1, R0, #2
	STR R1, R0, #2
	STR R1, R0, #3
	ADD R1, R1, #-1
	BRp AGAIN
	HALT
VIDEO	.FILL xC000
TIMES	.FILL #1000
	.END`))
	for _, engine := range append(guesttest.Engines(), guesttest.SlowPath) {
		system := guesttest.Boot(t, Guest{}, program, guest.Options{}, engine)
		counts := system.CountStores(system.Display.Address, 3, wordBytes)
		guesttest.Run(t, system.Machine, "", 0)
		if want := []uint32{1000, 0, 2000}; !slices.Equal(counts, want) {
			t.Errorf("%s counts %v, want %v", engine, counts, want)
		}
		guesttest.Close(t, system.Machine)
	}
}
