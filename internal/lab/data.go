package lab

import (
	"cmp"
	"fmt"

	"go.starlark.net/starlark"

	"perf/internal/core/ir"
	"perf/internal/sys/limits"
)

// Scalar is a number, or the address of a label or buffer.
type Scalar struct {
	Label string
	Value uint32
	Size  uint8 // 0 for that of a register
}

// Data is numbers of one size, as u8, u16 and u32 make them.
type Data struct {
	Size   uint8
	Values []uint32
}

func newData(size uint8) builtin {
	return func(c call) (starlark.Value, error) {
		var given starlark.Value
		if err := c.unpack("values", &given); err != nil {
			return nil, err
		}
		made := &Data{Size: size}
		var err error
		switch given := given.(type) {
		case starlark.String:
			if len(given) > limits.LabElements {
				return nil, fmt.Errorf("there are more than the limit of %d values", limits.LabElements)
			}
			for _, b := range []byte(given) {
				made.Values = append(made.Values, uint32(b))
			}
		case starlark.Int:
			made.Values, err = each(starlark.Tuple{given}, "the value", asWord)
		default:
			made.Values, err = each(given, "the values", asWord)
		}
		for i, value := range made.Values {
			if made.Values[i] &= ir.Mask(size); value != made.Values[i] && value != ir.Signed(size, value) {
				return nil, fmt.Errorf("%d does not fit %d bits", int32(value), 8*size)
			}
		}
		return wrap(c, made), err
	}
}

func asData(v starlark.Value) (*Data, error) {
	made, ok := unwrap[*Data](v)
	if !ok {
		return nil, fmt.Errorf("%s has no size: write u8(...), u16(...) or u32(...)", v)
	}
	return made, nil
}

func asScalar(v starlark.Value) (Scalar, error) {
	if label, ok := starlark.AsString(v); ok {
		return Scalar{Label: label}, nil
	}
	if sized, ok := unwrap[*Data](v); ok && len(sized.Values) == 1 {
		return Scalar{Value: sized.Values[0], Size: sized.Size}, nil
	}
	value, err := asWord(v)
	return Scalar{Value: value}, err
}

func (v Scalar) String() string { return cmp.Or(v.Label, fmt.Sprintf("%#x", v.Value)) }
