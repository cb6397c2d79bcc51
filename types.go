package perf

import (
	"perf/internal/core/outcome"
	"perf/internal/result"
)

// These are the types that package reports takes. Their fields are those of the JSON formats,
// which docs/reference/result.md and the pages beside it describe.
type (
	// Result is a program's run, or its run of a lab's cases. Start with its Status, Cycles, Error and Lines.
	Result = result.Result

	// Status says how a run ended.
	Status = outcome.Status

	// Work is a number of instructions and their cycles.
	Work = outcome.Work

	// Problem is an error or a warning, and where it is.
	Problem = result.Problem

	// Case is the outcome of one of a lab's cases.
	Case = result.Case

	// Mark is the outcome of one item of a lab's rubric.
	Mark = result.Mark

	// Points is a mark in hundredths.
	Points = result.Points

	// Listed is one instruction, or one statement's data, in a listing.
	Listed = result.Listed

	// Class is a graded class.
	Class = result.Class

	// Setup is all that a class's marks depend on, other than the submissions.
	Setup = result.Setup

	// Student is one student's grade.
	Student = result.Student

	// Advice is what "perf advise --json" writes.
	Advice = result.Advice

	// Search is what "perf search --json" writes.
	Search = result.Search
)

// The statuses.
const (
	OK       = outcome.OK       // it ended normally, and passed any cases
	Failed   = outcome.Failed   // a case or a check failed
	AsmError = outcome.AsmError // it does not assemble
	Fault    = outcome.Fault    // it did what the machine forbids
	Limit    = outcome.Limit    // it was stopped at a limit
	NoInput  = outcome.NoInput  // it was waiting for input that never came
)
