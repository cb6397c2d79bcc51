package debug

import (
	"cmp"
	"context"
	"errors"

	"perf/internal/analysis/check"
	"perf/internal/core/machine"
	"perf/internal/lab/judge"
	"perf/internal/run"
	"perf/internal/tool/job"
)

// Target is a program as it was assembled once, and how it is to be run. Any number of sessions may share one.
type Target struct {
	*run.Assembly

	// Check stops the run at what the checker finds.
	Check bool

	// Case is nil unless a lab sets the run up. Failing then names the lab's visible cases that fail, if they were all run.
	Case    *judge.Rehearsal
	Failing []string

	input run.Input
	scope check.Scope
}

// Options are what a debugger adds to a job.
type Options struct {
	Check bool

	// UsualCase is opened if the job has a lab but names no case. If this is empty too, that is the first that fails.
	UsualCase string
}

// Open assembles a job.
// Whatever is wrong with the sources is in the assembly's result.
func Open(ctx context.Context, j job.Job, options Options) (*Target, error) {
	j, a, err := j.Assemble()
	if err == nil {
		err = j.Refusal(a)
	}
	if err != nil {
		return nil, err
	}
	t := &Target{Assembly: a, Check: options.Check, input: j.Input, scope: check.Scope(options.Check)}
	if j.Lab == nil {
		a.NeedStart(j.Input)
	}
	if j.Lab == nil || a.Program == nil {
		return t, nil
	}
	t.Check = t.Check || j.Lab.Check
	if j.Case == "" {
		if j.Case, err = t.chooseCase(ctx, j.Exam); err != nil {
			return nil, err
		}
		j.Case = cmp.Or(options.UsualCase, j.Case)
	}
	t.Case, err = judge.Rehearse(ctx, a, j.Exam)
	return t, err
}

func (t *Target) chooseCase(ctx context.Context, exam judge.Exam) (string, error) {
	if err := judge.Run(ctx, t.Assembly, exam, run.Instruments{}); err != nil {
		return "", err
	}
	first := ""
	for _, c := range t.Result.Cases {
		if c.Hidden || c.Unrun {
			continue
		}
		if !c.Passed {
			t.Failing = append(t.Failing, c.Name)
		}
		if first == "" {
			first = c.Name
		}
	}
	switch {
	case t.Failing != nil:
		return t.Failing[0], nil
	case first == "":
		return "", errors.New("the lab has no case to show: name one with --case")
	}
	return first, nil
}

func (t *Target) boot() (*run.Machine, error) {
	if t.Case != nil {
		return t.Case.Boot()
	}
	m, err := t.Boot(run.Instruments{})
	if err != nil {
		return nil, err
	}
	if err := m.Connect(t.input, nil); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// limit returns the cycle at which a plain run is cut short, or 0, and why it is.
func (t *Target) limit() (cycle uint64, reason string) {
	switch {
	case t.Case != nil && t.Case.Status == machine.Limit:
		return t.Case.CutAt, "the lab ends the case here: " + t.Case.Message
	case t.Case != nil:
		return t.Case.CutAt, "the lab ends the case here, and looks at the screen"
	case t.Asked.MaxCycles != nil:
		return *t.Asked.MaxCycles, "this is the limit that --max-cycles sets"
	}
	return 0, ""
}
