package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"perf/internal/result"
	"perf/profile"
)

// Comparison is several implementations on the same cases. It is what "perf compare --json" writes.
type Comparison struct {
	Schema      int          `json:"schema"`
	Measure     string       `json:"measure"`
	Best        string       `json:"best,omitempty"`
	Standings   []Standing   `json:"implementations"` // the correct ones first, fastest first
	Differences []Difference `json:"differences,omitempty"`

	series []Series
}

// Standing is one implementation's place.
type Standing struct {
	Name    string         `json:"name"`
	Correct bool           `json:"correct"`
	Flaw    string         `json:"flaw,omitempty"`
	Cost    float64        `json:"cost"`
	Ratio   float64        `json:"ratio,omitempty"` // to the best; only if it is correct
	Result  *result.Result `json:"result"`
}

// Difference says where a correct implementation's cycles differ from the best one's, over all cases.
type Difference struct {
	Name      string         `json:"name"`
	Against   string         `json:"against"`
	Functions []FunctionPair `json:"functions"`
	Aligned   bool           `json:"aligned"` // the lines are a diff; otherwise each side's hottest, unrelated
	Lines     []LinePair     `json:"lines"`
}

// FunctionPair is a function's own cycles on each side.
type FunctionPair struct {
	Name    string `json:"name"`
	Cycles  uint64 `json:"cycles"`
	Against uint64 `json:"against"`
}

// LinePair is a line of each side. One is missing where the other was added.
type LinePair struct {
	This    *LineCost `json:"this,omitempty"`
	Against *LineCost `json:"against,omitempty"`
	Changed bool      `json:"changed"`
}

// LineCost is a line and its cycles.
type LineCost struct {
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Cycles uint64 `json:"cycles"`
}

// Compare ranks labelled results. A wrong program is never ranked.
func Compare(series []Series) (*Comparison, error) {
	if err := sameMeasure(series); err != nil {
		return nil, err
	}
	c := &Comparison{Schema: result.Schema, Measure: costName(series), series: series}
	for _, s := range series {
		why := flaw(s, series)
		c.Standings = append(c.Standings, Standing{Name: s.Label, Correct: why == "", Flaw: why, Cost: cost(s.Result), Result: s.Result})
	}
	slices.SortStableFunc(c.Standings, func(x, y Standing) int {
		if x.Correct && y.Correct {
			return cmp.Compare(x.Cost, y.Cost)
		}
		return cmp.Compare(min(x.Flaw, " "), min(y.Flaw, " "))
	})
	best := c.Standings[0]
	for i := range c.Standings {
		if s := &c.Standings[i]; s.Correct {
			c.Best, s.Ratio = best.Name, max(s.Cost, 1)/max(best.Cost, 1)
			if i > 0 {
				c.Differences = append(c.Differences, differ(*s, best))
			}
		}
	}
	return c, nil
}

// AllCorrect reports whether every implementation could be ranked.
func (c *Comparison) AllCorrect() bool { return c.Standings[len(c.Standings)-1].Correct }

func differ(this, best Standing) Difference {
	d := Difference{Name: this.Name, Against: best.Name}
	pairOf := func(name string) *FunctionPair {
		i := slices.IndexFunc(d.Functions, func(p FunctionPair) bool { return p.Name == name })
		if i < 0 {
			i, d.Functions = len(d.Functions), append(d.Functions, FunctionPair{Name: name})
		}
		return &d.Functions[i]
	}
	for _, f := range this.Result.Functions {
		pairOf(f.Name).Cycles += f.Self
	}
	for _, f := range best.Result.Functions {
		pairOf(f.Name).Against += f.Self
	}
	slices.SortStableFunc(d.Functions, func(x, y FunctionPair) int { return cmp.Compare(magnitude(y.Delta()), magnitude(x.Delta())) })
	if d.Lines, d.Aligned = align(linesOf(this.Result), linesOf(best.Result)); !d.Aligned {
		d.Lines = hottestSideBySide(this.Result, best.Result)
	}
	return d
}

