// Package lab loads an instructor's lab, a Starlark script with its support files, into an immutable value.
// It holds all that scripts can see, and runs no program: package judge does that, and package rubric gives the points.
// docs/reference/labs.md is the manual of the format. Nothing here knows any particular lab.
package lab

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/core/cycletable"
	"perf/internal/core/ir"
	"perf/internal/lab/script"
	"perf/internal/result"
	"perf/internal/source"
)

const (
	scriptName = "lab.star"

	// format is the newest version of the lab format. A lab that names none has version 1.
	format = 1
)

// Lab is a loaded lab. Nothing changes it, so goroutines may share it. Its With methods return altered copies.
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
	Library []*source.File

	// Kit is what is assembled as a part of a submission; nil for nothing.
	Kit *source.Kit

	// Submit lists what a student may hand in: any one of these sets of files, each a name or a pattern.
	Submit [][]string

	// Spaces are the inputs that a search may try.
	Spaces []*Space

	// Points is what the lab says that its rubric adds up to, or 0.
	Points result.Points

	PrivateSeed uint64 // 0 for none
	CycleTable  *cycletable.Table

	// Solution is the staff's reference, and Samples are wrong ones. A student's copy has neither.
	Solution []*source.File
	Samples  []Sample

	// MaxCycles is the budget of a case that names none.
	MaxCycles uint64

	// CrashesApart says that crashes in one item's cases do not leave another's unrun.
	CrashesApart bool

	Stubs   []*Stub
	Items   []*Item // the rubric
	Figures []*Figure
	Metric  *Metric
	Weights *Weights

	declaredAt string
	declared   starlark.Tuple // the arguments of lab(...) and staff(...)
	loaded     bool           // the scripts have run, and may declare no more
	builtIn    bool
	compiler   string
	weighted   bool // it names weights
	seed       uint64
	cases      starlark.Value // a list, or a function that makes one
	hidden     starlark.Value // the staff's cases, in either form
	found      starlark.Value // literal inputs, which are cases too
	parse      starlark.Callable
	show       starlark.Callable
	disclosure string

	parts    *partList
	allCases func() ([]*Case, error)
	key      Key
	keyed    bool // key comes from running the reference on this very lab
}

// Cases returns the lab's cases, the hidden ones last. They are made once, on first use.
func (l *Lab) Cases() ([]*Case, error) { return l.allCases() }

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
		return nil, l.Blame(err)
	}
	cases = slices.Concat(cases, found, private)
	slices.SortStableFunc(cases, func(x, y *Case) int { return int(ir.Bit(x.Hidden)) - int(ir.Bit(y.Hidden)) })
	if err := l.checkCases(cases); err != nil {
		return nil, l.Blame(err)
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
		return nil, l.Blame(fmt.Errorf("in cases: %w", err))
	}
	if cases, err = listOf[*Case](listed, "cases"); err != nil {
		return nil, l.Blame(err)
	}
	return cases, nil
}

// Blame puts the place of lab(...) before a mistake that has no place of its own.
func (l *Lab) Blame(err error) error { return fmt.Errorf("%s: %w", l.declaredAt, err) }

// CheckCompiler says so if C was compiled by another version than the lab's marks were set for.
func (l *Lab) CheckCompiler(used string) error {
	pinned := func(word string) bool { return strings.HasPrefix(word+".", l.compiler+".") }
	if used == "" || l.compiler == "" || slices.ContainsFunc(strings.Fields(used), pinned) {
		return nil
	}
	return fmt.Errorf("the lab is marked with gcc %s, and this is %s", l.compiler, used)
}

// PinnedCompiler returns the version of gcc that the lab is marked with, or "".
func (l *Lab) PinnedCompiler() string { return l.compiler }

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
	if closest := source.Closest(text, slices.Values(names)); closest != "" {
		reason = "; did you mean " + closest + "?"
	}
	return nil, fmt.Errorf("the lab %s has no case %q%s", l.Name, text, reason)
}

// Disclosure returns how much advice students get. Where efficiency is graded a rewrite is the answer, so the lab must allow it.
func (l *Lab) Disclosure() result.Disclosure {
	switch {
	case l.disclosure != "":
		return result.Disclosure(l.disclosure)
	case slices.ContainsFunc(l.Items, func(it *Item) bool { return it.Rule != nil }):
		return result.DiscloseHints
	default:
		return result.DiscloseRewrites
	}
}

// Show draws a case's input as text, if the lab can.
func (l *Lab) Show(c *Case) (text string, err error) {
	shown := c.about
	if l.show != nil && shown != nil {
		shown, err = callScript(l.show, shown)
	}
	text, _ = starlark.AsString(shown)
	if text == "" {
		text = showTyped(c.Input)
	}
	return text, err
}

// showTyped lists the start of what a case types.
func showTyped(input string) string {
	const mostLines, mostLetters = 12, 200
	if input == "" {
		return ""
	}
	text, shown := "Its input:\n", 0
	for line := range strings.Lines(input) {
		if shown == mostLines {
			return text + "  …\n"
		}
		line = strings.TrimRight(line, "\r\n")
		if start := fmt.Sprintf("%.*s", mostLetters, line); len(start) < len(line) {
			line = start + "…"
		}
		text += "  " + line + "\n"
		shown++
	}
	return text
}

// Subroutine returns what a case calls, or "" for the whole program.
func (l *Lab) Subroutine(c *Case) string {
	if c.call == nil {
		return l.Call
	}
	name, _ := starlark.AsString(c.call)
	return name
}
