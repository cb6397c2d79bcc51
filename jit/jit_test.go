package jit

import (
	"errors"
	"testing"

	"perf/internal/core/machine"
	"perf/internal/sys/limits"
)

// Whole programs are tested with the guests and in internal/run/engine, on every engine alike.

func TestCodeMemoryIsBounded(t *testing.T) {
	if !Available() {
		t.Skip("this host has no JIT")
	}
	var memory codeMemory
	_, fits := memory.add(make([]byte, limits.NativeBytes))
	_, overflows := memory.add([]byte{0})
	if err := memory.close(); err != nil || fits != nil || !errors.Is(overflows, machine.ErrFull) {
		t.Errorf("got %v, then %v, then %v", fits, overflows, err)
	}
}
