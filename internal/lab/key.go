package lab

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/lab/match"
	"perf/internal/result"
)

// Key is the answer key: what the reference did. A students' copy stores it, since it has no reference to run.
type Key struct {
	Format       int                       `json:"format"`
	Answers      map[string]Answer         `json:"answers,omitempty"` // by case
	Figures      map[string]result.Measure `json:"figures,omitempty"` // by item
	HiddenGroups []string                  `json:"hidden_groups,omitempty"`
}

// Answer has what a likeness asks for, in its order.
type Answer struct {
	Returns   uint32     `json:"returns,omitempty"`
	Registers []uint32   `json:"registers,omitempty"`
	Memory    [][]uint32 `json:"memory,omitempty"`
	Output    []byte     `json:"output,omitempty"`
	Screen    []uint32   `json:"screen,omitempty"`
	Files     [][]byte   `json:"files,omitempty"`
}

// Likeness says in what a run must agree with the reference's.
type Likeness struct {
	Returns        int // bytes
	Registers      []string
	Memory         []Pair[Scalar, *Data] // only the data's shape matters
	Output, Screen bool
	Files          []string

	// Text must be the same byte for byte, unless one of these is set.
	Leniency    *match.Leniency
	OnlyNumbers bool
}

func (like *Likeness) ruleFor(text []byte) match.Rule {
	switch {
	case like.OnlyNumbers:
		return match.Numbers{Want: match.NumbersIn(string(text))}
	case like.Leniency != nil:
		return match.Text{Want: string(text), Leniency: *like.Leniency}
	default:
		return match.Exactly(text)
	}
}

// readLeniency also takes "words", which leaves only the numbers to compare.
func (like *Likeness) readLeniency(ignore starlark.Value) error {
	if absent(ignore) {
		return nil
	}
	names, err := each(listed(ignore), "ignore", asText)
	if err != nil {
		return err
	}
	like.OnlyNumbers = slices.Contains(names, "words")
	leniency, err := match.Ignoring(slices.DeleteFunc(names, func(name string) bool { return name == "words" }))
	like.Leniency = &leniency
	return err
}

func newLikeness(c call) (starlark.Value, error) {
	like := &Likeness{}
	e := &Expectation{Preserved: true, Like: like}
	var registers, files, ignore, nearMiss starlark.Value
	var memory *starlark.Dict
	if err := c.unpack(
		"returns?", &like.Returns, "registers?", &registers, "memory?", &memory, "output?", &like.Output, "screen?", &like.Screen,
		"preserved?", &e.Preserved, "files?", &files, "ignore?", &ignore, "near_miss?", &nearMiss,
	); err != nil {
		return nil, err
	}
	err := errors.Join(
		checkSize(like.Returns, true),
		into(&like.Registers)(each(registers, "registers", asText)),
		into(&like.Memory)(pairs(memory, "memory", asScalar, asData)),
		into(&like.Files)(each(files, "files", asText)),
		into(&e.NearMiss)(asCredit(nearMiss)),
		like.readLeniency(ignore),
	)
	if err == nil && like.Returns+len(like.Registers)+len(like.Memory)+len(like.Files) == 0 && !like.Output && !like.Screen {
		err = errors.New("say what must be alike: returns, registers, memory, output, files or screen")
	}
	return wrap(c, e), err
}

// NeedsKey reports whether the reference has yet to be run, for the sake of a case or a rule that compares with it.
func (l *Lab) NeedsKey() (bool, error) {
	cases, err := l.Cases()
	if err != nil || l.keyed || len(l.Solution) == 0 {
		return false, err
	}
	asksAnswer := func(c *Case) bool { return c.Expect.Like != nil }
	asksFigure := func(it *Item) bool {
		ratio, ok := it.Rule.(Ratio)
		return ok && ratio.Reference == nil
	}
	return slices.ContainsFunc(cases, asksAnswer) || slices.ContainsFunc(l.Items, asksFigure), nil
}

// ErrNoAnswer means that a case compares with the reference, and that the key has nothing that fits it.
var ErrNoAnswer = errors.New("like_reference needs one of the lab's listed cases, and a reference named in " + staffScript)

// Expectation returns what a case expects, with the reference's answers filled in. The screen is of the given size.
func (l *Lab) Expectation(c *Case, width, height int) (*Expectation, error) {
	like := c.Expect.Like
	if like == nil {
		return c.Expect, nil
	}
	answer, ok := l.key.Answers[c.Name]
	if !ok || len(answer.Registers) != len(like.Registers) || len(answer.Memory) != len(like.Memory) ||
		len(answer.Files) != len(like.Files) || like.Screen && len(answer.Screen) != width*height {
		return nil, ErrNoAnswer
	}
	e := *c.Expect
	if like.Returns > 0 {
		e.Returns = []Wanted{{Scalar: Scalar{Value: answer.Returns, Size: uint8(like.Returns)}}}
	}
	for i, name := range like.Registers {
		wanted := []Wanted{{Scalar: Scalar{Value: answer.Registers[i]}}}
		e.Registers = append(e.Registers, Pair[string, []Wanted]{name, wanted})
	}
	for i, place := range like.Memory {
		e.Memory = append(e.Memory, Pair[Scalar, *Data]{place.Key, &Data{place.Value.Size, answer.Memory[i]}})
	}
	if like.Output {
		e.Output = like.ruleFor(answer.Output)
	}
	for i, name := range like.Files {
		e.Files = append(e.Files, Pair[string, match.Rule]{name, like.ruleFor(answer.Files[i])})
	}
	if like.Screen {
		e.Screen = &Canvas{width, height, answer.Screen}
	}
	return &e, nil
}

// WithoutLikeness returns the case as the reference itself must pass it.
func (c *Case) WithoutLikeness() *Case {
	expect := *c.Expect
	expect.Like = nil
	plain := *c
	plain.Expect = &expect
	return &plain
}

// ReferenceFigure returns what the reference measured on an item for efficiency.
func (l *Lab) ReferenceFigure(it *Item) (result.Measure, error) {
	figure, ok := l.key.Figures[it.Name]
	if !ok {
		return figure, fmt.Errorf("%s: ratio needs a number, or a reference that earns %q, named in %s", it.Place, it.Name, staffScript)
	}
	return figure, nil
}
