package script

import (
	"cmp"
	"errors"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"perf/internal/sys/limits"
)

// A guard stands before an operand. It refuses it, lets it through, or hands on a stand-in that sizes up the operation.
// Most are called, which gives them the thread to charge. The others are applied as "guard & operand", which is faster.
type guard func(thread *starlark.Thread, operand starlark.Value) (starlark.Value, error)

// No script can spell these names.
const (
	keyGuard      = "<key>"      // it will be hashed
	wholeGuard    = "<whole>"    // all that it holds will be compared or written
	copiedGuard   = "<copied>"   // its elements will be copied
	visitedGuard  = "<visited>"  // its elements will be searched, or have been sliced out
	keptGuard     = "<kept>"     // it will be an element
	appendedGuard = "<appended>" // the right of +=
	factorGuard   = "<factor>"   // the right of *
	formatGuard   = "<format>"   // the left of %
	inPlaceGuard  = "<in-place>" // the right of x[i] %=, whose left cannot be guarded
	loopGuard     = "<loop>"     // only gives "while True" a line for errors to name
	receiverGuard = "<receiver>" // the left of a costly method's dot
)

var guards = map[string]guard{
	keyGuard:      guardWhole,
	wholeGuard:    guardWhole,
	copiedGuard:   guardCopied,
	visitedGuard:  guardVisited,
	keptGuard:     func(t *starlark.Thread, v starlark.Value) (starlark.Value, error) { return v, keep(t, keptBytes(v)) },
	appendedGuard: guardAppended,
	factorGuard:   guardFactor,
	formatGuard:   guardFormat,
	inPlaceGuard:  guardInPlaceFormat,
	loopGuard:     func(_ *starlark.Thread, v starlark.Value) (starlark.Value, error) { return v, nil },
	receiverGuard: guardReceiver,
}

func guardWhole(thread *starlark.Thread, v starlark.Value) (starlark.Value, error) {
	if n, ok := v.(starlark.Int); ok && bitsOf(n) == 64 { // as nearly every index is
		return v, nil
	}
	var all tally
	err := all.add(v, 0)
	visit(thread, all.bytes)
	return v, err
}

func guardCopied(thread *starlark.Thread, v starlark.Value) (starlark.Value, error) {
	bytes := ownBytes(v)
	visit(thread, bytes)
	return v, fits(1, bytes)
}

func guardVisited(thread *starlark.Thread, v starlark.Value) (starlark.Value, error) {
	visit(thread, plainBytes(v))
	return v, nil
}

func guardAppended(thread *starlark.Thread, v starlark.Value) (starlark.Value, error) {
	bytes := ownBytes(v)
	if bytes == 0 {
		return v, nil
	}
	return v, cmp.Or(fits(1, bytes), keep(thread, bytes))
}

// guardReceiver charges for a string, whose methods go through it. Those of a list mostly do not.
func guardReceiver(thread *starlark.Thread, v starlark.Value) (starlark.Value, error) {
	if text, ok := v.(starlark.String); ok {
		visit(thread, len(text))
	}
	return guardMethods(v), nil
}

func (guard) Name() string          { return "guard" }
func (guard) String() string        { return "guard" }
func (guard) Type() string          { return "guard" }
func (guard) Freeze()               {}
func (guard) Truth() starlark.Bool  { return true }
func (guard) Hash() (uint32, error) { return 0, errors.New("unhashable: guard") }

func (g guard) Binary(_ syntax.Token, operand starlark.Value, _ starlark.Side) (starlark.Value, error) {
	return g(nil, operand)
}

func (g guard) CallInternal(thread *starlark.Thread, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return g(thread, args[0])
}

// factor stands in for the right side of a product. Starlark knows no such product, and so asks it.
type factor struct {
	starlark.Value
	thread *starlark.Thread
}

func guardFactor(thread *starlark.Thread, v starlark.Value) (starlark.Value, error) {
	return factor{v, thread}, nil
}

func (f factor) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if err := checkProduct(left, f.Value); err != nil {
		return nil, err
	}
	product, err := starlark.Binary(op, left, f.Value)
	visit(f.thread, plainBytes(product))
	return product, err
}

func checkProduct(x, y starlark.Value) error {
	m, xIsInt := x.(starlark.Int)
	n, yIsInt := y.(starlark.Int)
	switch {
	case xIsInt && yIsInt && bitsOf(m)+bitsOf(n) > limits.ScriptNumberBits:
		return errTooWide
	case xIsInt == yIsInt:
		return nil
	case xIsInt:
		x, n = y, m
	}
	times, err := starlark.AsInt32(n)
	if err != nil && n.Sign() > 0 {
		times = limits.ScriptValueBytes + 1
	}
	return fits(times, ownBytes(x))
}

func guardFormat(_ *starlark.Thread, v starlark.Value) (starlark.Value, error) {
	if text, ok := v.(starlark.String); ok && strings.Contains(string(text), "%(") {
		return template{text}, nil
	}
	return v, nil
}

func guardInPlaceFormat(thread *starlark.Thread, v starlark.Value) (starlark.Value, error) {
	if _, ok := v.(*starlark.Dict); ok {
		return nil, errors.New("%= takes a dict only after a plain name: write x[i] = x[i] % values")
	}
	return guardWhole(thread, v)
}

// template stands in for the string in "%(name)s" % dict, which may write one value many times.
type template struct{ starlark.Value }

func (t template) Binary(op syntax.Token, values starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if dict, ok := values.(*starlark.Dict); ok {
		text, _ := starlark.AsString(t.Value)
		if err := checkRepeated(strings.Count(text, "%("), elements(dict)); err != nil {
			return nil, err
		}
	}
	return starlark.Binary(op, t.Value, values)
}
