package score

import (
	"fmt"
	"slices"

	"perf/internal/result"
)

// FlagCommonFailures flags the cases that nearly everyone fails, since those are more often the lab's fault than the class's.
// cases has the lab's names for them.
func FlagCommonFailures(students []*result.Student, cases []string) {
	const fewestRun, percent = 3, 90
	ran := slices.DeleteFunc(slices.Clone(students), func(s *result.Student) bool { return s.Submission == nil || s.Submission.Cases != len(cases) })
	var common []int
	var names []string
	for i, name := range cases {
		failed := 0
		for _, s := range ran {
			if s.Submission.Failed.Has(i) {
				failed++
			}
		}
		if len(ran) >= fewestRun && 100*failed >= percent*len(ran) {
			common = append(common, i)
			names = append(names, name)
		}
	}
	for _, s := range ran {
		if slices.ContainsFunc(common, s.Submission.Failed.Has) {
			s.Flags = append(s.Flags, fmt.Sprintf("nearly the whole class fails %s: is the lab right?", result.Few(names)))
		}
	}
}
