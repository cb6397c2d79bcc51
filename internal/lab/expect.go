package lab

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"perf/internal/core/ir"
	"perf/internal/lab/match"
	"perf/internal/result"
)

// Expectation is what must hold when a case has run.
type Expectation struct {
	Returns   []Wanted // any one of them
	Registers []Pair[string, []Wanted]
	Memory    []Pair[Scalar, *Data]
	Output    match.Rule // nil for any
	Files     []Pair[string, match.Rule]
	Calls     []Pair[string, CallPattern]
	Screen    *Canvas
	Tolerance int
	Preserved bool

	// NearMiss is the most of a point that wrong memory, text or pixels earn.
	NearMiss result.Points

	Like *Likeness // what the reference must supply

	GuardsMemory bool
	MayWrite     []Pair[Scalar, uint32]
}

// Wanted is a value that a register may have.
type Wanted struct {
	Scalar
	Truth bool // any value but 0 stands for 1
}

// alternatives is what one_of makes.
type alternatives starlark.Tuple

func newExpectation(c call) (starlark.Value, error) {
	e := &Expectation{Preserved: true}
	var returns, output, screen, nearMiss starlark.Value
	var registers, memory, calls, mayWrite, files *starlark.Dict
	if err := c.unpack(
		"returns?", &returns, "registers?", &registers, "memory?", &memory, "output?", &output, "calls?", &calls,
		"screen?", &screen, "wrong_pixels?", &e.Tolerance, "preserved?", &e.Preserved, "writes_only?", &mayWrite,
		"files?", &files, "near_miss?", &nearMiss,
	); err != nil {
		return nil, err
	}
	e.GuardsMemory = mayWrite != nil
	return wrap(c, e), errors.Join(
		into(&e.Returns)(asWanted(returns)),
		into(&e.Registers)(pairs(registers, "registers", asText, asWanted)),
		into(&e.Memory)(pairs(memory, "memory", asScalar, asData)),
		into(&e.Output)(asTextRule(output)),
		into(&e.Files)(pairs(files, "files", asText, asFileRule)),
		into(&e.NearMiss)(asCredit(nearMiss)),
		into(&e.Calls)(pairs(calls, "calls", asText, asCallPattern)),
		into(&e.Screen)(asCanvas(screen)),
		into(&e.MayWrite)(pairs(mayWrite, "writes_only", asScalar, asWord)),
	)
}

func asExpectation(v starlark.Value) (*Expectation, error) {
	if absent(v) {
		return &Expectation{Preserved: true}, nil
	}
	if e, ok := unwrap[*Expectation](v); ok {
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
	return wrap(c, Wanted{Scalar{Value: ir.Bit(bool(value.Truth())), Size: uint8(size)}, true}), checkSize(size, true)
}

func checkSize(size int, optional bool) error {
	if size == 1 || size == 2 || size == 4 || size == 0 && optional {
		return nil
	}
	return fmt.Errorf("a size is 1, 2 or 4 bytes, not %d", size)
}

func asWanted(v starlark.Value) ([]Wanted, error) {
	return each(choices(v), "the answer", func(v starlark.Value) (Wanted, error) {
		if truth, ok := unwrap[Wanted](v); ok {
			return truth, nil
		}
		s, err := asScalar(v)
		return Wanted{Scalar: s}, err
	})
}
