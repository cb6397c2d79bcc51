package lab

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"perf/internal/limits"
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
	return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		v, err := b(call{name, args, kwargs, thread})
		if err != nil && !strings.HasPrefix(err.Error(), name+":") {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return v, err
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
		"inputs": newSpace, "canvas": newCanvas, "random": seededRandom, "find_all": findAll, "range": boundedRange,
	} {
		globals[name] = b.named(name)
	}
	return globals
}

func (l *Lab) pathOf(file string) string {
	return path.Join(strings.TrimSuffix(strings.ReplaceAll(l.Reference, `\`, "/"), scriptName), file)
}

func newThread() *starlark.Thread {
	thread := &starlark.Thread{Print: func(_ *starlark.Thread, text string) { fmt.Fprintln(os.Stderr, text) }}
	thread.SetMaxExecutionSteps(limits.ScriptSteps)
	thread.OnMaxSteps = func(thread *starlark.Thread) {
		thread.Cancel(fmt.Sprintf("the script ran past the limit of %d steps", limits.ScriptSteps))
	}
	return thread
}

// newExecutor returns a function that runs a script, once however often it is loaded.
func (l *Lab) newExecutor() func(file string) error {
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true}
	builtins, thread := l.builtins(), newThread()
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
		loaded[file], err = starlark.ExecFileOptions(options, thread, source.Name, scriptText(source), builtins)
		return loaded[file], nameLookalike(err)
	}
	return func(file string) error {
		defer supervise(thread)()
		_, err := thread.Load(thread, file)
		return located(err)
	}
}

func (l *Lab) callScript(function starlark.Callable, args ...starlark.Value) (starlark.Value, error) {
	thread := newThread()
	defer supervise(thread)()
	v, err := starlark.Call(thread, function, args, nil)
	return v, located(err)
}

// located puts the script's file and line in front of an error.
func located(err error) error {
	failure, ok := errors.AsType[*starlark.EvalError](err)
	if !ok {
		return err
	}
	if inner, ok := errors.AsType[*starlark.EvalError](failure.Unwrap()); ok { // from a file that was loaded
		return located(inner)
	}
	for _, frame := range slices.Backward(failure.CallStack) {
		if frame.Pos.Line > 0 {
			return fmt.Errorf("%s:%d: %s", frame.Pos.Filename(), frame.Pos.Line, failure.Msg)
		}
	}
	return err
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
