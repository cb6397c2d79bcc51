package lab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/core/ir"
	"perf/internal/result"
)

// knowledge is what running the reference taught. A students' copy stores it, since it has no reference to run.
type knowledge struct {
	Format       int                       `json:"format"`
	Answers      map[string]answer         `json:"answers,omitempty"` // by case
	Figures      map[string]result.Measure `json:"figures,omitempty"` // by item
	HiddenGroups []string                  `json:"hidden_groups,omitempty"`
}

// answer has what a likeness asks for, in its order.
type answer struct {
	Returns   uint32     `json:"returns,omitempty"`
	Registers []uint32   `json:"registers,omitempty"`
	Memory    [][]uint32 `json:"memory,omitempty"`
	Output    []byte     `json:"output,omitempty"`
	Screen    []uint32   `json:"screen,omitempty"`
}

// likeness says in what a run must agree with the reference's.
type likeness struct {
	returns        int // bytes
	registers      []string
	memory         []pair[scalar, *data] // only the data's shape matters
	output, screen bool
}

func newLikeness(c call) (starlark.Value, error) {
	like := &likeness{}
	e := &expectation{preserved: true, like: like}
	var registers starlark.Value
	var memory *starlark.Dict
	if err := c.unpack(
		"returns?", &like.returns, "registers?", &registers, "memory?", &memory, "output?", &like.output, "screen?", &like.screen,
		"preserved?", &e.preserved,
	); err != nil {
		return nil, err
	}
	err := errors.Join(
		checkSize(like.returns, true),
		into(&like.registers)(each(registers, "registers", asText)),
		into(&like.memory)(pairs(memory, "memory", asScalar, asData)),
	)
	if err == nil && like.returns+len(like.registers)+len(like.memory) == 0 && !like.output && !like.screen {
		err = errors.New("say what must be alike: returns, registers, memory, output or screen")
	}
	return wrap(c, e), err
}

// Learn has teach run the reference in a session that is [Session.Teaching], if the lab depends on it. That happens once.
func (l *Lab) Learn(teach func() (*result.Result, error)) error {
	l.learning.Do(func() {
		cases, err := l.Cases()
		asks := slices.ContainsFunc(cases, func(c *Case) bool { return c.expect.like != nil }) ||
			slices.ContainsFunc(l.rubric, func(it *item) bool { r, ok := it.rule.(ratio); return ok && r.reference == nil })
		if l.learningErr = err; !asks || len(l.Solution) == 0 {
			return
		}
		l.known.Answers, l.known.Figures = map[string]answer{}, map[string]result.Measure{}
		r, err := teach()
		if l.learningErr = err; err == nil && r.Error != nil {
			l.learningErr = fmt.Errorf("%s:%d: the reference is wrong: %s", cmp.Or(r.Error.File, l.Solution[0].Name), r.Error.Line, r.Error.Message)
		}
	})
	return l.learningErr
}

func (s *Session) expectationOf(c *Case) (*expectation, error) {
	like := c.expect.like
	if like == nil {
		return c.expect, nil
	}
	if like.screen && s.Display == nil {
		return nil, errors.New("this machine has no screen")
	}
	if s.Teaching {
		taught, err := s.readAnswer(like)
		s.lab.known.Answers[c.Name] = taught
		return c.expect, err
	}
	known, ok := s.lab.known.Answers[c.Name]
	if !ok || len(known.Registers) != len(like.registers) || len(known.Memory) != len(like.memory) ||
		like.screen && len(known.Screen) != s.Display.Width*s.Display.Height {
		return nil, fmt.Errorf("like_reference needs one of the lab's listed cases, and a reference named in %s", staffScript)
	}
	e := *c.expect
	if like.returns > 0 {
		e.returns = []wanted{{scalar: scalar{value: known.Returns, size: uint8(like.returns)}}}
	}
	for i, name := range like.registers {
		e.registers = append(e.registers, pair[string, []wanted]{name, []wanted{{scalar: scalar{value: known.Registers[i]}}}})
	}
	for i, place := range like.memory {
		e.memory = append(e.memory, pair[scalar, *data]{place.key, &data{place.value.size, known.Memory[i]}})
	}
	if like.output {
		e.output = []string{string(known.Output)}
	}
	if like.screen {
		e.screen = &canvas{s.Display.Width, s.Display.Height, known.Screen}
	}
	return &e, nil
}

func (s *Session) readAnswer(like *likeness) (a answer, err error) {
	a.Returns = s.Regs[s.Convention.Result] & ir.Mask(uint8(like.returns))
	for _, name := range like.registers {
		reg, err := s.Register(name)
		if err != nil {
			return a, err
		}
		a.Registers = append(a.Registers, s.Regs[reg])
	}
	for _, place := range like.memory {
		values, err := s.readData(place.key, place.value.size, len(place.value.values))
		if err != nil {
			return a, err
		}
		a.Memory = append(a.Memory, values)
	}
	if like.output {
		a.Output = slices.Clone(s.run.output.Bytes())
	}
	if like.screen {
		a.Screen = s.Pixels()
	}
	return a, nil
}
