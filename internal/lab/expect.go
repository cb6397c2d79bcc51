package lab

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"perf/internal/core/ir"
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
	e.guardsMemory = mayWrite != nil
	return wrap(c, e), errors.Join(
		into(&e.returns)(asWanted(returns)),
		into(&e.registers)(pairs(registers, "registers", asText, asWanted)),
		into(&e.memory)(pairs(memory, "memory", asScalar, asData)),
		into(&e.output)(each(choices(output), "output", asText)),
		into(&e.calls)(pairs(calls, "calls", asText, asCallPattern)),
		into(&e.screen)(asCanvas(screen)),
		into(&e.mayWrite)(pairs(mayWrite, "writes_only", asScalar, asWord)),
	)
}

func asExpectation(v starlark.Value) (*expectation, error) {
	if absent(v) {
		return &expectation{preserved: true}, nil
	}
	if e, ok := unwrap[*expectation](v); ok {
		return e, nil
	}
	return nil, errors.New("expect must be made by expect(...) or like_reference(...)")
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
