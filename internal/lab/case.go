package lab

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/core/machine"
)

// Case is one test, as plain data: setting it up and checking it need no script unless it has a dialogue or a check.
type Case struct {
	Name, Group      string
	Measured, Hidden bool

	place     string         // where the script made it
	call      starlark.Value // a subroutine's name; None for the whole program; nil for the lab's choice
	arguments []scalar
	registers []pair[string, scalar]
	buffers   []pair[string, *data]
	memory    []pair[scalar, *data]
	screen    *canvas
	input     string
	seed      uint64
	dialogue  starlark.Callable
	untilFill *uint32 // stop once every pixel has been written in this colour
	maxCycles uint64
	ends      []machine.Status

	expect *expectation
	check  starlark.Callable
	about  starlark.Value
	size   *int
}

func (c *Case) blame(err error) error { return fmt.Errorf("%s: %w", c.place, err) }

func newCase(c call) (starlark.Value, error) {
	made := &Case{seed: 1, place: c.place()}
	var arguments, screen, fill, ends, expect starlark.Value
	var registers, buffers, memory *starlark.Dict
	size := -1
	if err := c.unpack(
		"name", &made.Name, "call?", &made.call, "args?", &arguments, "registers?", &registers, "buffers?", &buffers, "memory?", &memory,
		"screen?", &screen, "input?", &made.input, "seed?", &made.seed, "dialogue??", &made.dialogue, "until_filled?", &fill,
		"max_cycles?", &made.maxCycles, "ends?", &ends, "expect?", &expect, "check??", &made.check,
		"group?", &made.Group, "measured?", &made.Measured, "hidden?", &made.Hidden, "about?", &made.about, "size?", &size,
	); err != nil {
		return nil, err
	}
	if size >= 0 {
		made.size = &size
	}
	err := errors.Join(
		into(&made.arguments)(each(arguments, "args", asScalar)),
		into(&made.registers)(pairs(registers, "registers", asText, asScalar)),
		into(&made.buffers)(pairs(buffers, "buffers", asText, asData)),
		into(&made.memory)(pairs(memory, "memory", asScalar, asData)),
		into(&made.screen)(asCanvas(screen)),
		into(&made.ends)(each(ends, "ends", asStatus)),
		into(&made.expect)(asExpectation(expect)),
	)
	if !absent(fill) {
		made.untilFill = new(uint32)
		err = errors.Join(err, into(made.untilFill)(asWord(fill)))
	}
	if !absent(made.call) {
		_, notText := asText(made.call)
		err = errors.Join(err, notText)
	}
	return wrap(c, made, made.about, made.dialogue, made.check), err
}

func asStatus(v starlark.Value) (machine.Status, error) {
	name, _ := starlark.AsString(v)
	if !slices.Contains([]machine.Status{machine.OK, machine.Fault, machine.Limit, machine.NoInput}, machine.Status(name)) {
		return "", fmt.Errorf(`%s is none of "ok", "fault", "limit" and "no-input"`, v)
	}
	return machine.Status(name), nil
}

// Pixels returns how many pixels a case sets up, which is much of the work of running it.
func (c *Case) Pixels() int {
	if c.screen == nil {
		return 0
	}
	return c.screen.width * c.screen.height
}
