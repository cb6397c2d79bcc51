// Package search explores a lab's valid inputs for one that a program answers wrongly, and for the one that costs it most.
// It is guided by how often each branch goes each way. Its choices depend only on the seed and on exact counts,
// and its budget is of work done, so it finds the same on every host and engine.
package search

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/tool/job"
)

// DefaultEffort is the budget that the command line starts with.
const DefaultEffort = 10

// Options are the search's own choices.
type Options struct {
	Seed uint64

	// Effort is the budget. One unit is about a second's work.
	Effort float64

	// Progress, if set, hears each new percentage of the budget that is spent.
	Progress func(done, total int)
}

// Run searches. If the program does not assemble there is only the first result, which says why.
func Run(ctx context.Context, j job.Job, options Options) (*result.Result, *result.Search, error) {
	session, r, err := j.Open(ctx)
	if session == nil {
		return r, nil, err
	}
	found, err := searchSpaces(ctx, session, options)
	return r, found, errors.Join(err, session.Close())
}

func searchSpaces(ctx context.Context, session *judge.Session, options Options) (*result.Search, error) {
	found := &result.Search{Schema: result.Schema, Lab: session.Lab().Name, Seed: options.Seed}
	spaces, err := searchable(session, found)
	if err != nil {
		return nil, err
	}
	b := &budget{total: uint64(options.Effort * unitOfEffort), progress: options.Progress}
	for i, space := range spaces {
		e := &explorer{
			session:  session,
			space:    space,
			budget:   b,
			until:    b.total / uint64(len(spaces)) * uint64(i+1),
			random:   rand.New(rand.NewPCG(options.Seed, uint64(i))),
			coverage: newCoverage(session.System.Machine),
			hits:     map[feature]int{},
			seen:     map[uint64]bool{},
		}
		searched, err := e.explore(ctx)
		if err != nil {
			return nil, err
		}
		found.Spaces = append(found.Spaces, searched)
	}
	if ctx.Err() != nil {
		found.Notes = append(found.Notes, "The search was interrupted.")
	}
	return found, nil
}

// searchable returns the lab's spaces, less those of subroutines that the program has yet to define.
func searchable(session *judge.Session, found *result.Search) (spaces []*lab.Space, err error) {
	l := session.Lab()
	if len(l.Spaces) == 0 {
		return nil, fmt.Errorf("the lab %s does not say what its valid inputs are: its lab(...) needs inputs", l.Name)
	}
	for _, space := range l.Spaces {
		c, err := l.CaseOf(space, simplest(space))
		if err != nil {
			return nil, err
		}
		if subroutine, ok := session.Defines(c); ok {
			spaces = append(spaces, space)
		} else {
			found.Notes = append(found.Notes, fmt.Sprintf("The program has no label %s, so that was not searched.", subroutine))
		}
	}
	if spaces == nil {
		return l.Spaces, nil // every case then fails, and says why
	}
	return spaces, nil
}

// Work is reckoned in nanoseconds of an ordinary machine, but from counts alone.
const (
	unitOfEffort   = 1e9
	perCase        = 80_000
	perField       = 300
	perPixel       = 30
	perInstruction = 4
)

type budget struct {
	total, spent uint64
	progress     func(done, total int)
}

func (b *budget) spend(work uint64) {
	const whole = 100
	percent := func() int { return int(min(whole, whole*b.spent/max(b.total, 1))) }
	before := percent()
	if b.spent += work; b.progress != nil && percent() > before {
		b.progress(percent(), whole)
	}
}
