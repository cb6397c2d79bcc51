package run

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"maps"
	"slices"
	"strings"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// runProgram runs the whole program, or one subroutine, once.
func (j *job) runProgram(ctx context.Context, s *guest.System, g *gauges, r *result.Result) error {
	if err := j.enter(s); err != nil {
		return err
	}
	if s.Seed != nil {
		s.Seed(j.Seed)
	}
	output := &excerpt{next: j.Screen, hash: sha256.New()}
	*s.Console = machine.Console{Keyboard: j.Keyboard, Screen: output, Interactive: j.Interactive}
	if j.Folder != nil {
		s.Files.Folder = j.Folder.FS()
	}
	budget := uint64(limits.DefaultCycles)
	if j.MaxCycles != nil {
		budget = *j.MaxCycles
	} else if !j.Interactive {
		s.MaxHelperCalls, s.MaxPatchedRuns = limits.DefaultHelperCalls, limits.DefaultPatchedRuns
	}
	done := g.measure()
	stop, err := s.Run(ctx, budget)
	// A game burns cycles while it waits for its player, so the default budget does not end one that is listening.
	for err == nil && j.Interactive && j.MaxCycles == nil && stop.OutOfBudget() && s.Console.Listened() {
		stop, err = s.Run(ctx, budget)
	}
	done()
	if err != nil {
		return err
	}
	r.Status, r.ExitCode, r.Output = stop.Status, stop.Code, output.String()
	if r.Output != "" {
		r.OutputSHA256 = hex.EncodeToString(output.hash.Sum(nil))
	}
	if stop.Status != machine.OK {
		r.Error = result.Explain(s, stop)
	} else if j.Call != "" || stop.Returned {
		r.Returned = new(s.Regs[s.Convention.Result])
	}
	j.saveFiles(s.Files.Written(), r)
	return nil
}

func (j *job) saveFiles(files map[string][]byte, r *result.Result) {
	if j.Folder == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := j.Folder.WriteFile(name, files[name], 0o666); err != nil {
			r.Log.Warnf(source.Pos{}, "the program wrote a file that could not be saved: %v", err)
		}
	}
}

// excerpt passes output on, and keeps its start and its hash.
type excerpt struct {
	strings.Builder
	next io.Writer
	hash hash.Hash
}

func (e *excerpt) Write(text []byte) (int, error) {
	const kept = 16 << 10
	e.Builder.Write(text[:min(len(text), kept-e.Len())])
	e.hash.Write(text)
	if e.next == nil {
		return len(text), nil
	}
	return e.next.Write(text)
}
