package reports

import (
	"cmp"
	"io"
	"slices"

	"perf/internal/result"
)

// Comparison is several implementations on the same cases.
type Comparison struct{ ranked *ranking }

// WriteJSON writes what "perf compare --json" does.
func (c *Comparison) WriteJSON(w io.Writer) error { return result.WriteJSON(w, c.ranked) }

// ranking is what the JSON and the template are given.
type ranking struct {
	Schema      int          `json:"schema"`
	Measure     string       `json:"measure"`
	Best        string       `json:"best,omitempty"`
	Standings   []standing   `json:"implementations"` // the correct ones first, fastest first
	Differences []difference `json:"differences,omitempty"`

	series []Series
	shown  []difference // the differences again, in the views' unit where the JSON has totals
}

// standing is one implementation's place.
type standing struct {
	Name    string         `json:"name"`
	Correct bool           `json:"correct"`
	Flaw    string         `json:"flaw,omitempty"`
	Cost    float64        `json:"cost"`
	Ratio   float64        `json:"ratio,omitempty"` // to the best; only if it is correct
	Result  *result.Result `json:"result"`

	view view
}

// Compare ranks labelled results. A wrong program is never ranked.
func Compare(series []Series) (*Comparison, error) {
	if err := sameMeasure(series); err != nil {
		return nil, err
	}
	c := &ranking{Schema: result.Schema, Measure: costName(series), series: series}
	for _, s := range series {
		why := flaw(s, series)
		c.Standings = append(c.Standings, standing{Name: s.Label, Correct: why == "", Flaw: why, Cost: cost(s.Result), Result: s.Result})
	}
	slices.SortStableFunc(c.Standings, func(x, y standing) int {
		if x.Correct && y.Correct {
			return cmp.Compare(x.Cost, y.Cost)
		}
		return cmp.Compare(min(x.Flaw, " "), min(y.Flaw, " "))
	})
	c.addViews()
	best := c.Standings[0]
	for i := range c.Standings {
		if s := &c.Standings[i]; s.Correct {
			c.Best, s.Ratio = best.Name, max(s.Cost, 1)/max(best.Cost, 1)
			if i > 0 {
				c.Differences = append(c.Differences, differ(s.Name, best.Name, s.Result, best.Result))
				c.shown = append(c.shown, differ(s.Name, best.Name, s.view.Result, best.view.Result))
			}
		}
	}
	return &Comparison{c}, nil
}

// addViews gives the correct implementations theirs, all in one unit.
func (c *ranking) addViews() {
	var correct []*result.Result
	for _, s := range c.Standings {
		if s.Correct {
			correct = append(correct, s.Result)
		}
	}
	if correct == nil {
		return
	}
	for i, v := range viewsOf(correct) {
		c.Standings[i].view = v
	}
}

// AllCorrect reports whether every implementation could be ranked.
func (c *Comparison) AllCorrect() bool { return c.ranked.Standings[len(c.ranked.Standings)-1].Correct }
