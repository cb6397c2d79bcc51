// Package lab loads an instructor's lab, a Starlark script with its support files, and runs its cases on a program.
// docs/labs.md is the manual of the format. Nothing here knows any particular lab.
package lab

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.starlark.net/starlark"

	"perf/internal/asm"
	"perf/labs"
)

const (
	scriptName = "lab.star"

	// format is the newest version of the lab format. A lab that names none has version 1.
	format = 1
)

// Lab is a loaded lab. It may be shared among goroutines.
type Lab struct {
	Name, Title string
	Version     int
	Reference   string // how the user named it: a built-in's name, or a folder
	Folder      fs.FS

	ISA, Dialect, ABI, Model string
	Settings                 map[string]string
	Call                     string // the subroutine of cases that name none

	// Library is the lab's own code and data, to be assembled with a submission.
	Library []*asm.Source

	maxCycles uint64
	seed      uint64
	stubs     []*stub
	rubric    []*item
	figures   []*figure
	metric    *metric
	cases     starlark.Value // a list, or a function that makes one
	parse     starlark.Callable
	show      starlark.Callable

	made func() ([]*Case, error)
}

// Builtins returns the names of the built-in labs.
func Builtins() []string {
	names, _ := fs.Glob(labs.FS, "*/"+scriptName) // the pattern is valid
	for i, script := range names {
		names[i] = path.Dir(script)
	}
	return names
}

// Open loads the lab in a folder, or else the built-in one of that name.
func Open(reference string) (*Lab, error) {
	if root, err := os.OpenRoot(cmp.Or(strings.TrimSuffix(reference, scriptName), ".")); err == nil {
		if _, err := root.Stat(scriptName); err == nil {
			return Load(root.FS(), reference)
		}
		if err := root.Close(); err != nil || !slices.Contains(Builtins(), reference) {
			return nil, errors.Join(fmt.Errorf("the folder %s is not a lab: it has no %s", reference, scriptName), err)
		}
	}
	return OpenBuiltin(reference)
}

// OpenBuiltin loads a built-in lab.
func OpenBuiltin(name string) (*Lab, error) {
	if !slices.Contains(Builtins(), name) {
		return nil, fmt.Errorf("there is no lab %q: name a lab's folder, or one of %s", name, strings.Join(Builtins(), ", "))
	}
	folder, err := fs.Sub(labs.FS, name)
	if err != nil {
		return nil, err
	}
	return Load(folder, name)
}

// OpenFitting loads a built-in lab if it could be chosen without being named: it is for this guest,
// and its cases call one subroutine. Otherwise it returns nil.
func OpenFitting(name, isa string) (*Lab, error) {
	// Every run asks, so other guests' scripts are not even started.
	if script, _ := labs.FS.ReadFile(path.Join(name, scriptName)); !strings.Contains(string(script), strconv.Quote(isa)) {
		return nil, nil
	}
	l, err := OpenBuiltin(name)
	if err != nil || l.ISA != isa || l.Call == "" {
		return nil, err
	}
	return l, nil
}

// Load runs the script in a folder.
func Load(folder fs.FS, reference string) (*Lab, error) {
	l := &Lab{Reference: reference, Folder: folder}
	l.made = sync.OnceValues(l.makeCases)
	if err := l.execute(); err != nil {
		return nil, err
	}
	if l.Name == "" {
		return nil, fmt.Errorf("%s: the script never calls lab(...)", l.pathOf(scriptName))
	}
	return l, nil
}

// Cases returns the lab's cases. They are made once, on first use.
func (l *Lab) Cases() ([]*Case, error) { return l.made() }

func (l *Lab) makeCases() ([]*Case, error) {
	listed := l.cases
	if maker, ok := listed.(starlark.Callable); ok {
		var err error
		if listed, err = l.callScript(maker, newRandom(l.seed)); err != nil {
			return nil, err
		}
	}
	listed.Freeze()
	cases, err := listOf[*Case](listed, "cases")
	if err == nil {
		err = l.checkCases(cases)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.pathOf(scriptName), err)
	}
	return cases, nil
}

// Find returns the case of a name, or the one that the lab makes of a literal input.
func (l *Lab) Find(text string) (*Case, error) {
	cases, err := l.Cases()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, c := range cases {
		if c.Name == text {
			return c, nil
		}
		names = append(names, c.Name)
	}
	reason := ""
	if l.parse != nil {
		parsed, err := l.callScript(l.parse, starlark.String(text))
		if err != nil {
			return nil, err
		}
		if c, ok := unwrap[*Case](parsed); ok {
			return c, nil
		}
		if why, ok := starlark.AsString(parsed); ok {
			reason = "; " + why
		}
	}
	if closest := asm.Closest(text, slices.Values(names)); closest != "" {
		reason = "; did you mean " + closest + "?"
	}
	return nil, fmt.Errorf("the lab %s has no case %q%s", l.Name, text, reason)
}
