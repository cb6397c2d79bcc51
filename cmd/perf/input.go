package main

import (
	"bytes"
	"cmp"
	"io"
	"os"

	"perf/internal/core/machine"
	"perf/internal/sys/limits"
	"perf/internal/sys/terminal"
)

func (f *programFlags) readInput() ([]byte, error) {
	if cmp.Or(f.input, "-") != "-" {
		return os.ReadFile(f.input)
	}
	if terminal.Is(os.Stdin) {
		return nil, nil
	}
	return io.ReadAll(io.LimitReader(os.Stdin, limits.SourceBytes))
}

// replayed is a keyboard that types the same for every implementation. It reads nothing unless one asks.
type replayed struct {
	read func() ([]byte, error)
	done bool
}

func (r *replayed) More(machine.Want) ([]byte, error) {
	text, err := r.read()
	if err == nil && (r.done || len(text) == 0) {
		return nil, io.EOF
	}
	r.done = true
	return bytes.Clone(text), err
}
