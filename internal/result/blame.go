package result

import (
	"perf/internal/asm"
	"perf/internal/guest"
)

// Blame finds the user's line for the instruction at an address, and those of the calls that led to it.
// If that instruction is the library's, or has no source, the nearest call stands in for it.
func Blame(system *guest.System, address uint32, message string) *Problem {
	const deepest = 8
	addresses := []uint32{address}
	for _, returnTo := range system.Callers(deepest) {
		addresses = append(addresses, returnTo-1)
	}
	var places []Place
	for _, at := range addresses {
		if span, ok := system.Config().Program.SpanAt(at); ok && span.Pos.Source != nil && !span.Pos.Source.Library {
			places = append(places, At(span.Pos))
		}
	}
	problem := &Problem{Message: asm.Printable(message)}
	if len(places) > 0 {
		problem.Place, problem.Callers = places[0], places[1:]
	}
	return problem
}
