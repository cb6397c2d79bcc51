// Package perf runs students' assembly programs from Go, as the perf command does, and counts their cycles exactly.
//
// [Run] gives a [Result], which package perf/reports shows to people. Its Profile is of package perf/profile,
// and can be written for pprof or callgrind. [Grade] marks a class. docs/reference/go.md is the manual.
//
// All that is exported here keeps working in every later release. Fields may be added, so name those that you set.
package perf

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"

	"perf/internal/core/cycletable"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/lab"
	"perf/internal/run"
	"perf/internal/tool/grade"
	"perf/internal/tool/job"
)

// NoLimit is the MaxCycles that lets a program run until it ends or the context does.
const NoLimit = math.MaxUint64

// Request is a program and how to run it. Only Files is required.
// Each field is the flag of "perf run" that has its name, and errors call it by that flag.
type Request struct {
	Files []string

	ISA, Dialect, ABI, Model string

	// Settings are the flags that belong to one guest, by name, as in {"forwarding": "off"}.
	Settings map[string]string

	Engine    string
	Cycles    string // the file of a cycle table
	MaxCycles uint64 // 0 for the default, or the lab's

	// Lab has the cases to run. Without one, a program that fits a built-in lab gets that.
	Lab    *Lab
	Case   string
	Reveal bool

	// These are for a run without a lab.
	Call   string
	Set    []string  // each REG=VALUE
	Args   []string  // each an --arg
	Seed   uint64    // 0 for the default
	Input  io.Reader // the program's keyboard; nil for none
	Output io.Writer // its text screen; nil for none

	Check bool

	// Detailed also measures what only a report shows: the stack's depth, and the writes to each pixel.
	Detailed bool
}

// Run assembles and runs a program. Like the command, it lets the program read and save files in the folder of the first.
// Whatever is wrong with the program is in the result. An error means that the request could not be carried out.
func Run(ctx context.Context, request Request) (*Result, error) {
	j, err := request.job()
	if err != nil {
		return nil, err
	}
	j.Folder, err = os.OpenRoot(filepath.Dir(request.Files[0]))
	if err != nil {
		return nil, err
	}
	r, err := j.Run(ctx, run.Instruments{Check: request.Check, Detailed: request.Detailed, Picture: true, Diagnose: request.Detailed})
	if err = errors.Join(err, j.Folder.Close()); err != nil {
		return nil, err
	}
	return r, nil
}

// Assemble lists a program's code and data without running it. If it does not assemble, the result says why.
func Assemble(request Request) (*Result, []Listed, error) {
	j, err := request.job()
	if err != nil {
		return nil, nil, err
	}
	_, assembly, err := j.Assemble()
	if err != nil {
		return nil, nil, err
	}
	if assembly.Program == nil {
		return assembly.Result, nil, nil
	}
	listing, err := assembly.Listing()
	return assembly.Result, listing, err
}

func (r Request) job() (j job.Job, err error) {
	if len(r.Files) == 0 {
		return j, errors.New("the request names no file")
	}
	j.Program = run.Program{
		ISA:     r.ISA,
		Options: guest.Options{Dialect: r.Dialect, ABI: r.ABI, Model: r.Model, Settings: r.Settings},
		Engine:  r.Engine,
	}
	j.Input = run.Input{Call: r.Call, Set: r.Set, Args: r.Args, Seed: cmp.Or(r.Seed, run.DefaultSeed), Screen: r.Output}
	j.Case, j.Reveal = r.Case, r.Reveal
	if r.Lab != nil {
		j.Lab = r.Lab.loaded
	}
	if r.Input != nil {
		j.Keyboard = keyboard{r.Input}
	}
	if r.MaxCycles == NoLimit {
		j.MaxCycles = new(uint64(0))
	} else if r.MaxCycles != 0 {
		j.MaxCycles = &r.MaxCycles
	}
	if r.Cycles != "" {
		table, err := cycletable.Open(r.Cycles)
		if err != nil {
			return j, err
		}
		j = j.WithCycleTable(table)
	}
	j.Sources, err = run.OpenFiles(r.Files)
	return j, err
}

type keyboard struct{ io.Reader }

func (k keyboard) More(machine.Want) ([]byte, error) {
	chunk := make([]byte, 4096)
	n, err := io.ReadAtLeast(k, chunk, 1)
	return chunk[:n], err
}

// Lab is an instructor's cases and rubric. Goroutines may share one.
type Lab struct{ loaded *lab.Lab }

// OpenLab loads the lab in a folder, or else the built-in one of that name.
func OpenLab(name string) (*Lab, error) {
	loaded, err := lab.Open(name)
	if err != nil {
		return nil, err
	}
	return &Lab{loaded}, nil
}

// Name returns the name that the lab declares.
func (l *Lab) Name() string { return l.loaded.Name }

// WithSeed returns the lab under a private seed, from which its cases are drawn a second time, hidden.
func (l *Lab) WithSeed(seed uint64) *Lab { return &Lab{l.loaded.WithSeed(seed)} }

// GradeRequest is a class to grade. Lab and Out are required.
// Each other field is the flag of "perf grade" that has its name.
type GradeRequest struct {
	Lab   *Lab
	Paths []string // downloads, folders or files; with none, nobody is graded again
	Out   string   // the folder for the results

	Course            string
	Marks             []string
	Only              []string
	Gradebook, Column string
	Workers           int
}

// Grade marks a class, and writes all that "perf grade" does. After an error, earlier results are as they were.
func Grade(ctx context.Context, request GradeRequest) (*Class, error) {
	if request.Lab == nil || request.Out == "" {
		return nil, errors.New("the request needs a lab, and a folder for the results")
	}
	outcome, err := grade.Run(ctx, grade.Request{
		Lab:        request.Lab.loaded,
		Paths:      request.Paths,
		Out:        request.Out,
		CourseFile: request.Course,
		Sheets:     request.Marks,
		Only:       request.Only,
		Gradebook:  request.Gradebook,
		Column:     request.Column,
		Workers:    max(request.Workers, 0),
	})
	if err != nil {
		return nil, err
	}
	return &outcome.Class, nil
}
