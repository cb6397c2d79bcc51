package service

import (
	"fmt"

	"perf/internal/core/machine"
	"perf/internal/guest/mars"
	"perf/internal/sys/limits"
)

// WhyNot gives the usual reason why memory refuses an access.
func (h *Host) WhyNot(access *machine.AccessError) string {
	const nearby = 1 << 16
	switch {
	case access.Problem == machine.Misaligned:
		return fmt.Sprintf("it must be a multiple of %d; scale an index by %[1]d, and put .align 2 before a .space", access.Size)
	case access.Problem == machine.Forbidden:
		return access.Reason
	case access.Address+nearby < 2*nearby:
		return "there is no memory there; is this a value where an address was meant, or was la left out?"
	case mars.StackBase-access.Address <= nearby:
		return fmt.Sprintf("the stack has overflowed its 4 MiB; does the recursion end, and is %s restored?", h.nameOf(h.Stack))
	}
	return "there is no memory there"
}

// ErrModes ends a run whose code has too many ways through the pipeline.
var ErrModes = &machine.Stop{
	Status:  machine.Limit,
	Message: fmt.Sprintf("the program puts the pipeline in over the limit of %d different states", limits.PipelineStates),
}
