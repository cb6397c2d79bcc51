package lab

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/ir"
	"perf/internal/limits"
	"perf/internal/machine"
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

// scalar is a number, or the address of a label or buffer.
type scalar struct {
	label string
	value uint32
	size  uint8 // 0 for that of a register
}

// data is numbers of one size, as u8, u16 and u32 make them.
type data struct {
	size   uint8
	values []uint32
}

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
	var errs [9]error
	made.arguments, errs[0] = each(arguments, "args", asScalar)
	made.registers, errs[1] = pairs(registers, "registers", asText, asScalar)
	made.buffers, errs[2] = pairs(buffers, "buffers", asText, asData)
	made.memory, errs[3] = pairs(memory, "memory", asScalar, asData)
	made.screen, errs[4] = asCanvas(screen)
	made.ends, errs[5] = each(ends, "ends", asStatus)
	if !absent(fill) {
		made.untilFill = new(uint32)
		*made.untilFill, errs[6] = asWord(fill)
	}
	if !absent(made.call) {
		_, errs[7] = asText(made.call)
	}
	var ok bool
	if made.expect, ok = unwrap[*expectation](expect); absent(expect) {
		made.expect = &expectation{preserved: true}
	} else if !ok {
		errs[8] = errors.New("expect must be made by expect(...) or like_reference(...)")
	}
	return wrap(c, made, made.about, made.dialogue, made.check), errors.Join(errs[:]...)
}

func asStatus(v starlark.Value) (machine.Status, error) {
	name, _ := starlark.AsString(v)
	if !slices.Contains([]machine.Status{machine.OK, machine.Fault, machine.Limit, machine.NoInput}, machine.Status(name)) {
		return "", fmt.Errorf(`%s is none of "ok", "fault", "limit" and "no-input"`, v)
	}
	return machine.Status(name), nil
}

func newData(size uint8) builtin {
	return func(c call) (starlark.Value, error) {
		var given starlark.Value
		if err := c.unpack("values", &given); err != nil {
			return nil, err
		}
		made := &data{size: size}
		var err error
		switch given := given.(type) {
		case starlark.String:
			if len(given) > limits.LabElements {
				return nil, fmt.Errorf("there are more than the limit of %d values", limits.LabElements)
			}
			for _, b := range []byte(given) {
				made.values = append(made.values, uint32(b))
			}
		case starlark.Int:
			made.values, err = each(starlark.Tuple{given}, "the value", asWord)
		default:
			made.values, err = each(given, "the values", asWord)
		}
		for i, value := range made.values {
			if made.values[i] &= ir.Mask(size); value != made.values[i] && value != ir.Signed(size, value) {
				return nil, fmt.Errorf("%d does not fit %d bits", int32(value), 8*size)
			}
		}
		return wrap(c, made), err
	}
}

func asData(v starlark.Value) (*data, error) {
	made, ok := unwrap[*data](v)
	if !ok {
		return nil, fmt.Errorf("%s has no size: write u8(...), u16(...) or u32(...)", v)
	}
	return made, nil
}

func asScalar(v starlark.Value) (scalar, error) {
	if label, ok := starlark.AsString(v); ok {
		return scalar{label: label}, nil
	}
	if sized, ok := unwrap[*data](v); ok && len(sized.values) == 1 {
		return scalar{value: sized.values[0], size: sized.size}, nil
	}
	value, err := asWord(v)
	return scalar{value: value}, err
}
