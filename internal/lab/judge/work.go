package judge

import (
	"perf/internal/lab/rubric"
)

// countFor makes the work from now on that of a batch, or for nil nobody's.
func (s *Session) countFor(batch *rubric.ClassWork) {
	if batch == s.counting {
		return
	}
	s.tally(s.counting, +1)
	s.tally(batch, -1)
	s.counting = batch
}

func (s *Session) workOf(batch rubric.Batch) *rubric.ClassWork {
	if s.evidence.Work[batch] == nil {
		s.evidence.Work[batch] = &rubric.ClassWork{}
	}
	return s.evidence.Work[batch]
}

// tally adds or subtracts all the work so far. Doing so around some cases leaves just theirs.
func (s *Session) tally(batch *rubric.ClassWork, sign int) {
	if batch == nil {
		return
	}
	for _, context := range s.Contexts() {
		for site, count := range context.Counts() {
			batch.AddInstructions(site, uint64(sign)*count.Instructions)
			for _, spent := range count.Spent {
				batch.AddCycles(site, spent.Cause, uint64(sign)*spent.Cycles)
			}
		}
	}
}
