package lc3

import (
	"fmt"

	"perf/internal/core/ir"
)

const (
	r0 ir.Reg = iota
	r1
	_
	_
	_
	_
	r6
	r7
	flagP // the condition codes, in the order of their bits
	flagZ
	flagN
	privileged
	mpr        // PennSim's: a bit for each 4,096 words that user mode may touch
	priority   // the third edition's, in its place in the PSR
	otherStack // the third edition's R6 of the mode that is not running
	request    // the priority of the interrupt that waits, in its place in the PSR, or 0
	nextLook   // when the keyboard may next interrupt
	predictor  // the first of predictorEntries
)

var registers = func() []ir.Register {
	var all []ir.Register
	for reg := r0; reg <= r7; reg++ {
		all = append(all, ir.Register{Name: fmt.Sprint("R", uint8(reg))})
	}
	for _, name := range []string{"P", "Z", "N"} {
		all = append(all, ir.Register{Name: name, Kind: ir.Flag})
	}
	for _, name := range []string{"privileged", "MPR", "priority", "other R6", "request"} {
		all = append(all, ir.Register{Name: name, Kind: ir.Hidden})
	}
	all = append(all, ir.Register{Name: "next look", Kind: ir.Time})
	for entry := range predictorEntries {
		all = append(all, ir.Register{Name: fmt.Sprint("predictor ", entry), Kind: ir.Hidden})
	}
	return all
}()
