package gnu

import (
	"strings"

	"perf/internal/source"
)

// condition is an open .if.
type condition struct {
	site    site
	active  bool // its present branch is being assembled
	settled bool // no later branch can be
	hasElse bool
}

type test func(u *unit, arguments phrase) (bool, *source.Diagnostic)

var tests = map[string]test{
	".if":       nonzero,
	".ifne":     nonzero,
	".ifeq":     negated(nonzero),
	".ifgt":     positive,
	".ifle":     negated(positive),
	".iflt":     negative,
	".ifge":     negated(negative),
	".ifdef":    isDefined,
	".ifndef":   negated(isDefined),
	".ifnotdef": negated(isDefined),
	".ifb":      isEmpty,
	".ifnb":     negated(isEmpty),
	".ifc":      sameText,
	".ifnc":     negated(sameText),
	".ifeqs":    sameText,
	".ifnes":    negated(sameText),
}

var (
	nonzero  = numberTest(func(n int64) bool { return n != 0 })
	positive = numberTest(func(n int64) bool { return n > 0 })
	negative = numberTest(func(n int64) bool { return n < 0 })
)

// branches are the directives that continue or close an .if.
var branches = map[string]directive{
	".elseif": func(u *unit, arguments phrase) *source.Diagnostic { return u.nextBranch(".elseif", nonzero, arguments) },
	".else":   func(u *unit, arguments phrase) *source.Diagnostic { return u.nextBranch(".else", nil, arguments) },
	".endif":  (*unit).closeCondition,
	".endc":   (*unit).closeCondition,
}

func numberTest(holds func(int64) bool) test {
	return func(u *unit, arguments phrase) (bool, *source.Diagnostic) {
		n, err := u.constant(arguments)
		return holds(n), err
	}
}

func negated(t test) test {
	return func(u *unit, arguments phrase) (bool, *source.Diagnostic) {
		holds, err := t(u, arguments)
		return !holds, err
	}
}

func isDefined(u *unit, name phrase) (bool, *source.Diagnostic) {
	if !name.isName() {
		return false, name.errorf("expected a name, not %q", name.text)
	}
	s := u.symbols[name.text]
	return s != nil && s.kind != undefined, nil
}

func isEmpty(_ *unit, arguments phrase) (bool, *source.Diagnostic) { return arguments.text == "", nil }

func sameText(_ *unit, arguments phrase) (bool, *source.Diagnostic) {
	a, b, found := arguments.cutComma()
	if !found {
		return false, arguments.errorf("expected two texts with a comma between them")
	}
	return a.text == b.text, nil
}

func (u *unit) skipping() bool {
	return len(u.conditions) > 0 && !u.conditions[len(u.conditions)-1].active
}

// skip passes over a statement in a branch that is not taken.
func (u *unit) skip(p phrase) *source.Diagnostic {
	word, arguments := p.cutName()
	name := strings.ToLower(word.text)
	if _, ok := tests[name]; ok {
		u.conditions = append(u.conditions, condition{site: u.site, settled: true})
	} else if branch, ok := branches[name]; ok {
		return branch(u, arguments)
	}
	return nil
}

func (u *unit) openCondition(t test, arguments phrase) *source.Diagnostic {
	holds, err := t(u, arguments)
	u.conditions = append(u.conditions, condition{site: u.site, active: holds, settled: holds})
	return err
}

// nextBranch is .elseif, or .else if there is no test.
func (u *unit) nextBranch(name string, t test, arguments phrase) (err *source.Diagnostic) {
	if len(u.conditions) == 0 {
		return errorf("this %s has no .if", name)
	}
	c := &u.conditions[len(u.conditions)-1]
	if c.hasElse {
		return errorf("this %s comes after the .else", name).WithNote(c.site.pos, "the .if")
	}
	c.active, c.hasElse = !c.settled, t == nil
	if c.active && t != nil {
		c.active, err = t(u, arguments)
	}
	c.settled = c.settled || c.active
	return err
}

func (u *unit) closeCondition(phrase) *source.Diagnostic {
	if len(u.conditions) == 0 {
		return errorf("this .endif has no .if")
	}
	u.conditions = u.conditions[:len(u.conditions)-1]
	return nil
}
