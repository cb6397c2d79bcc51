package lab

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/source"
)

const (
	// privateFolder holds what students never get.
	privateFolder = "private"
	staffScript   = privateFolder + "/staff.star"

	privatePrefix = "private-"
)

// Sample is a wrong solution, and the items on which it should lose points.
type Sample struct {
	Source *source.File
	Loses  []string
}

// declareStaff is the staff's script's staff(...).
func (l *Lab) declareStaff(c call) (starlark.Value, error) {
	if c.thread.CallFrame(1).Pos.Filename() != l.pathOf(staffScript) {
		return nil, fmt.Errorf("it belongs in %s, which students do not get", staffScript)
	}
	if l.loaded {
		return nil, errors.New("it must be called while the script loads")
	}
	var reference starlark.Value
	var wrong *starlark.Dict
	if err := c.unpack("seed?", &l.PrivateSeed, "cases??", &l.hidden, "reference??", &reference, "wrong?", &wrong); err != nil {
		return nil, err
	}
	l.declared = append(l.declared, c.values()...)
	open := func(v starlark.Value) (*source.File, error) {
		file, err := asText(v)
		if err != nil {
			return nil, err
		}
		return l.openAssembly(path.Join(privateFolder, file))
	}
	if _, one := reference.(starlark.String); one {
		reference = starlark.Tuple{reference}
	}
	samples, err := pairs(wrong, "wrong", open, asNames)
	for _, sample := range samples {
		if i := slices.IndexFunc(sample.Value, func(name string) bool { return l.Item(name) == nil }); i >= 0 {
			return nil, fmt.Errorf("the rubric has no item %q", sample.Value[i])
		}
		l.Samples = append(l.Samples, Sample{sample.Key, sample.Value})
	}
	return starlark.None, errors.Join(into(&l.Solution)(each(reference, "reference", open)), err)
}

// Seeded reports whether a private seed gives the lab cases that students have not seen.
func (l *Lab) Seeded() bool {
	_, public := l.cases.(starlark.Callable)
	_, hidden := l.hidden.(starlark.Callable)
	return public || hidden
}

// privateCases returns the public cases drawn again from the private seed, and the staff's own, all hidden.
func (l *Lab) privateCases() (cases []*Case, err error) {
	hide := func(listed starlark.Value, seed uint64, prefix string) error {
		drawn, err := l.draw(listed, seed)
		for _, c := range drawn {
			hidden := *c
			hidden.Name, hidden.Hidden = prefix+c.Name, true
			cases = append(cases, &hidden)
		}
		return err
	}
	if l.PrivateSeed != 0 && !l.Seeded() {
		return nil, l.Blame(errors.New("a private seed changes nothing unless cases is a function of a random"))
	}
	if _, redraws := l.cases.(starlark.Callable); redraws && l.PrivateSeed != 0 {
		err = hide(l.cases, l.PrivateSeed^1<<63, privatePrefix) // even a private seed of 1 must not give the public cases
	}
	// The staff's own get another sequence, or they would repeat those.
	err = cmp.Or(err, hide(l.hidden, ^cmp.Or(l.PrivateSeed, l.seed), ""))
	return cases, err
}
