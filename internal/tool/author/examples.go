package author

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"perf/internal/core/machine"
	"perf/internal/run"
)

// Examples are a solution, and what to type at it. ISA and Dialect may be left to the solution's text.
type Examples struct {
	ISA, Dialect string
	Reference    string
	Inputs       []string
}

// exampleLab fills in the templates of a lab made from examples. Its strings are as a script would write them.
type exampleLab struct {
	Name, ISA, Dialect, Reference string
	Inputs                        []string
	Settings                      map[string]string
	MaxCycles                     uint64
	KeepsAsking                   bool // the reference is still reading when some input ends
}

// FromExamples returns a lab that types each input at a whole program, and wants the reference's output.
// The notes are what its author should know.
func FromExamples(ctx context.Context, folder string, examples Examples) (files Files, notes []string, err error) {
	files = Files{}
	made := exampleLab{Name: nameAfter(folder), MaxCycles: leastBudget}
	reference, err := made.addReference(files, examples)
	if err != nil {
		return nil, nil, err
	}
	for _, input := range examples.Inputs {
		typed, err := made.addInput(files, input)
		if err != nil {
			return nil, nil, err
		}
		ranOut, err := made.try(ctx, reference, input, typed)
		if err != nil {
			return nil, nil, err
		}
		if ranOut {
			made.KeepsAsking = true
			notes = append(notes, fmt.Sprintf("The reference is still reading at the end of %s, so a student's program may be too.", input))
		}
	}
	return files, notes, fillIn(files, "examples", made)
}

// A case's budget leaves room for a program that is right but clumsy.
const (
	leastBudget          = 1_000_000
	budgetTimesReference = 50
)

// addReference copies the solution, with all that it includes.
func (e *exampleLab) addReference(files Files, examples Examples) (program run.Program, err error) {
	sources, err := run.OpenFiles([]string{examples.Reference})
	if err != nil {
		return program, err
	}
	program = run.Program{Sources: sources, ISA: examples.ISA}
	program.Options.Dialect = examples.Dialect
	a, err := run.Assemble(program)
	if err != nil {
		return program, err
	}
	if problem := a.Result.Error; problem != nil {
		return program, fmt.Errorf("%s:%d: the reference does not assemble: %s", problem.File, problem.Line, problem.Message)
	}
	// A lab takes no guesses, so it must name any that the reference needed.
	e.ISA = a.Result.ISA
	e.Dialect = a.Options.Dialect
	e.Settings = a.Options.Settings
	e.Reference = strconv.Quote(path.Base(sources[0].Name))
	files[path.Join("private", path.Base(sources[0].Name))] = []byte(sources[0].Text)
	for _, listing := range a.Program.Listings {
		src := listing.Source
		if src.Path() == "" {
			continue // one of ours
		}
		beside, err := filepath.Rel(path.Dir(sources[0].Path()), src.Path())
		if err != nil || !filepath.IsLocal(beside) {
			return program, fmt.Errorf("the reference includes %s from outside its folder: move that beside it", src.Name)
		}
		files[path.Join("private", filepath.ToSlash(beside))] = []byte(src.Text)
	}
	return program, nil
}

// addInput copies what is to be typed. Its last line gets the Enter that editors leave out.
func (e *exampleLab) addInput(files Files, input string) (typed []byte, err error) {
	opened, err := run.OpenFiles([]string{input})
	if err != nil {
		return nil, err
	}
	name, text := filepath.Base(input), opened[0].Text
	if slices.ContainsFunc(e.Inputs, func(other string) bool { return strings.EqualFold(other, strconv.Quote(name)) }) {
		return nil, fmt.Errorf("two inputs are named %s, and each names its case: rename one", name)
	}
	if !fs.ValidPath(name) || opened[0].Object {
		return nil, fmt.Errorf("%s cannot be an input: it must be text, with a plain name", input)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	files[path.Join("inputs", name)] = []byte(text)
	e.Inputs = append(e.Inputs, strconv.Quote(name))
	return []byte(text), nil
}

// try runs the reference on one input, and fits the lab to what it does. It reports whether the input ended first.
func (e *exampleLab) try(ctx context.Context, reference run.Program, input string, typed []byte) (ranOut bool, err error) {
	a, err := run.Assemble(reference)
	if err != nil {
		return false, err
	}
	if err := a.Once(ctx, run.Input{Seed: run.DefaultSeed, Keyboard: &typist{typed}}, run.Instruments{}); err != nil {
		return false, err
	}
	r := a.Result
	switch {
	case r.Status != machine.OK && r.Status != machine.NoInput:
		return false, fmt.Errorf("the reference fails on %s: %s", input, r.Error.Message)
	case strings.TrimSpace(r.Output) == "":
		return false, fmt.Errorf("the reference prints nothing on %s, so there is nothing to compare", input)
	}
	e.MaxCycles = max(e.MaxCycles, budgetTimesReference*(r.Cycles+r.Library.Cycles))
	return r.Status == machine.NoInput, nil
}

// typist types its text, and then no more.
type typist struct{ text []byte }

func (t *typist) More(machine.Want) ([]byte, error) { return t.text, io.EOF }
