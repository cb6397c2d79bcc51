package cc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/limits"
)

// Output is a compiled source.
type Output struct {
	Assembly *asm.Source
	Lines    gnu.LineMap // for gnu.Options.FromC
	Version  string      // of the compiler
}

var errTooSlow = fmt.Errorf("the compiler did not finish within the limit of %v", limits.CompilerTime)

// Compile turns C into assembly. A fault in the source goes to the log and gives a nil output.
func Compile(source *asm.Source, options Options, log *asm.Log) (*Output, error) {
	c, err := findCompiler(options.Compiler)
	if err != nil {
		return nil, err
	}
	flags, err := c.flags(cmp.Or(options.Optimize, DefaultOptimize))
	if err != nil {
		return nil, err
	}
	w, err := newWorkspace(source, log)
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
	if input, err = w.fixLevel(run); err != nil {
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
			log.Errorf(asm.Pos{Source: source}, "the compiler needed more than the limit of %d MB of memory", limits.CompilerKiB/1000)
		} else if !reported {
			first, _, _ := strings.Cut(strings.TrimSpace(messages), "\n")
			log.Errorf(asm.Pos{Source: source}, "the compiler failed: %s", cmp.Or(first, err.Error()))
		}
		return nil, nil
	}
	assembly := asm.NewSource(source.Name, strings.ReplaceAll(text, "\r\n", "\n"))
	assembly.Library = source.Library
	return &Output{assembly, w.lineMap(), c.version}, nil
}

// sourceError is a failure that the source is to blame for.
type sourceError struct {
	pos     asm.Pos
	message string
}

func (e *sourceError) Error() string { return e.message }

// blame logs an error that is the source's fault, and returns any other.
func (w *workspace) blame(err error) error {
	if e, ok := errors.AsType[*sourceError](err); ok {
		w.log.Errorf(e.pos, "%s", e.message)
		return nil
	}
	if errors.Is(err, errTooSlow) || errors.Is(err, errTooMuchOutput) {
		w.log.Errorf(asm.Pos{Source: w.main}, "%v", err)
		return nil
	}
	return fmt.Errorf("cannot run the compiler: %w", err)
}

// message matches file:line:column: kind: text. Old compilers give no column, and no kind for an error.
var message = regexp.MustCompile(`^([^:]+):(\d+):(?:(\d+):)? (?:((?:fatal |internal compiler )?error|warning|note): )?(.*)$`)

// report turns the compiler's messages into diagnostics, and says whether one was an error.
func (w *workspace) report(messages string) (failed bool) {
	var last *asm.Diagnostic
	for line := range strings.Lines(messages) {
		parts := message.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		if parts == nil || strings.HasPrefix(line, " ") || strings.HasPrefix(line, "In file included") {
			continue
		}
		pos := asm.Pos{Source: w.main} // a #line can name any file
		if file := w.find(parts[1]); file != nil {
			pos.Source = file.source
			pos.Line, _ = strconv.Atoi(parts[2])
			pos.Column, _ = strconv.Atoi(parts[3]) // 0 if there is none
		}
		switch kind, text := parts[4], parts[5]; kind {
		case "note":
			if last != nil && pos.Line != 0 && len(last.Notes) < 3 {
				last.WithNote(pos, "%s", text)
			}
		case "warning":
			last = w.log.Warnf(pos, "%s", text)
		case "internal compiler error":
			last, failed = w.log.Errorf(pos, "the compiler crashed: %s", text).WithHint("that is a bug in gcc: try another -O level"), true
		default:
			last, failed = w.log.Errorf(pos, "%s", text), true
			if strings.HasSuffix(text, ": No such file or directory") {
				last.WithHint("a header must lie beside the source, or be one of %s", strings.Join(headerNames(), ", "))
			}
		}
	}
	return failed
}
