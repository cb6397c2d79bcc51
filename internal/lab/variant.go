package lab

import (
	"maps"
	"sync"

	"perf/internal/core/cycletable"
	"perf/internal/result"
)

// variant returns a copy whose reference must be run again, since it may answer or count differently there.
func (l *Lab) variant() *Lab {
	changed := *l
	changed.keyed = false
	return &changed
}

// WithSeed returns the lab under another private seed; 0 is none.
func (l *Lab) WithSeed(seed uint64) *Lab {
	if seed == l.PrivateSeed {
		return l
	}
	changed := l.variant()
	changed.PrivateSeed = seed
	changed.allCases = sync.OnceValues(changed.makeCases)
	return changed
}

// WithCycleTable returns the lab as it counts by a table, its reference included.
func (l *Lab) WithCycleTable(table *cycletable.Table) *Lab {
	changed := l.variant()
	changed.CycleTable = table
	return changed
}

// WithSetting returns the lab with one of its guest's settings replaced.
func (l *Lab) WithSetting(name, value string) *Lab {
	changed := l.variant()
	changed.Settings = maps.Clone(l.Settings)
	changed.Settings[name] = value
	return changed
}

// WithRubric gives a lab that has no rubric the plainest one, so that a class can be graded on it.
func (l *Lab) WithRubric() *Lab {
	if len(l.Items) > 0 {
		return l
	}
	changed := *l
	changed.Items = []*Item{{Name: "cases", Points: 100 * result.Point, Partial: true}}
	return &changed
}

// WithKey returns the lab with the answers and figures of its reference.
func (l *Lab) WithKey(answers map[string]Answer, figures map[string]result.Measure) *Lab {
	changed := *l
	changed.key.Answers = answers
	changed.key.Figures = figures
	changed.keyed = true
	return &changed
}
