package mips

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// mode is what an instruction inherits from those before it. A key holds its number.
type mode struct {
	scoreboard
	pending transfer // in a delay slot, where control goes next
}

// transfer is a jump, call or return. The zero value is none.
type transfer struct {
	kind     ir.Transfer
	computed bool
	target   uint32 // unless it is computed
}

// modes numbers the modes as they are met. Number 0 is the zero mode, in which nothing waits.
type modes struct {
	list    []mode
	numbers map[mode]uint32
}

// mostModes lies far above what programs reach: dozens, or hundreds with floating point.
const mostModes = 1 << 17

var errModes = &machine.Stop{Status: machine.Limit, Message: fmt.Sprintf("the program puts the pipeline in over the limit of %d different states", mostModes)}

func newModes() *modes {
	return &modes{list: []mode{{}}, numbers: map[mode]uint32{{}: 0}}
}

func (t *modes) number(m mode) uint32 {
	n, known := t.numbers[m]
	if !known {
		n = uint32(len(t.list))
		t.list, t.numbers[m] = append(t.list, m), n
	}
	return n
}
