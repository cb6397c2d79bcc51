package lab

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/lab/script"
)

// builtin is a function that scripts can call.
type builtin func(c call) (starlark.Value, error)

// call is a script's call of a builtin.
type call struct {
	name   string
	args   starlark.Tuple
	kwargs []starlark.Tuple
	thread *starlark.Thread
}

// place is the file and line of the call.
func (c call) place() string {
	pos := c.thread.CallFrame(1).Pos
	return fmt.Sprintf("%s:%d", pos.Filename(), pos.Line)
}

func (c call) unpack(pairs ...any) error {
	return starlark.UnpackArgs(c.name, c.args, c.kwargs, pairs...)
}

func (b builtin) named(name string) *starlark.Builtin {
	return script.Builtin(name, func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		return b(call{name, args, kwargs, thread})
	})
}

func (l *Lab) builtins() starlark.StringDict {
	globals := starlark.StringDict{}
	for name, b := range map[string]builtin{
		"lab": l.declare, "staff": l.declareStaff, "read": l.read,
		"case": newCase, "expect": newExpectation, "verdict": newVerdict,
		"u8": newData(1), "u16": newData(2), "u32": newData(4),
		"truth": newTruth, "one_of": newOneOf, "unions_of": newUnions,
		"stub": newStub, "argument": newArgument,
		"item": newItem, "mark": newMark, "for_person": newForPerson, "figure": newFigure,
		"linear": newLinear, "ratio": newRatio, "tiers": newTiers, "rank": newRank,
		"require": newDemand(true), "forbid": newDemand(false), "like_reference": newLikeness,
		"inputs": newSpace, "canvas": newCanvas, "random": seededRandom, "find_all": findAll,
	} {
		globals[name] = b.named(name)
	}
	return globals
}

func (l *Lab) pathOf(file string) string {
	return path.Join(strings.TrimSuffix(strings.ReplaceAll(l.Reference, `\`, "/"), scriptName), file)
}

// newExecutor returns a function that runs a script, once however often it is loaded.
func (l *Lab) newExecutor() func(file string) error {
	builtins, thread := l.builtins(), script.NewThread()
	loaded := map[string]starlark.StringDict{}
	thread.Load = func(thread *starlark.Thread, file string) (starlark.StringDict, error) {
		if globals, seen := loaded[file]; seen && globals == nil {
			return nil, errors.New("the files load each other in a circle")
		} else if seen {
			return globals, nil
		}
		loaded[file] = nil
		source, err := l.open(file)
		if err != nil {
			return nil, err
		}
		loaded[file], err = script.Run(thread, source, builtins)
		return loaded[file], err
	}
	return func(file string) error {
		_, err := thread.Load(thread, file)
		return err
	}
}

func callScript(function starlark.Callable, args ...starlark.Value) (starlark.Value, error) {
	return script.Call(script.NewThread(), function, args...)
}

func (l *Lab) read(c call) (starlark.Value, error) {
	var file string
	if err := c.unpack("file", &file); err != nil {
		return nil, err
	}
	source, err := l.open(file)
	if err != nil {
		return nil, err
	}
	return starlark.String(source.Text), nil
}
