package script

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/sys/limits"
)

// A check sizes up a call of one of Starlark's own functions, or of a method, which has a receiver.
// Arguments of the wrong type are left for the function to refuse.
type check func(receiver starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) error

// Those that are not listed take no more time and memory than going once through their arguments.
var (
	functionChecks = map[string]check{
		"str": allArguments, "repr": allArguments, "print": allArguments, "fail": allArguments, "min": allArguments, "max": allArguments,
		"list": copies(1), "tuple": copies(1), "reversed": copies(1), "bytes": copies(1), "enumerate": copies(4), "zip": copies(3),
		"any": copies(0), "all": copies(0), "dict": indexes, "set": indexes, "sorted": indexes, "int": checkInt, "range": checkRange,
	}
	methodChecks = map[string]check{
		"get": firstArgument, "pop": firstArgument, "setdefault": firstArgument,
		"add": firstArgument, "discard": firstArgument, "remove": firstArgument, "index": firstArgument,
		"update": indexes, "union": indexes, "symmetric_difference": indexes,
		"difference": allArguments, "intersection": allArguments, "issubset": allArguments, "issuperset": allArguments,
		"extend": copies(1), "join": checkJoin, "replace": checkReplace, "format": checkFormat,
		"split": checkSplit, "rsplit": checkSplit, "splitlines": checkSplitLines,
	}
)

// guardedUniverse returns the guards, and the functions that take the place of Starlark's own.
func guardedUniverse() starlark.StringDict {
	universe := starlark.StringDict{"getattr": starlark.NewBuiltin("getattr", getattr)}
	for name, g := range guards {
		universe[name] = g
	}
	for name, c := range functionChecks {
		universe[name] = c.before(starlark.Universe[name].(*starlark.Builtin))
	}
	return universe
}

func getattr(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(args) > 0 {
		args = slices.Concat(starlark.Tuple{guardMethods(args[0])}, args[1:])
	}
	return starlark.Universe["getattr"].(*starlark.Builtin).CallInternal(thread, args, kwargs)
}

func (c check) before(b *starlark.Builtin) *starlark.Builtin {
	checked := starlark.NewBuiltin(b.Name(), func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		if err := c(b.Receiver(), args, kwargs); err != nil {
			return nil, within(b.Name(), err)
		}
		v, err := b.CallInternal(thread, args, kwargs)
		if name := b.Name(); name != "get" && name != "pop" && name != "setdefault" { // which hand back what is there
			visitCall(thread, args, v)
		}
		return v, err
	})
	return checked.BindReceiver(b.Receiver())
}

// visitCall counts the time of going through a call's arguments and its result.
func visitCall(thread *starlark.Thread, args starlark.Tuple, result starlark.Value) {
	bytes := plainBytes(result)
	for _, arg := range args {
		bytes += plainBytes(arg)
	}
	visit(thread, bytes)
}

// methods stands in for a value while one of its methods is looked up.
type methods struct{ starlark.HasAttrs }

func guardMethods(v starlark.Value) starlark.Value {
	switch v.(type) {
	case starlark.String, *starlark.List, *starlark.Dict, *starlark.Set:
		return methods{v.(starlark.HasAttrs)}
	default:
		return v
	}
}

func (m methods) Attr(name string) (starlark.Value, error) {
	v, err := m.HasAttrs.Attr(name)
	if method, ok := v.(*starlark.Builtin); ok && methodChecks[name] != nil {
		return methodChecks[name].before(method), nil
	}
	return v, err
}

func values(args starlark.Tuple, kwargs []starlark.Tuple) iter.Seq[starlark.Value] {
	return func(yield func(starlark.Value) bool) {
		for _, arg := range args {
			if !yield(arg) {
				return
			}
		}
		for _, named := range kwargs {
			if !yield(named[1]) {
				return
			}
		}
	}
}

func firstArgument(_ starlark.Value, args starlark.Tuple, _ []starlark.Tuple) error {
	return allArguments(nil, args[:min(len(args), 1)], nil)
}

func allArguments(_ starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) error {
	var all tally
	for v := range values(args, kwargs) {
		if err := all.add(v, 0); err != nil {
			return err
		}
	}
	return nil
}

// copies is for a function whose result takes so many times the room of its arguments' elements.
func copies(times int) check {
	return func(_ starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) error {
		bytes := 0
		for v := range values(args, kwargs) {
			if _, copied := v.(starlark.Iterable); !copied {
				continue
			}
			if bytes += ownBytes(v); fits(times, bytes) != nil {
				return errTooLarge
			}
		}
		return nil
	}
}

// indexes is for a function that hashes or sorts its arguments' elements, which takes far more than copying them.
func indexes(_ starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) error {
	if err := copies(4)(nil, args, nil); err != nil {
		return err
	}
	return allArguments(nil, args, kwargs)
}

func checkInt(_ starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) error {
	for v := range values(args, kwargs) {
		if digits, _ := starlark.AsString(v); len(digits) > limits.ScriptNumberBits {
			return errTooWide
		}
	}
	return nil
}

func checkRange(_ starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) error {
	numbers, err := starlark.Universe["range"].(*starlark.Builtin).CallInternal(nil, args, kwargs)
	if err == nil && uint(starlark.Len(numbers)) > limits.LabElements { // a length that overflowed is negative
		return fmt.Errorf("it is longer than the limit of %d", limits.LabElements)
	}
	return err
}

// texts returns a method's receiver and first two arguments, each as "" unless it is a string.
func texts(receiver starlark.Value, args starlark.Tuple) (text string, given [2]string) {
	text, _ = starlark.AsString(receiver)
	for i, arg := range args[:min(len(args), len(given))] {
		given[i], _ = starlark.AsString(arg)
	}
	return text, given
}

func checkJoin(separator starlark.Value, args starlark.Tuple, _ []starlark.Tuple) error {
	if err := allArguments(nil, args, nil); err != nil || len(args) == 0 {
		return err
	}
	return fits(ownBytes(args[0])/elementBytes-1, ownBytes(separator))
}

func checkReplace(receiver starlark.Value, args starlark.Tuple, _ []starlark.Tuple) error {
	text, given := texts(receiver, args)
	count := strings.Count(text, given[0])
	if len(args) > 2 {
		if most, err := starlark.AsInt32(args[2]); err == nil && most >= 0 {
			count = min(count, most)
		}
	}
	return fits(count, len(given[1]))
}

func checkFormat(receiver starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) error {
	text, _ := starlark.AsString(receiver)
	return checkRepeated(strings.Count(text, "{"), values(args, kwargs))
}

// checkRepeated supposes that each of a format's fields may name the largest value.
func checkRepeated(fields int, values iter.Seq[starlark.Value]) error {
	var all tally
	for v := range values {
		before := all.bytes
		if err := all.add(v, 0); err != nil {
			return err
		}
		if err := fits(fields, all.bytes-before); err != nil {
			return err
		}
	}
	return nil
}

func checkSplit(receiver starlark.Value, args starlark.Tuple, _ []starlark.Tuple) error {
	text, given := texts(receiver, args)
	if given[0] != "" {
		return fits(strings.Count(text, given[0]), elementBytes)
	}
	words := 0
	for range strings.FieldsSeq(text) {
		words++
	}
	return fits(words, elementBytes)
}

func checkSplitLines(receiver starlark.Value, _ starlark.Tuple, _ []starlark.Tuple) error {
	return checkSplit(receiver, starlark.Tuple{starlark.String("\n")}, nil)
}
