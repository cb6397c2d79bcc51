package search

import (
	"cmp"
	"context"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
)

// explorer searches one space.
type explorer struct {
	session  *judge.Session
	space    *lab.Space
	random   *rand.Rand
	coverage *coverage
	budget   *budget
	until    uint64 // what may have been spent when it ends

	hits      map[feature]int // how many inputs have shown each
	seen      map[uint64]bool // hashes of those inputs
	corpus    []*trial        // right answers that showed something new
	unswept   []*trial        // those whose neighbours have not been tried
	wrong     *trial
	costliest *trial
	tried     int
	err       error // the lab's first mistake, after which nothing runs
}

type trial struct {
	input    []int
	outcome  *result.Case
	features []feature
}

func (e *explorer) explore(ctx context.Context) (*result.SpaceSearch, error) {
	const (
		fresh   = 20  // inputs drawn at random in each round
		strays  = 60  // changes to any input of the corpus
		climbs  = 100 // changes to the costliest
		nearest = 400 // the most neighbours of one input
	)
	e.offer(ctx, simplest(e.space))
	for e.going(ctx) {
		for range fresh {
			e.offer(ctx, e.draw())
		}
		if e.costliest == nil {
			continue
		}
		for _, input := range e.neighbours(e.rarest().input, nearest) {
			e.offer(ctx, input)
		}
		for range strays {
			e.offer(ctx, e.mutate(e.corpus[e.random.IntN(len(e.corpus))].input))
		}
		for range climbs {
			e.offer(ctx, e.mutate(e.costliest.input))
		}
	}
	edges := map[edge]bool{}
	for f := range e.hits {
		edges[f.edge] = true
	}
	return &result.SpaceSearch{
		Name: e.space.Name, Tried: e.tried, Edges: len(edges),
		Wrong:   e.report(ctx, e.wrong, func(t *trial) bool { return t.outcome.Status == e.wrong.outcome.Status }),
		Dearest: e.report(ctx, e.costliest, func(t *trial) bool { return t.outcome.Passed && t.cycles() >= e.costliest.cycles() }),
	}, e.err
}

func (t *trial) cycles() uint64 { return t.outcome.AllCycles() }

func (e *explorer) going(ctx context.Context) bool {
	return e.budget.spent < e.until && e.err == nil && ctx.Err() == nil
}

// run tries an input. It returns nil once the lab has failed or the user has interrupted.
func (e *explorer) run(ctx context.Context, input []int) *trial {
	if e.err != nil {
		return nil
	}
	t := &trial{input: input}
	c, err := e.session.Lab().CaseOf(e.space, input)
	if err == nil {
		t.outcome, err = e.session.Try(ctx, c)
	}
	if e.err = err; err != nil || ctx.Err() != nil {
		return nil
	}
	t.features = e.coverage.take()
	e.budget.spend(perCase + uint64(perField*len(input)+perPixel*c.Pixels()) + perInstruction*(t.outcome.Instructions+t.outcome.Library.Instructions))
	return t
}

// offer tries an input unless it has been, and keeps it if it is news.
func (e *explorer) offer(ctx context.Context, input []int) {
	if !e.going(ctx) {
		return
	}
	key := hash(input)
	if e.seen[key] {
		e.budget.spend(perCase / 4) // so that a small space ends, and soon
		return
	}
	e.seen[key] = true
	t := e.run(ctx, input)
	if t == nil {
		return
	}
	e.tried++
	news := len(e.corpus) == 0
	for _, f := range t.features {
		e.hits[f]++
		news = news || e.hits[f] == 1
	}
	if !t.outcome.Passed {
		e.wrong = cmp.Or(e.wrong, t)
		return
	}
	if news {
		e.corpus, e.unswept = append(e.corpus, t), append(e.unswept, t)
	}
	if e.costliest == nil || t.cycles() >= e.costliest.cycles() { // equals too, to cross a plateau
		e.costliest = t
	}
}

func hash(input []int) uint64 {
	h := fnv.New64a()
	for _, value := range input {
		h.Write([]byte{byte(value), byte(value >> 8), byte(value >> 16), byte(value >> 24)})
	}
	return h.Sum64()
}

// rarest takes the unswept input that did what the fewest others have done, since what lies beyond it is the least known.
func (e *explorer) rarest() *trial {
	if len(e.unswept) == 0 {
		e.unswept = slices.Clone(e.corpus)
	}
	best, fewest := 0, math.MaxInt
	for i, t := range e.unswept {
		for _, f := range t.features {
			if hits := e.hits[f]; hits <= fewest {
				best, fewest = i, hits
			}
		}
	}
	t := e.unswept[best]
	e.unswept = slices.Delete(e.unswept, best, best+1)
	return t
}

// report shrinks a find, as far as it stays one.
func (e *explorer) report(ctx context.Context, t *trial, still func(*trial) bool) *result.Found {
	if t == nil {
		return nil
	}
	t = e.shrink(ctx, t, still)
	found := &result.Found{Case: t.outcome.Name, Cycles: t.cycles(), Message: t.outcome.Message}
	c, err := e.session.Lab().CaseOf(e.space, t.input)
	if err == nil {
		found.Shown, err = e.session.Lab().Show(c)
	}
	e.err = cmp.Or(e.err, err)
	return found
}

// shrink makes ever shorter stretches of fields simplest, and then each field simpler, until nothing more can be.
func (e *explorer) shrink(ctx context.Context, t *trial, still func(*trial) bool) *trial {
	const tries = 8 // of each field's simplest values
	blank := simplest(e.space)
	e.budget = &budget{total: unitOfEffort / 4} // apart from the search's, which is spent
	accept := func(input []int) bool {
		if e.budget.spent > e.budget.total || slices.Equal(input, t.input) {
			return false
		}
		smaller := e.run(ctx, input)
		if smaller == nil || !still(smaller) {
			return false
		}
		t = smaller
		return true
	}
	for before := (*trial)(nil); before != t; {
		before = t
		for length := len(blank); length > 0; length /= 2 {
			for from := 0; from < len(blank); from += length {
				input := slices.Clone(t.input)
				copy(input[from:], blank[from:min(from+length, len(blank))])
				accept(input)
			}
		}
		for field, values := range e.space.Fields {
			for _, value := range values[:min(tries, slices.Index(values, t.input[field]))] {
				input := slices.Clone(t.input)
				if input[field] = value; e.space.Clash(input, field) < 0 && accept(input) {
					break
				}
			}
		}
	}
	return t
}
