package run

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"perf/internal/core/machine"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// DefaultSeed is behind a program's random numbers and clock, unless the user names another.
const DefaultSeed = 1

// Input is all that one run is given. None of it is required.
type Input struct {
	Call        string   // the subroutine to run, in place of the whole program
	Set         []string // each REG=VALUE
	Args        []string // the whole program's arguments
	Seed        uint64
	DrawSeed    bool // if a person is at the keyboard, draw a seed instead, so that a game differs each time
	Keyboard    machine.Keyboard
	Screen      io.Writer
	Interactive bool     // a person is at the keyboard
	Folder      *os.Root // where the program's files are read and saved
}

// Once runs the whole program, or one subroutine, and fills in the assembly's result.
// Whatever is wrong with the program is in that result; an error is the caller's fault or ours.
func (a *Assembly) Once(ctx context.Context, input Input, instruments Instruments) (err error) {
	a.NeedStart(input)
	if a.Program == nil {
		return nil
	}
	m, err := a.Boot(instruments)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	output := &excerpt{next: input.Screen, hash: sha256.New()}
	if err := m.Connect(input, output); err != nil {
		return err
	}
	stop, err := m.runToEnd(ctx, a.Asked.MaxCycles, input.Interactive)
	if err != nil {
		return err
	}
	m.recordEnd(stop, input, output)
	m.Record()
	Conclude(a.Result)
	return nil
}

// NeedStart rejects a program if neither it nor the input says where to start.
func (a *Assembly) NeedStart(input Input) {
	if a.Program != nil && !a.Program.HasEntry && input.Call == "" {
		a.Result.Log.Errorf(source.Pos{Source: a.Asked.Sources[0]}, "the program has no entry point").
			WithHint("label its first instruction main, run one subroutine with --call NAME, or name a lab with --lab")
		a.reject()
	}
}

// Connect sets a fresh machine up for one run.
func (m *Machine) Connect(input Input, screen io.Writer) error {
	if len(input.Args) > 0 {
		if input.Call != "" {
			return errors.New("--arg is for the whole program: give a subroutine its arguments with --set")
		}
		if err := m.GiveArguments(input.Args); err != nil {
			return fmt.Errorf("--arg: %w", err)
		}
	}
	if err := input.enter(m.System); err != nil {
		return err
	}
	if m.Seed != nil {
		if input.DrawSeed && input.Interactive {
			const most = 99_999 // short enough to type again
			input.Seed = 1 + rand.Uint64N(most)
			m.result.DrawnSeed = input.Seed
		}
		m.Seed(input.Seed)
	}
	*m.Console = machine.Console{Keyboard: input.Keyboard, Screen: screen, Interactive: input.Interactive}
	if input.Folder != nil {
		m.Files.Folder = input.Folder.FS()
		m.Files.HasModes = true
	}
	return nil
}

func (m *Machine) runToEnd(ctx context.Context, maxCycles *uint64, interactive bool) (*machine.Stop, error) {
	m.StartGauges()
	defer m.StackDepth()
	if maxCycles != nil {
		return m.Run(ctx, *maxCycles)
	}
	if !interactive {
		m.MaxHelperCalls = limits.DefaultHelperCalls
		m.MaxPatchedRuns = limits.DefaultPatchedRuns
		m.Allow(limits.DefaultWork)
	}
	for {
		stop, err := m.Run(ctx, limits.DefaultCycles)
		// A game burns cycles while it waits for its player, so the default budget does not end one that is listening.
		if err != nil || !interactive || !stop.OutOfBudget() || !m.Console.Listened() {
			return stop, err
		}
	}
}

func (m *Machine) recordEnd(stop *machine.Stop, input Input, output *excerpt) {
	r := m.result
	r.Status = stop.Status
	r.ExitCode = stop.Code
	r.Output = output.String()
	if r.Output != "" {
		r.OutputSHA256 = hex.EncodeToString(output.hash.Sum(nil))
	}
	if strings.HasSuffix(r.Output, m.Farewell) {
		r.Farewell = m.Farewell
	}
	if stop.Status != machine.OK {
		if stop.Liftable {
			stop.Message += " --max-cycles lifts the limit"
		}
		r.Error = m.Explain(stop)
	} else if input.Call != "" || stop.Returned {
		r.Returned = new(m.Regs[m.Convention.Result])
	}
	if input.Folder != nil {
		saveFiles(input.Folder, m.Files.Written(), &r.Log)
	}
}

func saveFiles(folder *os.Root, files map[string][]byte, log *source.Log) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := folder.WriteFile(name, files[name], 0o666); err != nil {
			log.Warnf(source.Pos{}, "the program wrote a file that could not be saved: %v", err)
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
