package result

import (
	"slices"

	"perf/profile"
)

// NameStuckLoops gives each problem that is a limit the loop that ran into it.
func (r *Result) NameStuckLoops() {
	problems := []*Problem{r.Error}
	for _, c := range r.Cases {
		problems = append(problems, c.Error)
	}
	for _, p := range problems {
		if p != nil && p.AtLimit {
			p.Loop = r.stuckLoop(p)
		}
	}
}

// stuckLoop chooses among the loops in progress. One that is inside the stuck loop has been entered often,
// and one that is around it has not gone round often.
func (r *Result) stuckLoop(p *Problem) *profile.Loop {
	const fewEntries = 100
	var longest *profile.Loop
	rounds := func(loop *profile.Loop) uint64 { return loop.Iterations / max(loop.Entries, 1) }
	for _, place := range append([]Place{p.Place}, p.Callers...) {
		active := slices.DeleteFunc(slices.Clone(r.Loops), func(loop *profile.Loop) bool {
			return loop.File != place.File || place.Line < loop.FirstLine || place.Line > loop.LastLine
		})
		slices.SortStableFunc(active, func(x, y *profile.Loop) int { return y.Depth - x.Depth })
		for _, loop := range active {
			if loop.Cycles/max(loop.Entries, 1) >= (r.Cycles+r.Library.Cycles)/fewEntries {
				return loop
			}
			if longest == nil || rounds(loop) > rounds(longest) {
				longest = loop
			}
		}
	}
	return longest
}
