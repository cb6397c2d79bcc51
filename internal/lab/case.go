package lab

import (
	"errors"
	"fmt"
	"slices"

	"perf/internal/core/outcome"

	"go.starlark.net/starlark"
)

// Case is one test, as plain data: setting it up and checking it need no script unless it has a dialogue or a check.
type Case struct {
	Name, Group      string
	Measured, Hidden bool

	place     string         // where the script made it
	call      starlark.Value // a subroutine's name; None for the whole program; nil for the lab's choice
	Arguments []Scalar
	Words     []string               // the same as a command line; nil if it names none
	Files     []Pair[string, string] // nil for the lab's own
	Registers []Pair[string, Scalar]
	Buffers   []Pair[string, *Data]
	Memory    []Pair[Scalar, *Data]
	Screen    *Canvas
	Input     string
	Seed      uint64
	dialogue  starlark.Callable
	UntilFill *uint32 // stop once every pixel has been written in this colour
	MaxCycles uint64
	Ends      []outcome.Status

	Expect *Expectation
	check  starlark.Callable
	about  starlark.Value
	Size   *int
}

// Blame puts the place of case(...) before a mistake in it.
func (c *Case) Blame(err error) error { return fmt.Errorf("%s: %w", c.place, err) }

func newCase(c call) (starlark.Value, error) {
	made := &Case{Seed: 1, place: c.place()}
	var arguments, screen, fill, ends, expect starlark.Value
	var registers, buffers, memory, files *starlark.Dict
	size := -1
	if err := c.unpack(
		"name", &made.Name, "call?", &made.call, "args?", &arguments, "registers?", &registers, "buffers?", &buffers, "memory?", &memory,
		"screen?", &screen, "input?", &made.Input, "seed?", &made.Seed, "dialogue??", &made.dialogue, "until_filled?", &fill,
		"max_cycles?", &made.MaxCycles, "ends?", &ends, "expect?", &expect, "check??", &made.check,
		"group?", &made.Group, "measured?", &made.Measured, "hidden?", &made.Hidden, "about?", &made.about, "size?", &size,
		"files?", &files,
	); err != nil {
		return nil, err
	}
	if size >= 0 {
		made.Size = &size
	}
	err := errors.Join(
		into(&made.Arguments)(each(arguments, "args", asScalar)),
		into(&made.Words)(each(arguments, "args", asWordOfCommand)),
		into(&made.Files)(pairs(files, "files", asText, asText)),
		into(&made.Registers)(pairs(registers, "registers", asText, asScalar)),
		into(&made.Buffers)(pairs(buffers, "buffers", asText, asData)),
		into(&made.Memory)(pairs(memory, "memory", asScalar, asData)),
		into(&made.Screen)(asCanvas(screen)),
		into(&made.Ends)(each(ends, "ends", asStatus)),
		into(&made.Expect)(asExpectation(expect)),
	)
	if !absent(fill) {
		made.UntilFill = new(uint32)
		err = errors.Join(err, into(made.UntilFill)(asWord(fill)))
	}
	if !absent(made.call) {
		_, notText := asText(made.call)
		err = errors.Join(err, notText)
	}
	return wrap(c, made, made.about, made.dialogue, made.check), err
}

// asWordOfCommand writes a number in decimal. asScalar reports whatever is wrong with it.
func asWordOfCommand(v starlark.Value) (string, error) {
	if text, ok := starlark.AsString(v); ok {
		return text, nil
	}
	if _, ok := v.(starlark.Int); ok {
		return v.String(), nil
	}
	sized, _ := asScalar(v)
	return fmt.Sprint(sized.Value), nil
}

func asStatus(v starlark.Value) (outcome.Status, error) {
	name, _ := starlark.AsString(v)
	if !slices.Contains([]outcome.Status{outcome.OK, outcome.Fault, outcome.Limit, outcome.NoInput}, outcome.Status(name)) {
		return "", fmt.Errorf(`%s is none of "ok", "fault", "limit" and "no-input"`, v)
	}
	return outcome.Status(name), nil
}

// Pixels returns how many pixels a case sets up, which is much of the work of running it.
func (c *Case) Pixels() int {
	if c.Screen == nil {
		return 0
	}
	return c.Screen.Width * c.Screen.Height
}
