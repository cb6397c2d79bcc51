// Package advise tries rewrites on a program's most expensive lines, and keeps those that were measured to save cycles
// and to change no result. After each one it analyses the program afresh, so no two rely on the same free register.
package advise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/tool/job"
)

// The advisor's budget is of work done, so that it gives the same advice on every host.
const (
	// DefaultTrials is how many rewrites are tried, unless the options say otherwise.
	DefaultTrials = 120

	// BriefTrials is enough for a report that was not asked for its advice.
	BriefTrials = 12

	mostInstructions = 5_000_000_000 // in all trials together
	leastShare       = 2000          // a saving of less than one in this many of the cycles is not worth a reader's time
)

// Options are the advisor's own choices.
type Options struct {
	Trials int

	// Keyboard, if set, returns a keyboard that types the program's input from its start.
	Keyboard func() machine.Keyboard

	// Progress, if set, hears of each trial.
	Progress func(tried, kept int)
}

type advisor struct {
	Options
	job      job.Job
	original *result.Result // on the cases that are tried

	text    document
	best    *result.Result
	changes []*change
	refused map[string]bool
	causes  map[string]int // for each rewrite that was ever proposed, what latest was then
	latest  int            // an original line that the last rewrite changed
	tried   int
}

func newAdvisor(j job.Job, options Options) *advisor {
	return &advisor{Options: options, job: j, refused: map[string]bool{}, causes: map[string]int{}}
}

// Advise runs a job, and returns its result with advice on the first source. A program that does not run well gets none.
func Advise(ctx context.Context, j job.Job, instruments run.Instruments, options Options) (*result.Result, error) {
	a := newAdvisor(j, options)
	r, err := a.execute(ctx, j, instruments)
	if err != nil {
		return nil, err
	}
	return r, a.advise(ctx, r)
}

// Annotate adds advice to the result of a lab's run.
func Annotate(ctx context.Context, j job.Job, r *result.Result, options Options) error {
	return newAdvisor(j, options).advise(ctx, r)
}

func (a *advisor) advise(ctx context.Context, r *result.Result) error {
	source := a.job.Sources[0]
	advice := &result.Advice{Schema: result.Schema, File: source.Name, Rewrites: []*result.Rewrite{}, Observations: []result.Observation{}}
	if ok, err := a.chooseEvidence(ctx, r, advice); !ok {
		return err
	}
	if r.Advice = advice; advice.Telling == result.DiscloseNothing {
		return nil
	}
	a.text, a.best = newDocument(source.Lines()), a.original
	if source.Object || isCompiled(r, source) {
		advice.Notes = append(advice.Notes, "Only assembly source is rewritten.")
	} else if err := a.improve(ctx, advice); err != nil {
		return err
	}
	advice.Before, advice.After, advice.Tried = costOf(a.original), costOf(a.best), a.tried
	advice.Rewrites, advice.Source = a.text.describe(source.Lines(), a.changes), a.text.String()
	if advice.Telling == result.DiscloseHints {
		advice.Source = ""
		for _, rewrite := range advice.Rewrites {
			*rewrite = result.Rewrite{Line: rewrite.Line, CyclesSaved: rewrite.CyclesSaved, MetricSaved: rewrite.MetricSaved}
		}
		return nil
	}
	return a.observe(ctx, advice)
}

// isCompiled reports whether one of a result's sources went through a compiler.
func isCompiled(r *result.Result, src *source.File) bool {
	g, _ := run.Guest(r.ISA) // it ran, so there is one
	compiler, ok := g.(guest.Compiler)
	return ok && r.Compiler != "" && compiler.Compiles(src)
}

