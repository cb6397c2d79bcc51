package codegen

import (
	"slices"

	"perf/internal/core/ir"
)

type move struct {
	to, from Location
	value    ir.Value
}

// moveAll makes moves as if all at once: none overwrites what another has yet to read.
func moveAll(host Host, moves []move) {
	moves = slices.DeleteFunc(moves, func(m move) bool { return m.to == m.from })
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other.from == m.to })
		})
		if i >= 0 {
			host.Move(moves[i].to, moves[i].from)
			moves = slices.Delete(moves, i, i+1)
			continue
		}
		// Only cycles are left. Open one by setting a value aside.
		blocked := moves[0].to
		host.Move(register(Spare), blocked)
		for j := range moves {
			if moves[j].from == blocked {
				moves[j].from = register(Spare)
			}
		}
	}
}
