package player

import (
	"context"

	"perf/internal/sys/limits"
	"perf/internal/tool/debug"
)

// Gains is what a save has changed: the user's cycles in a whole run, before and after it, on the same input.
type Gains struct {
	Before uint64 `json:"before"`
	After  uint64 `json:"after"`

	// Lines has the cycles that each takes more than before, by file and number. What a deleted line took counts on the next.
	Lines map[string]map[int]int64 `json:"lines"`
}

// survey runs the program in the background, to find how long the timeline is, and then the previous one, to compare them.
func (p *Player) survey(previous *debug.Target) {
	ctx, cancel := context.WithCancel(p.ctx)
	p.endSurvey = cancel
	target, recording, given := p.target, p.recording, p.given
	isComparable := previous != nil && previous.Guest == target.Guest && caseOf(previous) == caseOf(target)
	// A survey that fails would fail in the session too, which says so.
	measure := func(t *debug.Target) *debug.Survey {
		ctx, cancel := context.WithTimeout(ctx, limits.SurveyTime)
		defer cancel()
		survey, _ := t.Survey(ctx, recording)
		return survey
	}
	report := func(do func()) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if ctx.Err() == nil {
			do()
			p.publish()
		}
	}
	p.background.Go(func() {
		after := measure(target)
		if after == nil {
			return
		}
		report(func() {
			if p.given == given {
				p.session.Foresee(after)
			}
		})
		if !isComparable {
			return
		}
		if before := measure(previous); before != nil {
			gains := compare(before, after, newMoves(filesOf(previous), filesOf(target)))
			report(func() {
				p.gains = gains
				p.build++
			})
		}
	})
}

func caseOf(t *debug.Target) string {
	if t.Case == nil {
		return ""
	}
	return t.Case.Name
}

func compare(before, after *debug.Survey, moves moves) *Gains {
	more := map[debug.Place]int64{}
	for place, line := range before.Lines {
		more[moves.of(place)] -= int64(line.Cycles)
	}
	for place, line := range after.Lines {
		more[place] += int64(line.Cycles)
	}
	gains := &Gains{Before: before.Cycles, After: after.Cycles, Lines: map[string]map[int]int64{}}
	for place, cycles := range more {
		if cycles == 0 {
			continue
		}
		if gains.Lines[place.File] == nil {
			gains.Lines[place.File] = map[int]int64{}
		}
		gains.Lines[place.File][place.Line] = cycles
	}
	return gains
}
