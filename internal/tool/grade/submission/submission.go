// Package submission grades one attempt by itself: it picks the source, runs the lab, and accounts for every file.
package submission

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/sys/limits"
	"perf/internal/tool/advise"
	"perf/internal/tool/grade/intake"
	"perf/internal/tool/job"
	"perf/internal/tool/release"
	"perf/profile"
)

// Grader grades attempts at one lab. It may be shared among goroutines.
type Grader struct {
	Lab    *lab.Lab
	Engine string
	Reveal bool
	Advice bool   // add as much as the lab allows
	Replay string // flags that a student needs to repeat a run, beyond the lab

	// Patches, if set, returns corrected copies of the files of a student's submission, by name.
	Patches func(id, hash string) (files map[string][]byte, doubt string, err error)
}

// Graded is an attempt's record, with what is too large to keep for a whole class.
type Graded struct {
	*result.Submission
	Result *result.Result    // nil after a tool error
	Used   map[string][]byte // the files that were assembled or included
}

// Grade never fails: a failure of ours is recorded as such.
func (g *Grader) Grade(ctx context.Context, id string, attempt *intake.Attempt) *Graded {
	graded := &Graded{Submission: &result.Submission{
		When: attempt.When, From: new(attempt.From), Upload: attempt.Upload, Doubts: slices.Clone(attempt.Notes), PerfVersion: release.Version(), Files: []result.File{},
	}}
	graded.Guard(func() error { return g.fill(ctx, id, attempt, graded) })
	graded.Pseudonym = pseudonym(id, graded.SHA256)
	return graded
}

// Guard makes an error or a panic of work a tool error.
func (g *Graded) Guard(work func() error) {
	fail := func(reason string) {
		g.ToolError, g.Result, g.Rubric, g.Status, g.Metric = source.Printable(reason), nil, nil, "", nil
	}
	defer func() {
		if failure := recover(); failure != nil {
			fail(fmt.Sprint("a bug in perf; please report it: ", failure))
		}
	}()
	if err := work(); err != nil {
		fail(err.Error())
	}
}

// folder is a submission as assemblers see it. It notes which files they read.
type folder struct {
	fstest.MapFS
	opened map[string]bool
}

func (f folder) Open(name string) (fs.File, error) {
	f.opened[name] = true
	return f.MapFS.Open(name)
}

func (g *Grader) fill(ctx context.Context, id string, attempt *intake.Attempt, graded *Graded) error {
	var large turn
	defer large.end()
	files := attempt.Unpack(slices.Concat(g.Lab.Submit...), func() { large.take(ctx) })
	graded.SHA256 = lab.Hash(files.Data)
	chosen, doubt, err := choose(g.Lab, files)
	if err != nil {
		return err
	}
	graded.doubt(doubt)
	if g.Patches != nil {
		patches, doubt, err := g.Patches(id, graded.SHA256)
		if graded.doubt(doubt); err != nil {
			return err
		}
		chosen, graded.Patch = patch(files, chosen, patches)
	}
	within := folder{fstest.MapFS{}, map[string]bool{}}
	for name, data := range files.Data {
		within.MapFS[name] = &fstest.MapFile{Data: data}
	}
	defer func() { graded.account(files, chosen, within.opened) }()
	r, err := g.run(ctx, within, chosen, files, &large)
	if err == nil {
		err = g.Lab.CheckCompiler(r.Compiler)
	}
	if err == nil {
		graded.record(r)
	}
	return err
}

func (g *Graded) doubt(text string) {
	if text != "" {
		g.Doubts = append(g.Doubts, text)
	}
}

func (g *Grader) run(ctx context.Context, within folder, chosen []string, files *intake.Files, large *turn) (*result.Result, error) {
	if len(chosen) == 0 {
		return judge.Unreadable(g.Lab, whyNothing(files))
	}
	var sources []*source.File
	replay := "perf run"
	for _, name := range chosen {
		src, err := run.OpenSource(within, name, path.Base(name))
		if err != nil {
			return judge.Unreadable(g.Lab, err.Error())
		}
		if strings.TrimSpace(src.Text) == "" {
			return judge.Unreadable(g.Lab, src.Name+" is empty")
		}
		if strings.Count(src.Text, "\n") > limits.SubmittedLines {
			return judge.Unreadable(g.Lab, fmt.Sprintf("%s is over the limit of %d lines for a submission", src.Name, limits.SubmittedLines))
		}
		src.MostExpanded = limits.SubmittedLines
		word := src.Name
		if strings.HasPrefix(word, "-") {
			word = "./" + word
		}
		sources, replay = append(sources, src), replay+" "+result.Quote(word)
	}
	j := job.Job{Program: run.Program{Sources: sources, Engine: g.Engine}, Exam: judge.Exam{Lab: g.Lab, Reveal: g.Reveal}}
	a, err := judge.Assemble(j.Program, g.Lab)
	if err != nil {
		return nil, err
	}
	if a.Program != nil && len(a.Program.Spans) > limits.LargeProgram {
		large.take(ctx)
	}
	r := a.Result
	err = judge.Run(ctx, a, j.Exam, run.Instruments{Diagnose: true})
	if err == nil && g.Advice {
		err = advise.Annotate(ctx, j, r, advise.Options{Trials: advise.BriefTrials})
	}
	if err != nil {
		return nil, err
	}
	if r.Replay = replay + " --lab " + result.Quote(g.Lab.Name) + g.Replay; r.Status == machine.AsmError {
		for _, src := range sources { // a person may still have to read it
			r.Profile.Files = append(r.Profile.Files, &profile.File{Name: src.Name, Text: src.Lines(), Code: make([]bool, len(src.Lines()))})
		}
	}
	return r, nil
}

func whyNothing(files *intake.Files) string {
	var reasons []string
	for _, name := range slices.Sorted(maps.Keys(files.Problems)) {
		reasons = append(reasons, name+": "+files.Problems[name])
	}
	switch {
	case len(reasons) > 0:
		return "there is no program to read; " + result.Few(reasons)
	case len(files.Data) > 0:
		return "none of the files is a program: " + result.Few(files.Names())
	default:
		return "no file was handed in"
	}
}
