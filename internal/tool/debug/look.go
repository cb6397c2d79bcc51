package debug

import (
	"context"
	"errors"

	"perf/internal/analysis/trace"
	"perf/internal/core/machine"
)

// LineCount is what one line has done so far.
type LineCount struct {
	Count  uint64 // of its most often run instruction
	Cycles uint64
}

// Counts returns what each instruction has done so far, by address. Code that has been rewritten counts as one.
func (s *Session) Counts() map[uint32][]*machine.Count {
	counts := map[uint32][]*machine.Count{}
	for site, count := range machine.Sum(s.Contexts()...) {
		if !site.Library {
			counts[site.Address] = append(counts[site.Address], count)
		}
	}
	return counts
}

// Lines returns the counts of the user's lines that have run.
func (s *Session) Lines() map[Place]LineCount {
	lines := map[Place]LineCount{}
	for address, counts := range s.Counts() {
		place := s.placeAt(address)
		line := lines[place]
		for _, count := range counts {
			line.Count = max(line.Count, count.Instructions)
			line.Cycles += count.Cycles
		}
		lines[place] = line
	}
	delete(lines, Place{})
	return lines
}

// Recent returns up to most lines of the trace that leads to the present.
func (s *Session) Recent(ctx context.Context, most int) (lines []trace.Line) {
	const behind = 4 * nearCycles
	now, stopped := s.Now(), s.stop != nil
	defer s.withholdKeys()()
	from := Moment{Cycle: now.Cycle - min(now.Cycle, behind)}
	s.revisit(ctx, from, false)
	s.remember()
	tracer := trace.Attach(s.System, s.Inspector(), func(line trace.Line) bool {
		if len(lines) > 0 || !line.Library || from.Cycle == 0 { // or else it is only the end of a call
			lines = append(lines, line)
		}
		return true
	})
	for s.stop == nil && (s.Now().Before(now) || stopped && s.Now() == now) {
		s.advance(ctx, never, true)
	}
	tracer.Close()
	return lines[max(len(lines)-most, 0):]
}

// Survey is a whole run, made apart from any session's: to its end, or to the end of its input.
type Survey struct {
	Lines  map[Place]LineCount
	Cycles uint64 // of the user's code

	end   Moment
	stops bool
}

// Survey runs the target on some input as fast as it can. It returns nil if the context ends first.
func (t *Target) Survey(ctx context.Context, input Recording) (survey *Survey, err error) {
	unchecked := *t
	unchecked.Check = false
	s, err := Start(&unchecked, input)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	s.keys.strict = true
	s.interval = untimed
	s.Continue(ctx)
	if s.Why.Kind == Paused {
		return nil, nil
	}
	return &Survey{Lines: s.Lines(), Cycles: s.Totals().Own.Cycles, end: s.Now(), stops: s.stop != nil}, nil
}

// Foresee moves the frontier out to the end of a survey, which must have had the session's own input.
func (s *Session) Foresee(survey *Survey) {
	if len(s.edits) == 0 && s.frontier.Before(survey.end) {
		s.frontier, s.ends = survey.end, survey.stops
	}
}
