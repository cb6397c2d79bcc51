// Package script runs an instructor's Starlark within the limits, and puts a file and a line in front of every error.
//
// Starlark can be stopped only between its steps, and one step can fill the memory or the stack. So guards,
// put into the syntax tree, size up a step before it is taken, and count what many steps add up to.
package script

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"perf/internal/source"
	"perf/internal/sys/limits"
)

var language = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true}

// NewThread returns a thread whose steps are limited, over all that is run on it.
func NewThread() *starlark.Thread {
	thread := &starlark.Thread{Print: func(_ *starlark.Thread, text string) { fmt.Fprintln(os.Stderr, text) }}
	thread.SetMaxExecutionSteps(limits.ScriptSteps)
	thread.OnMaxSteps = func(thread *starlark.Thread) {
		thread.Cancel(fmt.Sprintf("the script ran past the limit of %d steps", limits.ScriptSteps))
	}
	return thread
}

// Run executes a file, and returns its globals, frozen.
func Run(thread *starlark.Thread, src *source.File, builtins starlark.StringDict) (starlark.StringDict, error) {
	if len(src.Text) > limits.ScriptSourceBytes {
		return nil, fmt.Errorf("%s: it is longer than the limit of %d MiB for a script: keep data in a file of its own", src.Name, limits.ScriptSourceBytes>>20)
	}
	file, err := language.Parse(src.Name, plainText(src), 0)
	if err != nil {
		return nil, nameLookalike(err)
	}
	if err := insertGuards(file); err != nil {
		return nil, err
	}
	predeclared := guardedUniverse()
	maps.Copy(predeclared, builtins)
	program, err := starlark.FileProgram(file, predeclared.Has)
	if err != nil {
		return nil, err
	}
	globals, err := program.Init(thread, predeclared)
	if err != nil {
		return nil, locate(err)
	}
	return globals, freezeGlobals(file, globals)
}

func freezeGlobals(file *syntax.File, globals starlark.StringDict) error {
	freezer := newFreezer()
	for _, global := range file.Module.(*resolve.Module).Globals {
		if err := freezer.freeze(globals[global.First.Name]); err != nil {
			return at(global.First.NamePos, fmt.Sprintf("%s: %v", global.First.Name, err))
		}
	}
	return nil
}

// Call calls a script's function. What it returns has passed [Check].
func Call(thread *starlark.Thread, function starlark.Callable, args ...starlark.Value) (starlark.Value, error) {
	answer, err := starlark.Call(thread, function, args, nil)
	if err != nil {
		return nil, locate(err)
	}
	err = Check(answer)
	if defined, ok := function.(*starlark.Function); ok && err != nil {
		return nil, at(defined.Position(), fmt.Sprintf("in what %s returns, %v", function.Name(), err))
	}
	return answer, err
}

// Builtin makes a Go function one that scripts can call. Its arguments have passed [Check].
func Builtin(name string, run func(*starlark.Thread, starlark.Tuple, []starlark.Tuple) (starlark.Value, error)) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (v starlark.Value, err error) {
		if err = allArguments(nil, args, kwargs); err == nil {
			v, err = run(thread, args, kwargs)
			visitCall(thread, args, v)
		}
		return v, within(name, err)
	})
}

// within names the function that an error comes from, unless it does so itself.
func within(function string, err error) error {
	if err == nil || strings.HasPrefix(err.Error(), function+":") {
		return err
	}
	return fmt.Errorf("%s: %w", function, err)
}

// locatedError is a message that starts with its file and line.
type locatedError string

func (e locatedError) Error() string { return string(e) }

func at(pos syntax.Position, message string) error {
	return locatedError(fmt.Sprintf("%s:%d: %s", pos.Filename(), pos.Line, message))
}

func locate(err error) error {
	if inner, ok := errors.AsType[locatedError](err); ok { // from a file that was loaded
		return inner
	}
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range slices.Backward(failure.CallStack) {
			if frame.Pos.Line > 0 {
				return at(frame.Pos, strings.TrimPrefix(failure.Msg, "Starlark computation cancelled: "))
			}
		}
	}
	return err
}
