// Package engine gives a machine the engines that a user names.
package engine

import (
	"fmt"

	"perf/internal/machine"
	"perf/interp"
)

// The choices.
const (
	Auto   = "auto"
	Interp = "interp"
	JIT    = "jit"
)

// Names lists the choices, the default first.
var Names = []string{Auto, Interp, JIT}

// Attach sets a machine's engines, and returns the name that the result should report.
func Attach(m *machine.Machine, name string) (string, error) {
	switch name {
	case Auto, Interp, JIT:
		m.Use(0, interp.New(m))
		return Interp, nil
	default:
		return "", fmt.Errorf("there is no engine %q", name)
	}
}
