package judge

import (
	"cmp"

	"perf/internal/lab"
	"perf/internal/sys/limits"
)

// allowance is the work that a submission has left for its cases. The zero value sets no limit.
type allowance struct {
	shared, eachCase uint64
	ranOut           bool // in some case
}

func newAllowance(l *lab.Lab, cases []*lab.Case) allowance {
	scale := uint64(1)
	for _, c := range cases {
		scale = max(scale, scaleOf(cmp.Or(c.MaxCycles, l.MaxCycles)))
	}
	reserved := max(limits.ReservedWork/uint64(max(len(cases), 1)), limits.LeastCaseWork)
	return allowance{shared: scale * limits.SubmissionWork, eachCase: scale * reserved}
}

// scaleOf is how many times the usual limits a lab gets, whose cases may take so many cycles.
func scaleOf(cycles uint64) uint64 {
	const largest = 1 << 10
	return min(max(cycles/limits.OrdinaryCaseCycles, 1), largest)
}

// forCase leaves most to the later cases once one has run away, so that a bug in one subroutine costs no other its points.
func (a *allowance) forCase() uint64 {
	if a.ranOut {
		return a.eachCase + a.shared/8
	}
	return a.eachCase + a.shared/2
}

func (a *allowance) spend(work uint64) {
	a.ranOut = a.ranOut || work > a.forCase()
	if work > a.eachCase {
		a.shared -= min(a.shared, work-a.eachCase)
	}
}
