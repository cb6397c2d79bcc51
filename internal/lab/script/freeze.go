package script

import (
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/sys/limits"
)

// Holder is a value of Go's that has a script's values inside it, which freezing it freezes. Some may be nil.
type Holder interface{ Held() []starlark.Value }

// Freeze makes a value safe to share among goroutines.
func Freeze(v starlark.Value) error { return newFreezer().freeze(v) }

// freezer first goes where Starlark's Freeze will, which has no bound on its depth, and goes round for ever
// in an inner function that names itself.
type freezer struct {
	seen   map[starlark.Value]bool
	visits int
}

func newFreezer() *freezer { return &freezer{seen: map[starlark.Value]bool{}} }

func (f *freezer) freeze(v starlark.Value) error {
	err := f.visit(v, 0)
	if err == nil && v != nil {
		v.Freeze()
	}
	return err
}

func (f *freezer) visit(v starlark.Value, depth int) error {
	if f.visits++; f.visits > limits.ScriptBytes/elementBytes { // more than memory holds, so some are met again and again
		return errTooLarge
	}
	inside := elements(v)
	switch v := v.(type) {
	case nil, starlark.Int, starlark.String:
		return nil
	case *starlark.List, *starlark.Set, *starlark.Dict: // only these remember that they are frozen
		if f.seen[v] {
			return nil
		}
		f.seen[v] = true
	case *starlark.Function:
		inside = slices.Values(captured(v))
	case *starlark.Builtin:
		inside = slices.Values([]starlark.Value{v.Receiver()})
	case Holder:
		inside = slices.Values(v.Held())
	}
	if depth > limits.ScriptDepth {
		return errTooDeep
	}
	for element := range inside {
		if err := f.visit(element, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func captured(function *starlark.Function) (values []starlark.Value) {
	for i := range function.NumParams() {
		values = append(values, function.ParamDefault(i))
	}
	for i := range function.NumFreeVars() {
		_, value := function.FreeVar(i)
		values = append(values, value)
	}
	return values
}
