package lab

import (
	"cmp"
	"fmt"

	"go.starlark.net/starlark"

	"perf/internal/core/ir"
	"perf/internal/sys/limits"
)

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

func (v scalar) String() string { return cmp.Or(v.label, fmt.Sprintf("%#x", v.value)) }
