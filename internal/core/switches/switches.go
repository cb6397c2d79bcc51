// Package switches holds the switches for finding a bug in the engines. They are read from PERF_DEBUG, a list with commas.
// None changes a result.
package switches

import (
	"os"
	"slices"
	"strings"
)

var given = strings.Split(os.Getenv("PERF_DEBUG"), ",")

// What to print to standard error as it is compiled.
var (
	ShowIR     = slices.Contains(given, "ir")
	ShowNative = slices.Contains(given, "native")
)

// Pass is an optimisation that "no-NAME" switches off.
type Pass struct {
	Name string
	On   bool
}

// Passes lists them all.
var Passes []*Pass

// NewPass declares one.
func NewPass(name string) *Pass {
	pass := &Pass{name, !slices.Contains(given, "no-"+name)}
	Passes = append(Passes, pass)
	return pass
}