// Delta is how many more cycles this side spends.
func (p FunctionPair) Delta() int { return int(p.Cycles) - int(p.Against) }

// Delta is how many more cycles this side spends.
func (p LinePair) Delta() int { return p.This.cycles() - p.Against.cycles() }

func (l *LineCost) cycles() int {
	if l == nil {
		return 0
	}
	return int(l.Cycles)
}

func magnitude(n int) int { return max(n, -n) }

// linesOf returns every line of a result's first file.
func linesOf(r *result.Result) []*LineCost {
	file := r.Profile.File(strings.Join(first(r.Files, 1), ""))
	if file == nil {
		return nil
	}
	lines := make([]*LineCost, len(file.Text))
	for i, text := range file.Text {
		lines[i] = &LineCost{Line: i + 1, Text: tidy(text)}
	}
	for _, line := range r.Lines {
		if line.File == file.Name && line.Line <= len(lines) {
			lines[line.Line-1].Cycles = line.Cycles
		}
	}
	return lines
}

// align pairs the lines of two sources as a diff does, if at least half of the longer one's code is in both.
func align(these, those []*LineCost) (pairs []LinePair, similar bool) {
	texts := func(lines []*LineCost) []string {
		all := make([]string, len(lines))
		for i, line := range lines {
			all[i] = line.Text
		}
		return all
	}
	i, j, shared := 0, 0, 0
	pairUpTo := func(endI, endJ int, changed bool) {
		for i < endI || j < endJ {
			pair := LinePair{Changed: changed}
			if i < endI {
				pair.This, i = these[i], i+1
			}
			if j < endJ {
				pair.Against, j = those[j], j+1
			}
			if pairs = append(pairs, pair); !changed && pair.This.Cycles > 0 {
				shared++
			}
		}
	}
	for _, edit := range lcs.DiffLines(texts(these), texts(those)) {
		pairUpTo(edit.Start, edit.ReplStart, false)
		pairUpTo(edit.End, edit.ReplEnd, true)
	}
	pairUpTo(len(these), len(those), false)
	ran := func(lines []*LineCost) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(l *LineCost) bool { return l.Cycles == 0 }))
	}
	return pairs, shared > 0 && 2*shared >= max(ran(these), ran(those))
}

func hottestSideBySide(this, best *result.Result) []LinePair {
	const most = 8
	these, those := hottestLines(this, most), hottestLines(best, most)
	at := func(lines []*profile.Line, i int) *LineCost {
		if i >= len(lines) {
			return nil
		}
		return &LineCost{lines[i].Line, tidy(lines[i].Text), lines[i].Cycles}
	}
	pairs := make([]LinePair, max(len(these), len(those)))
	for i := range pairs {
		pairs[i] = LinePair{at(these, i), at(those, i), true}
	}
	return pairs
}

// Telling returns up to most of the pairs, in order: those whose cycles differ most, and the other changed ones that ran.
func (d Difference) Telling(most int) []LinePair {
	if !d.Aligned {
		return d.Lines
	}
	var indexes []int
	for i, pair := range d.Lines {
		if pair.Delta() != 0 || pair.Changed && pair.This.cycles() > 0 {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(x, y int) int { return cmp.Compare(magnitude(d.Lines[y].Delta()), magnitude(d.Lines[x].Delta())) })
	var pairs []LinePair
	for _, i := range slices.Sorted(slices.Values(first(indexes, most))) {
		pairs = append(pairs, d.Lines[i])
	}
	return pairs
}

// InContext returns the pairs that differ, with a few around each. An empty pair stands for those left out.
func (d Difference) InContext() []LinePair {
	const around = 3
	var pairs []LinePair
	for i, pair := range d.Lines {
		near := d.Lines[max(0, i-around):min(len(d.Lines), i+around+1)]
		if !slices.ContainsFunc(near, func(p LinePair) bool { return p.Delta() != 0 || p.Changed && p.This.cycles() > 0 }) {
			pair = LinePair{}
		}
		pairs = append(pairs, pair)
	}
	return slices.Compact(pairs)
}
