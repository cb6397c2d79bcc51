package score

import (
	"maps"
	"slices"

	"perf/internal/lab"
	"perf/internal/lab/rubric"
	"perf/internal/result"
)

// Baselines are the figures that a class is ranked against, by item and then by student.
// They are frozen when the whole class is graded, so that a later file moves nobody else.
type Baselines map[string]map[string]result.Measure

// unranked yields each mark that waits for the class.
func unranked(students []*result.Student) func(func(string, *result.Mark) bool) {
	return func(yield func(string, *result.Mark) bool) {
		for _, s := range students {
			if s.Submission == nil {
				continue
			}
			for i, mark := range s.Submission.Rubric {
				if mark.Later && mark.Figure != nil && !yield(s.ID, &s.Submission.Rubric[i]) {
					return
				}
			}
		}
	}
}

// Freeze takes the baselines of a class that has just been graded.
func Freeze(students []*result.Student) Baselines {
	b := Baselines{}
	for id, mark := range unranked(students) {
		if b[mark.Name] == nil {
			b[mark.Name] = map[string]result.Measure{}
		}
		b[mark.Name][id] = *mark.Figure
	}
	return b
}

// Rank settles the marks that wait for the class. Nobody is ranked against their own earlier file.
func (b Baselines) Rank(l *lab.Lab, students []*result.Student) {
	sorted := map[string][]result.Measure{}
	for item, figures := range b {
		sorted[item] = slices.SortedFunc(maps.Values(figures), result.Measure.Compare)
	}
	for id, mark := range unranked(students) {
		others := len(sorted[mark.Name])
		better, _ := slices.BinarySearchFunc(sorted[mark.Name], *mark.Figure, result.Measure.Compare)
		if own, ok := b[mark.Name][id]; ok {
			if others--; own.Compare(*mark.Figure) < 0 {
				better--
			}
		}
		rubric.Rank(l, mark, others, better)
	}
}
