package lab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/ir"
)

type expectation struct {
	returns   []wanted // any one of them
	registers []pair[string, []wanted]
	memory    []pair[scalar, *data]
	output    []string
	calls     []pair[string, callPattern]
	screen    *canvas
	tolerance int
	preserved bool

	like *likeness // what the reference must supply

	guardsMemory bool
	mayWrite     []pair[scalar, uint32]
}

// wanted is a value that a register may have.
type wanted struct {
	scalar
	truth bool // any value but 0 stands for 1
}

// alternatives is what one_of makes.
type alternatives starlark.Tuple

func newExpectation(c call) (starlark.Value, error) {
	e := &expectation{preserved: true}
	var returns, output, screen starlark.Value
	var registers, memory, calls, mayWrite *starlark.Dict
	if err := c.unpack(
		"returns?", &returns, "registers?", &registers, "memory?", &memory, "output?", &output, "calls?", &calls,
		"screen?", &screen, "wrong_pixels?", &e.tolerance, "preserved?", &e.preserved, "writes_only?", &mayWrite,
	); err != nil {
		return nil, err
	}
	var errs [7]error
	e.returns, errs[0] = asWanted(returns)
	e.registers, errs[1] = pairs(registers, "registers", asText, asWanted)
	e.memory, errs[2] = pairs(memory, "memory", asScalar, asData)
	e.output, errs[3] = each(choices(output), "output", asText)
	e.calls, errs[4] = pairs(calls, "calls", asText, asCallPattern)
	e.screen, errs[5] = asCanvas(screen)
	e.mayWrite, errs[6] = pairs(mayWrite, "writes_only", asScalar, asWord)
	e.guardsMemory = mayWrite != nil
	return wrap(c, e), errors.Join(errs[:]...)
}

func newOneOf(c call) (starlark.Value, error) {
	if len(c.args) == 0 || len(c.kwargs) > 0 {
		return nil, errors.New("give it one or more answers")
	}
	return wrap(c, alternatives(c.args), c.args), nil
}

// choices lists the answers that a value allows.
func choices(v starlark.Value) starlark.Tuple {
	if several, ok := unwrap[alternatives](v); ok || absent(v) {
		return starlark.Tuple(several)
	}
	return starlark.Tuple{v}
}

func newTruth(c call) (starlark.Value, error) {
	var value starlark.Value
	size := 0
	if err := c.unpack("value", &value, "size?", &size); err != nil {
		return nil, err
	}
	return wrap(c, wanted{scalar{value: ir.Bit(bool(value.Truth())), size: uint8(size)}, true}), checkSize(size, true)
}

func checkSize(size int, optional bool) error {
	if size == 1 || size == 2 || size == 4 || size == 0 && optional {
		return nil
	}
	return fmt.Errorf("a size is 1, 2 or 4 bytes, not %d", size)
}

func asWanted(v starlark.Value) ([]wanted, error) {
	return each(choices(v), "the answer", func(v starlark.Value) (wanted, error) {
		if truth, ok := unwrap[wanted](v); ok {
			return truth, nil
		}
		s, err := asScalar(v)
		return wanted{scalar: s}, err
	})
}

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
