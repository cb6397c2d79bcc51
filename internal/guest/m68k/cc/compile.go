package cc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// Output is what the compiler made of a source.
type Output struct {
	Assembly *source.File
	Lines    gnu.LineMap // for gnu.Options.FromC
	Version  string      // of the compiler

	LongSizes bool // size_t has 32 bits
}

var errTooSlow = fmt.Errorf("the compiler did not finish within the limit of %v", limits.CompilerTime)

// Compile turns C into assembly. A fault in the source goes to the log and gives a nil output.
func Compile(src *source.File, options Options, log *source.Log) (*Output, error) {
	c, err := findCompiler(options.Compiler)
	if err != nil {
		return nil, err
	}
	flags, err := c.flags(cmp.Or(options.Optimize, defaultOptimize))
	if err != nil {
		return nil, err
	}
	w, err := newWorkspace(src, log)
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder to compile in: %w", err)
	}
	defer w.remove()
	ctx, cancel := context.WithTimeoutCause(context.Background(), limits.CompilerTime, errTooSlow)
	defer cancel()
	input := mainFile
	run := func(more ...string) (string, string, error) {
		return c.run(ctx, w.folder, append(flags[:len(flags):len(flags)], append(more, input)...)...)
	}

	if err := w.gatherHeaders(run); err != nil {
		return nil, w.blame(err)
	}
	input, err = w.fixLevel(run)
	if err != nil {
		return nil, w.blame(err)
	}
	toAssembly := []string{"-S", "-o", "-"}
	if c.major >= 5 {
		toAssembly = append(toAssembly, dumpFlag)
	}
	text, messages, err := run(toAssembly...)
	if err == nil && w.wrongOffsets() != nil {
		text, messages, err = run(append(toAssembly, fewerOffsets)...)
		w.warnOfOffsets()
	}
	if _, failed := errors.AsType[*exec.ExitError](err); err != nil && !failed {
		return nil, w.blame(err)
	}
	if reported := w.report(messages); err != nil {
		if !reported && (strings.Contains(messages, "memory exhausted") || strings.Contains(messages, "out of memory")) {
			log.Errorf(source.Pos{Source: src}, "the compiler needed more than the limit of %d MB of memory", limits.CompilerKiB/1000)
		} else if !reported {
			first, _, _ := strings.Cut(strings.TrimSpace(messages), "\n")
			log.Errorf(source.Pos{Source: src}, "the compiler failed: %s", cmp.Or(first, err.Error()))
		}
		return nil, nil
	}
	assembly := source.New(src.Name, strings.ReplaceAll(text, "\r\n", "\n"))
	assembly.Library = src.Library
	return &Output{assembly, w.lineMap(), c.version, c.longSizes}, nil
}
