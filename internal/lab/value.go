package lab

import (
	"fmt"
	"math"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"perf/internal/sys/limits"
)

// opaque is a Go value that a script makes and passes on, but cannot look into.
type opaque struct {
	kind  string
	value any
	holds starlark.Tuple // the script's values inside it
}

func wrap(c call, value any, holds ...starlark.Value) starlark.Value {
	return &opaque{c.name, value, holds}
}

func (o *opaque) String() string        { return o.kind + "(...)" }
func (o *opaque) Type() string          { return o.kind }
func (*opaque) Truth() starlark.Bool    { return true }
func (o *opaque) Hash() (uint32, error) { return 0, fmt.Errorf("unhashable: %s", o.kind) }

func (o *opaque) Held() []starlark.Value { return o.holds }

func (o *opaque) Freeze() {
	for _, held := range o.holds {
		if held != nil {
			held.Freeze()
		}
	}
}

func unwrap[T any](v starlark.Value) (value T, ok bool) {
	if o, isOpaque := v.(*opaque); isOpaque {
		value, ok = o.value.(T)
	}
	return value, ok
}

func absent(v starlark.Value) bool { return v == nil || v == starlark.None }

// into returns a function that stores a conversion's result and hands on its error, so that several can be joined.
func into[T any](target *T) func(T, error) error {
	return func(value T, err error) error {
		*target = value
		return err
	}
}

// each converts the elements of a list or tuple. An absent one is empty.
func each[T any](v starlark.Value, what string, convert func(starlark.Value) (T, error)) ([]T, error) {
	if absent(v) {
		return nil, nil
	}
	iterable, ok := v.(starlark.Iterable)
	if !ok {
		return nil, fmt.Errorf("%s must be a list, not %s", what, v.Type())
	}
	converted := make([]T, 0, min(max(starlark.Len(v), 0), limits.LabElements))
	for element := range starlark.Elements(iterable) {
		one, err := convert(element)
		if err == nil && len(converted) == limits.LabElements {
			err = fmt.Errorf("there are more than %d", limits.LabElements)
		}
		if err != nil {
			return nil, fmt.Errorf("in %s: %w", what, err)
		}
		converted = append(converted, one)
	}
	return converted, nil
}

func listOf[T any](v starlark.Value, what string) ([]T, error) {
	return each(v, what, func(element starlark.Value) (T, error) {
		value, ok := unwrap[T](element)
		if !ok {
			return value, fmt.Errorf("%s does not belong here", element)
		}
		return value, nil
	})
}

// Pair is an entry of a script's dict, whose order is kept.
type Pair[K, V any] struct {
	Key   K
	Value V
}

func pairs[K, V any](d *starlark.Dict, what string, key func(starlark.Value) (K, error), value func(starlark.Value) (V, error)) ([]Pair[K, V], error) {
	if d == nil {
		return nil, nil
	}
	var converted []Pair[K, V]
	for k, v := range d.Entries() {
		var p Pair[K, V]
		var err error
		if p.Key, err = key(k); err == nil {
			p.Value, err = value(v)
		}
		if err != nil {
			return nil, fmt.Errorf("in %s, at %s: %w", what, k, err)
		}
		converted = append(converted, p)
	}
	return converted, nil
}

func asText(v starlark.Value) (string, error) {
	text, ok := starlark.AsString(v)
	if !ok {
		return "", fmt.Errorf("%s is not a string", v)
	}
	return text, nil
}

// asWord takes a signed or an unsigned number of 32 bits.
func asWord(v starlark.Value) (uint32, error) {
	var n int64
	if err := starlark.AsInt(v, &n); err != nil || n < math.MinInt32 || n > math.MaxUint32 {
		return 0, fmt.Errorf("%s is not a number of 32 bits", v)
	}
	return uint32(n), nil
}

func numbers(values []uint32) *starlark.List {
	elements := make([]starlark.Value, len(values))
	for i, value := range values {
		elements[i] = starlark.MakeUint(uint(value))
	}
	return starlark.NewList(elements)
}

func texts(values []string) *starlark.List {
	elements := make([]starlark.Value, len(values))
	for i, value := range values {
		elements[i] = starlark.String(value)
	}
	return starlark.NewList(elements)
}

func record(name string, fields starlark.StringDict) starlark.Value {
	return starlarkstruct.FromStringDict(starlark.String(name), fields)
}
