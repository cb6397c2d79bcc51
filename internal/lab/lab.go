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
	"perf/internal/cycletable"
	"perf/internal/ir"
	"perf/internal/lab/script"
	"perf/internal/result"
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

	// Check makes a case fail at whatever the checker finds.
	Check bool

	// Library is the lab's own code and data, to be assembled with a submission.
	Library []*asm.Source

	// Submit lists what a student may hand in: any one of these sets of files.
	Submit [][]string

	// Spaces are the inputs that a search may try.
	Spaces []*Space

	// Points is what the lab says that its rubric adds up to, or 0.
	Points result.Points

	// These two may be changed until the lab is first used.
	PrivateSeed uint64 // 0 for none
	CycleTable  *cycletable.Table

	// Solution is the staff's reference, and Samples are wrong ones. A student's copy has neither.
	Solution []*asm.Source
	Samples  []Sample

	declaredAt   string
	compiler     string
	maxCycles    uint64
	crashesApart bool
	seed         uint64
	stubs        []*stub
	rubric       []*item
	figures      []*figure
	metric       *metric
	weights      *weights
	cases        starlark.Value // a list, or a function that makes one
	parse        starlark.Callable
	show         starlark.Callable
	found        starlark.Value // literal inputs, which are cases too
	telling      string

	hidden starlark.Value // the staff's cases, in either form

	parts    map[string]bool // the files that loading read
	made     func() ([]*Case, error)
	learning sync.Once
	unlearnt error
	known    *knowledge
}

// Builtins returns the names of the built-in labs.
func Builtins() []string {
	names, _ := fs.Glob(labs.FS, "*/"+scriptName) // the pattern is valid
	for i, file := range names {
		names[i] = path.Dir(file)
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
	if text, _ := labs.FS.ReadFile(path.Join(name, scriptName)); !strings.Contains(string(text), strconv.Quote(isa)) {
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
	return loadScripts(folder, reference, true)
}

// Public loads the lab again as students get it, with no private seed and none of the staff's cases, but with the reference to learn from.
func (l *Lab) Public() (*Lab, error) {
	public, err := loadScripts(l.Folder, l.Reference, false)
	if err == nil && l.has(staffScript) {
		public.Solution = l.Solution
		public.known.HiddenGroups, err = l.hiddenGroups()
	}
	return public, err
}

func loadScripts(folder fs.FS, reference string, asStaff bool) (*Lab, error) {
	l := &Lab{Reference: reference, Folder: folder, parts: map[string]bool{}, known: &knowledge{}}
	l.made = sync.OnceValues(l.makeCases)
	execute := l.newExecutor()
	if err := execute(scriptName); err != nil {
		return nil, err
	}
	if l.Name == "" {
		return nil, fmt.Errorf("%s: the script never calls lab(...)", l.pathOf(scriptName))
	}
	if asStaff && l.has(staffScript) {
		return l, execute(staffScript)
	}
	return l, l.readExported()
}

// Cases returns the lab's cases, the hidden ones last. They are made once, on first use.
func (l *Lab) Cases() ([]*Case, error) { return l.made() }

func (l *Lab) makeCases() ([]*Case, error) {
	cases, err := l.draw(l.cases, l.seed)
	if err != nil {
		return nil, err
	}
	private, err := l.privateCases()
	if err != nil {
		return nil, err
	}
	found, err := l.foundCases()
	if err != nil {
		return nil, l.blame(err)
	}
	cases = slices.Concat(cases, found, private)
	slices.SortStableFunc(cases, func(x, y *Case) int { return int(ir.Bit(x.Hidden)) - int(ir.Bit(y.Hidden)) })
	if err := l.checkCases(cases); err != nil {
		return nil, l.blame(err)
	}
	return cases, nil
}

// draw makes cases of a list, or of a function that makes one.
func (l *Lab) draw(listed starlark.Value, seed uint64) (cases []*Case, err error) {
	if maker, ok := listed.(starlark.Callable); ok {
		if listed, err = callScript(maker, newRandom(seed)); err != nil {
			return nil, err
		}
	}
	if err := script.Freeze(listed); err != nil {
		return nil, l.blame(fmt.Errorf("in cases: %w", err))
	}
	if cases, err = listOf[*Case](listed, "cases"); err != nil {
		return nil, l.blame(err)
	}
	return cases, nil
}

// blame puts the place of lab(...) before a mistake that has no place of its own.
func (l *Lab) blame(err error) error { return fmt.Errorf("%s: %w", l.declaredAt, err) }

// CheckCompiler says so if C was compiled by another version than the lab's marks were set for.
func (l *Lab) CheckCompiler(used string) error {
	pinned := func(word string) bool { return strings.HasPrefix(word+".", l.compiler+".") }
	if used == "" || l.compiler == "" || slices.ContainsFunc(strings.Fields(used), pinned) {
		return nil
	}
	return fmt.Errorf("the lab is marked with gcc %s, and this is %s", l.compiler, used)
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
	if c, err := l.literalCase(text); c != nil || err != nil {
		return c, err
	}
	reason := ""
	if l.parse != nil {
		parsed, err := callScript(l.parse, starlark.String(text))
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