// improve keeps one rewrite after another, until none is left or the budget is spent.
func (a *advisor) improve(ctx context.Context, advice *result.Advice) error {
	perTrial := a.original.Instructions + a.original.Library.Instructions + 1
	budget := min(cmp.Or(a.Trials, DefaultTrials), int(max(mostInstructions/perTrial, 3)))
	for kept := true; kept; {
		rewrites, err := a.propose()
		if err != nil {
			return err
		}
		for kept = false; !kept && len(rewrites) > 0; rewrites = rewrites[1:] {
			if a.tried >= budget && !a.text.isCleanUp(rewrites[0]) || ctx.Err() != nil {
				advice.Notes = append(advice.Notes, fmt.Sprintf("It stopped after %d trials, so there may be more to gain.", a.tried))
				return nil
			}
			if kept, err = a.try(ctx, rewrites[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

// propose returns the untried rewrites of the best program so far, those of the most expensive lines first.
// Before them all comes dropping what earlier rewrites added and nothing needs, which no budget cuts short.
func (a *advisor) propose() (proposals []*rewrite.Proposal, err error) {
	_, assembly, err := a.jobFor(a.text).Assemble()
	if err != nil {
		return nil, err
	}
	advisable, ok := assembly.Guest.(rewrite.Guest)
	if !ok {
		return nil, nil
	}
	rules := advisable.Rules(a.best.Dialect)
	system, err := assembly.Guest.Boot(assembly.Program, assembly.Options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, system.Close()) }()
	for _, s := range flow.Analyse(assembly.Guest, system, &rules.Language, assembly.Sources[0], a.best.Profile).Statements {
		if s.Cycles > a.negligible() {
			proposals = append(proposals, rules.Propose(s)...)
		} else if s.Line > 0 && a.text[s.Line-1].added {
			isOther := func(r *rewrite.Proposal) bool { return !a.text.isCleanUp(r) }
			proposals = append(proposals, slices.DeleteFunc(rules.Propose(s), isOther)...)
		}
	}
	proposals = slices.DeleteFunc(proposals, func(r *rewrite.Proposal) bool { return a.refused[a.text.key(r)] })
	for _, proposal := range proposals {
		if _, known := a.causes[a.text.key(proposal)]; !known {
			a.causes[a.text.key(proposal)] = a.latest
		}
	}
	slices.SortStableFunc(proposals, func(x, y *rewrite.Proposal) int {
		return cmp.Or(
			cmp.Compare(ir.Bit(a.text.isCleanUp(y)), ir.Bit(a.text.isCleanUp(x))),
			cmp.Compare(ir.Bit(x.Last), ir.Bit(y.Last)),
			cmp.Compare(y.At.Cycles, x.At.Cycles))
	})
	return proposals, nil
}

func (a *advisor) try(ctx context.Context, proposal *rewrite.Proposal) (kept bool, err error) {
	edited := a.text.with(proposal)
	if edited == nil {
		return false, nil
	}
	trial := a.jobFor(edited)
	if trial.Lab == nil { // anything slower is of no use, and this ends an endless loop
		trial.MaxCycles = new(costOf(a.best).All())
	}
	r, err := a.execute(ctx, trial, run.Instruments{})
	if err != nil {
		return false, err
	}
	before, after := costOf(a.best), costOf(r)
	worthwhile := after.All()+a.negligible() < before.All()
	if a.text.isCleanUp(proposal) {
		worthwhile = after.All() <= before.All()
	}
	kept = worthwhile && behavesAlike(a.original, r) && after.Metric <= before.Metric
	if kept {
		a.changes = a.text.record(a.changes, proposal, a.causes[a.text.key(proposal)], before, after)
		a.text, a.best, a.latest = edited, r, a.text[proposal.Edits[0].At.Line-1].origin
	} else {
		a.refused[a.text.key(proposal)] = true
	}
	if a.tried++; a.Progress != nil {
		a.Progress(a.tried, len(a.changes))
	}
	return kept, nil
}

func (a *advisor) negligible() uint64 { return a.original.Cycles / leastShare }

func (a *advisor) jobFor(text document) job.Job {
	edited := a.job
	edited.Sources = slices.Clone(edited.Sources)
	edited.Sources[0] = edited.Sources[0].Edited(text.String())
	return edited
}

func (a *advisor) execute(ctx context.Context, j job.Job, instruments run.Instruments) (*result.Result, error) {
	if a.Keyboard != nil {
		j.Keyboard = a.Keyboard()
	}
	return j.Run(ctx, instruments)
}

func costOf(r *result.Result) result.Cost {
	cost := result.Cost{Cycles: r.Cycles, Library: r.Library}
	if r.Metric != nil {
		cost.Metric = r.Metric.Value
	}
	return cost
}
