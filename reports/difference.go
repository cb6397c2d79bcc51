package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"perf/internal/result"
	"perf/profile"
)

// difference says where a correct implementation's cycles differ from the best one's.
type difference struct {
	Name      string         `json:"name"`
	Against   string         `json:"against"`
	Functions []functionPair `json:"functions"`
	Aligned   bool           `json:"aligned"` // the lines are a diff; otherwise each side's hottest, unrelated
	Lines     []linePair     `json:"lines"`
}

// functionPair is a function's own cycles on each side.
type functionPair struct {
	Name    string `json:"name"`
	Cycles  uint64 `json:"cycles"`
	Against uint64 `json:"against"`
}

// linePair is a line of each side. One is missing where the other was added.
type linePair struct {
	This    *lineCost `json:"this,omitempty"`
	Against *lineCost `json:"against,omitempty"`
	Changed bool      `json:"changed"`
}

// lineCost is a line and its cycles.
type lineCost struct {
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Cycles uint64 `json:"cycles"`

	statement string // the text without its comment, if it ran
}

func differ(name, against string, this, best *result.Result) difference {
	d := difference{Name: name, Against: against}
	pairOf := func(name string) *functionPair {
		i := slices.IndexFunc(d.Functions, func(p functionPair) bool { return p.Name == name })
		if i < 0 {
			i, d.Functions = len(d.Functions), append(d.Functions, functionPair{Name: name})
		}
		return &d.Functions[i]
	}
	for _, f := range this.Functions {
		pairOf(f.Name).Cycles += f.Self
	}
	for _, f := range best.Functions {
		pairOf(f.Name).Against += f.Self
	}
	slices.SortStableFunc(d.Functions, func(x, y functionPair) int { return cmp.Compare(magnitude(y.Delta()), magnitude(x.Delta())) })
	these, those := linesOf(this), linesOf(best)
	if these == nil || those == nil {
		these, those = statementsOf(this), statementsOf(best)
	}
	d.Lines, d.Aligned = align(these, those)
	if !d.Aligned {
		d.Lines = hottestSideBySide(this, best)
	}
	return d
}

// Delta is how many more cycles this side spends.
func (p functionPair) Delta() int { return int(p.Cycles) - int(p.Against) }

// Delta is how many more cycles this side spends.
func (p linePair) Delta() int { return p.This.cycles() - p.Against.cycles() }

func (l *lineCost) cycles() int {
	if l == nil {
		return 0
	}
	return int(l.Cycles)
}

func magnitude(n int) int { return max(n, -n) }

// linesOf returns every line of a result's first file.
func linesOf(r *result.Result) []*lineCost {
	file := r.Profile.File(strings.Join(first(r.Files, 1), ""))
	if file == nil {
		return nil
	}
	lines := make([]*lineCost, len(file.Text))
	for i, text := range file.Text {
		lines[i] = &lineCost{Line: i + 1, Text: tidy(text)}
	}
	for _, line := range r.Lines {
		if line.File == file.Name && line.Line >= 1 && line.Line <= len(lines) {
			lines[line.Line-1].Cycles = line.Cycles
			lines[line.Line-1].statement = line.Statement
		}
	}
	return lines
}

// statementsOf returns the lines of the first file that ran, which is all that a saved result has of it.
func statementsOf(r *result.Result) (lines []*lineCost) {
	for _, line := range r.Lines {
		if line.Statement != "" && slices.Contains(first(r.Files, 1), line.File) {
			lines = append(lines, &lineCost{line.Line, tidy(line.Statement), line.Cycles, line.Statement})
		}
	}
	return lines
}

// align pairs the lines of two sources as a diff does, if at least half of the longer one's code is in both.
func align(these, those []*lineCost) (pairs []linePair, similar bool) {
	texts := func(lines []*lineCost) []string {
		all := make([]string, len(lines))
		for i, line := range lines {
			all[i] = line.Text
		}
		return all
	}
	i, j, shared := 0, 0, 0
	pairUpTo := func(endI, endJ int, changed bool) {
		for i < endI || j < endJ {
			pair := linePair{Changed: changed}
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
	ran := func(lines []*lineCost) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(l *lineCost) bool { return l.Cycles == 0 }))
	}
	return pairs, shared > 0 && 2*shared >= max(ran(these), ran(those))
}

func hottestSideBySide(this, best *result.Result) []linePair {
	const most = 8
	these, those := hottestLines(this, most), hottestLines(best, most)
	at := func(lines []*profile.Line, i int) *lineCost {
		if i >= len(lines) {
			return nil
		}
		return &lineCost{lines[i].Line, tidy(lines[i].Text), lines[i].Cycles, lines[i].Statement}
	}
	pairs := make([]linePair, max(len(these), len(those)))
	for i := range pairs {
		pairs[i] = linePair{at(these, i), at(those, i), true}
	}
	return pairs
}

// Salient returns up to most of the pairs, in order: those whose cycles differ most, and the other changed ones that ran.
func (d difference) Salient(most int) []linePair {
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
	var pairs []linePair
	for _, i := range slices.Sorted(slices.Values(first(indexes, most))) {
		pairs = append(pairs, d.Lines[i])
	}
	return pairs
}

// InContext returns the pairs that differ, with a few around each. An empty pair stands for those left out.
func (d difference) InContext() []linePair {
	const around = 3
	var pairs []linePair
	for i, pair := range d.Lines {
		near := d.Lines[max(0, i-around):min(len(d.Lines), i+around+1)]
		if !slices.ContainsFunc(near, func(p linePair) bool { return p.Delta() != 0 || p.Changed && p.This.cycles() > 0 }) {
			pair = linePair{}
		}
		pairs = append(pairs, pair)
	}
	return slices.Compact(pairs)
}
