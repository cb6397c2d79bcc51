package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/lab"
	"perf/internal/lab/rubric"
	"perf/internal/result"
	"perf/internal/run"
)

// Prepare makes a lab's cases, and returns the lab with its answer key, if a case or a rule compares with the reference.
// Every run does this. A caller with many to make does it first, to run the reference once and to hear of the lab's mistakes.
func Prepare(ctx context.Context, l *lab.Lab) (*lab.Lab, error) {
	if needed, err := l.NeedsKey(); !needed {
		return l, err
	}
	a, err := Assemble(run.Program{Sources: l.Solution}, l)
	if err != nil {
		return nil, err
	}
	if a.Program != nil {
		if l, err = makeKey(ctx, l, a); err != nil {
			return nil, err
		}
	}
	if problem := a.Result.Error; problem != nil {
		return nil, fmt.Errorf("%s:%d: the reference is wrong: %s", cmp.Or(problem.File, l.Solution[0].Name), problem.Line, problem.Message)
	}
	return l, nil
}

// makeKey runs and scores the reference. What is wrong with it is in its result.
func makeKey(ctx context.Context, l *lab.Lab, reference *run.Assembly) (keyed *lab.Lab, err error) {
	s, err := Open(reference, Exam{Lab: l, Reveal: true}, run.Instruments{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	r := reference.Result
	answers, err := s.readAnswers(ctx, r)
	if err != nil {
		return nil, err
	}
	noteFirstFailure(r)
	figures := rubric.Measures(l, r.Cases, &s.evidence)
	if err := rubric.Score(l.WithKey(answers, figures), r, codeOf(reference), &s.evidence, true); err != nil {
		return nil, err
	}
	for _, mark := range r.Rubric {
		if mark.Figure == nil { // the reference does not qualify, so it sets no standard
			delete(figures, mark.Name)
		}
	}
	return l.WithKey(answers, figures), nil
}

// readAnswers runs every case, and returns what the program did in those that compare with the reference.
func (s *Session) readAnswers(ctx context.Context, r *result.Result) (map[string]lab.Answer, error) {
	cases, err := s.lab.Cases()
	if err != nil {
		return nil, err
	}
	plain := make([]*lab.Case, len(cases))
	for i, c := range cases {
		plain[i] = c.WithoutLikeness()
	}
	answers := map[string]lab.Answer{}
	for outcome, err := range s.outcomes(ctx, plain) {
		if err != nil {
			return nil, err
		}
		c := cases[len(r.Cases)]
		r.Cases = append(r.Cases, outcome)
		if c.Expect.Like == nil || !outcome.Passed {
			continue
		}
		answers[c.Name], err = s.readAnswer(c.Expect.Like)
		if err != nil {
			return nil, inCase(c, c.Blame(err))
		}
	}
	return answers, nil
}

var errNoScreen = errors.New("this machine has no screen")

func (s *Session) expectationOf(c *lab.Case) (*lab.Expectation, error) {
	if s.Display != nil {
		return s.lab.Expectation(c, s.Display.Width, s.Display.Height)
	}
	if like := c.Expect.Like; like != nil && like.Screen {
		return nil, errNoScreen
	}
	return s.lab.Expectation(c, 0, 0)
}

func (s *Session) readAnswer(like *lab.Likeness) (a lab.Answer, err error) {
	a.Returns = s.Regs[s.Convention.Result] & ir.Mask(uint8(like.Returns))
	for _, name := range like.Registers {
		reg, err := s.Register(name)
		if err != nil {
			return a, err
		}
		a.Registers = append(a.Registers, s.Regs[reg])
	}
	for _, place := range like.Memory {
		values, err := s.ReadData(place.Key, place.Value.Size, len(place.Value.Values))
		if err != nil {
			return a, err
		}
		a.Memory = append(a.Memory, values)
	}
	if like.Output {
		a.Output = []byte(s.printed())
	}
	for _, name := range like.Files {
		text, written := s.ReadFile(name)
		if !written {
			return a, fmt.Errorf("the reference writes no file %s", name)
		}
		a.Files = append(a.Files, []byte(text))
	}
	if like.Screen {
		if s.Display == nil {
			return a, errNoScreen
		}
		a.Screen = s.Pixels()
	}
	return a, nil
}
