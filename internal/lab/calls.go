package lab

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// arguments is one call of a stub, as text: "(1, 2)".
type arguments string

func argumentsOf(values []uint32) arguments {
	return arguments("(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ") + ")")
}

// callPattern is the calls that a stub may get.
type callPattern struct {
	lists  [][]arguments
	unions bool // any union of the lists, in any order and with repeats; else exactly one list
}

func asCalls(v starlark.Value) ([]arguments, error) {
	return each(v, "the calls", func(one starlark.Value) (arguments, error) {
		values, err := each(one, "a call's arguments", asWord)
		return argumentsOf(values), err
	})
}

func newUnions(c call) (starlark.Value, error) {
	var sets starlark.Value
	if err := c.unpack("sets", &sets); err != nil {
		return nil, err
	}
	lists, err := each(sets, "the sets", asCalls)
	return wrap(c, callPattern{lists, true}), err
}

func asCallPattern(v starlark.Value) (callPattern, error) {
	if pattern, ok := unwrap[callPattern](v); ok {
		return pattern, nil
	}
	lists, err := each(choices(v), "the answer", asCalls)
	return callPattern{lists: lists}, err
}

func (p callPattern) allows(calls []arguments) bool {
	switch {
	case !p.unions:
		return slices.ContainsFunc(p.lists, func(list []arguments) bool { return slices.Equal(list, calls) })
	case len(calls) == 0:
		return len(p.lists) == 0
	}
	var covered []arguments
	for _, list := range p.lists {
		if containsAll(calls, list) {
			covered = append(covered, list...)
		}
	}
	return containsAll(covered, calls)
}

func containsAll(whole, part []arguments) bool {
	return !slices.ContainsFunc(part, func(a arguments) bool { return !slices.Contains(whole, a) })
}

func (p callPattern) String() string {
	if len(p.lists) == 0 {
		return describeCalls(nil)
	}
	var options []string
	for _, list := range p.lists {
		options = append(options, describeCalls(list))
	}
	return strings.Join(options, " or ")
}

func describeCalls(calls []arguments) string {
	const most = 16
	var words []string
	for _, call := range calls[:min(len(calls), most)] {
		words = append(words, string(call))
	}
	switch {
	case len(calls) == 0:
		return "none"
	case len(calls) > most:
		words = append(words, fmt.Sprintf("and %d more", len(calls)-most))
	}
	return strings.Join(words, " ")
}

func (s *Session) callsTo(name string) (calls [][]uint32, err error) {
	if !slices.ContainsFunc(s.lab.stubs, func(declared *stub) bool { return declared.name == name && declared.record }) {
		return nil, fmt.Errorf("there is no stub %s with record = True", name)
	}
	for _, call := range s.run.calls {
		if call.name == name {
			calls = append(calls, call.values[:len(call.parameters)])
		}
	}
	return calls, nil
}

func (s *Session) checkCalls(e *expectation) (string, error) {
	for _, pattern := range e.calls {
		calls, err := s.callsTo(pattern.key)
		if err != nil {
			return "", err
		}
		var made []arguments
		for _, values := range calls {
			made = append(made, argumentsOf(values))
		}
		if !pattern.value.allows(made) {
			return fmt.Sprintf("the calls to %s were %s, expected %s", pattern.key, describeCalls(made), pattern.value), nil
		}
	}
	return "", nil
}
