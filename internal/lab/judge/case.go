package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/result"
)

// caseRun is what is known of the case in hand.
type caseRun struct {
	terminal
	subroutine      string
	entry           uint32
	stackTop, stack uint32 // before the arguments, and as it should be after the return
	buffers         []lab.Pair[string, uint32]
	setup           []written
	preserved       []uint32
	calls           []recordedCall
	filled          bool
	usedLibrary     bool // which may then have changed its own data
	stop            *machine.Stop
	wrongPicture    *lab.Canvas // the right one
}

func (s *Session) runCase(ctx context.Context, c *lab.Case, outcome *result.Case) error {
	s.run = caseRun{
		terminal:   terminal{console: s.Console, script: s.lab.Begin(c), answers: c.HasDialogue(), checks: c.HasCheck(), spend: s.Spend},
		subroutine: s.lab.Subroutine(c),
		entry:      s.Config().Program.Entry,
		setup:      s.run.setup[:0],
		preserved:  s.run.preserved[:0],
		calls:      s.run.calls[:0],
	}
	problem, err := s.attempt(ctx, c, outcome)
	if missing, ok := errors.AsType[missingLabel](err); ok {
		problem, err = missing.Error(), nil
	}
	if err != nil {
		return err
	}
	if s.lab.Check {
		if bug := s.TakeFinding(); bug != nil && problem == "" {
			problem, outcome.Error = bug.Message, bug
		}
	}
	if c.HasDialogue() || problem != "" {
		const longest = 1 << 20 // each of many cases may print up to the limit
		outcome.Transcript = string(s.run.transcript.Bytes()[:min(s.run.transcript.Len(), longest)])
	}
	outcome.Passed = problem == ""
	if outcome.Passed {
		outcome.Status = machine.OK
		return nil
	}
	outcome.Message, outcome.Unsure = problem, false
	return s.explain(c, outcome)
}

// attempt runs a case, and returns what was wrong with it, or "".
func (s *Session) attempt(ctx context.Context, c *lab.Case, outcome *result.Case) (problem string, err error) {
	if err := s.setUp(c); err != nil {
		return "", c.Blame(err)
	}
	if c.UntilFill != nil {
		stopWatching, err := s.watchFill(*c.UntilFill)
		if err != nil {
			return "", c.Blame(err)
		}
		defer stopWatching()
	}
	s.Console.Keyboard, s.Console.Screen = &s.run.terminal, &s.run.terminal
	s.Console.Type([]byte(c.Input))
	budget := cmp.Or(c.MaxCycles, s.lab.MaxCycles)
	if s.maxCycles != nil {
		budget = *s.maxCycles
	}
	s.StartGauges()
	s.Allow(s.allowance.forCase())
	s.run.stop, err = s.Run(ctx, budget)
	s.noteEnd(outcome)
	outcome.StackBytes = s.StackDepth()
	if err != nil || s.run.err != nil {
		return "", cmp.Or(err, s.run.err)
	}
	totals := s.Totals()
	work := totals.Since(s.totals)
	s.totals = totals
	outcome.Work, outcome.Library = work.Own, work.Library
	if caches := s.Caches(); caches != nil {
		outcome.Misses = new(caches.Misses().Since(s.misses))
		s.misses = caches.Misses()
	}
	s.run.usedLibrary = work.Library.Instructions > 0

	if !s.endedWell(c) {
		problem, outcome.Status = s.run.stop.Message, s.run.stop.Status
	} else if problem, err = s.firstUnmet(c); err != nil {
		return "", c.Blame(err)
	}
	if c.HasCheck() {
		verdict, err := s.askScript(outcome)
		return cmp.Or(problem, verdict), err
	}
	return problem, nil
}

func (s *Session) endedWell(c *lab.Case) bool {
	status := s.run.stop.Status
	return status == machine.OK && c.Ends == nil || slices.Contains(c.Ends, status)
}

// explain says where a case went wrong and, for the first few, shows it.
func (s *Session) explain(c *lab.Case, outcome *result.Case) error {
	const mostShown = 24
	if outcome.Status == "" || outcome.Status == machine.OK {
		outcome.Status = machine.Failed
		span, _ := s.Config().Program.SpanAt(s.run.entry)
		outcome.Error = cmp.Or(outcome.Error, &result.Problem{Place: result.At(span.Pos), Message: outcome.Message, Whole: true})
	} else {
		outcome.Error = s.Explain(s.run.stop)
	}
	s.shown++
	if s.shown > mostShown {
		outcome.Transcript = ""
		return nil
	}
	if s.run.wrongPicture != nil {
		outcome.Pictures = comparePictures(s.run.wrongPicture, s.Display, s.Pixels())
	}
	var err error
	outcome.Shown, err = s.lab.Show(c)
	return err
}
