// Package profile turns a machine's counts into cycles by instruction, line, function, loop and calling context,
// and writes them for pprof and callgrind.
package profile

import (
	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/outcome"
)

// Profile is where a run's cycles went. Every list is in a fixed order, whatever engine ran.
type Profile struct {
	Files        []*File
	Instructions []*Instruction // those that ran, by address
	Lines        []*Line        // the user's that ran, by file and number
	Functions    []*Function    // costliest first
	Loops        []*Loop        // the user's, costliest first
	Classes      []Class        // of the user's instructions, costliest first
	Causes       []Cause        // likewise
	Roots        []*Context

	// Predictions is nil if no branch met a predictor.
	Predictions *outcome.Predictions

	program      *asm.Program
	levels       []outcome.Level // the machine's caches
	instructions map[*ir.Site]*Instruction
}

// File is one of the user's sources.
type File struct {
	Name string
	Text []string
	Code []bool // by line from 0: whether it has instructions, run or not
}

// Instruction is one machine instruction that ran.
type Instruction struct {
	Address uint32
	Bytes   []byte
	Text    string
	Class   string
	Library bool
	File    string
	Line    int // 0 if it has no source
	Count   uint64
	Cycles  uint64
	Causes  []Cause // costliest first
	Stalls  []Stall // those that are not work, divided by what they wait for

	// Misses has those of the library's code that it called, too.
	Misses       outcome.Misses
	Mispredicted uint64

	pipelining
}

// Line is one line of source that ran.
type Line struct {
	File         string `json:"file"`
	Line         int    `json:"line"`
	Count        uint64 `json:"count"` // of its most often run instruction
	Cycles       uint64 `json:"cycles"`
	Instructions uint64 `json:"instructions"`

	// Statement is its text without the comment, so that a saved result can show it. See [Profile.NameLines].
	Statement string `json:"statement,omitempty"`

	Stalls       []Stall         `json:"stalls,omitempty"`       // costliest first
	Misses       *outcome.Misses `json:"misses,omitempty"`       // nil without a cache
	Mispredicted *uint64         `json:"mispredicted,omitempty"` // nil without a predictor

	Text string         `json:"-"`
	Code []*Instruction `json:"-"`
}

// Function is code that was called, or in which a run started.
type Function struct {
	Name    string `json:"name"`
	Calls   uint64 `json:"calls"`
	Self    uint64 `json:"self"`
	Total   uint64 `json:"total"` // with all that it called, the library included
	Library bool   `json:"library,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`

	Address uint32 `json:"-"`
}

// Loop is code that ran in a circle within one function.
type Loop struct {
	Function   string `json:"function"`
	File       string `json:"file"`
	FirstLine  int    `json:"first_line"`
	LastLine   int    `json:"last_line"`
	Depth      int    `json:"depth"` // 1 for an outermost loop
	Entries    uint64 `json:"entries"`
	Iterations uint64 `json:"iterations"`
	Cycles     uint64 `json:"cycles"` // with inner loops and calls, the library included
}

// Class is the work of one kind of instruction.
type Class struct {
	Name         string `json:"name"`
	Instructions uint64 `json:"instructions"`
	Cycles       uint64 `json:"cycles"`
	Stalled      uint64 `json:"stalled,omitempty"` // those of the cycles that are not work
}

// Context is a function as reached by one chain of calls. Recursion is folded into the first call.
type Context struct {
	Function *Function
	Parent   *Context
	Children []*Context
	Calls    []Call // by address; recursive ones too
	Total    uint64 // cycles, with its children's

	calledAt     *Instruction     // nil if it was jumped to
	samples      []sample         // by address; see Profile.samplesOf
	counted      *machine.Context // instead of the samples
	instructions uint64           // to go with Total
	misses       outcome.Misses   // likewise
}

// sample is one instruction's work in one context.
type sample struct {
	Instruction   *Instruction
	Count, Cycles uint64
	Misses        outcome.Misses
}

// Call is the calls from one instruction to one context.
type Call struct {
	From  *Instruction
	To    *Context
	Count uint64
}

// walk visits contexts and all below them, parents first.
func walk(contexts []*Context, visit func(*Context)) {
	for _, context := range contexts {
		visit(context)
		walk(context.Children, visit)
	}
}
