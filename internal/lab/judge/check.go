package judge

import (
	"cmp"

	"perf/internal/lab"
	"perf/internal/result"
)

// askScript calls a case's check, however the run ended, and returns what it found wrong, and what that still earns.
func (s *Session) askScript(outcome *result.Case) (wrong flaw, credit result.Points, err error) {
	verdict, err := s.run.script.Check(&lab.Run{
		Stop:       s.run.stop,
		Filled:     s.run.filled,
		Output:     s.run.output.String(),
		Printed:    s.printed(),
		Transcript: s.run.transcript.String(),
		Unread:     s.Console.Pending(),
		Slept:      s.Console.Slept(),
		Cycles:     outcome.AllCycles(),
		WordBytes:  s.Convention.WordBytes,
		State:      s,
	})
	if err != nil {
		return flaw{}, 0, err
	}
	s.evidence.Notes[outcome] = verdict.Notes
	if !verdict.Failed {
		outcome.Unsure = verdict.Unsure
		outcome.Message = verdict.Message
		return flaw{}, 0, nil
	}
	if verdict.Expected != nil {
		if err := fits(verdict.Expected, s.Display); err != nil {
			return flaw{}, 0, s.lab.Blame(err)
		}
		s.run.wrongPicture = verdict.Expected
	}
	return flaw{message: verdict.Message, kind: cmp.Or(verdict.Kind, failedCheck)}, verdict.Credit, nil
}

// ReadRegister is for [lab.State].
func (s *Session) ReadRegister(name string) (uint32, error) {
	reg, err := s.Register(name)
	return s.Regs[reg], err
}

// ReadScreen is for [lab.State].
func (s *Session) ReadScreen() *lab.Canvas {
	if s.Display == nil {
		return nil
	}
	return &lab.Canvas{Width: s.Display.Width, Height: s.Display.Height, Pixels: s.Pixels()}
}
