package reports

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/profile"
	"perf/reports/internal/chart"
)

// page is what the template of a report is given.
type page struct {
	*result.Result
	Messages      string
	TopLoops      []*profile.Loop
	TopFunctions  []*profile.Function
	Flames        []flame
	Kinds         *chart.Chart
	ByCause       *chart.Chart
	Rounds        []roundView
	CacheView     *cacheView
	Mispredicting []*profile.Line
	Spread        *chart.Chart
	Costliest     []*result.Case
	Failing       []*result.Case
	NotShown      int
	ToJudge       []*result.Case
	Heat          *heatMap
	Sources       []sourceView
	Graded        bool // the rubric is shown above, with what people have added
}

// Page writes the report: one file that needs no network and no script.
func Page(w io.Writer, r *result.Result) error { return render(w, "report.html", newPage(r)) }

func newPage(r *result.Result) *page {
	const mostCases = 12
	p := &page{
		Result: r, Messages: r.Log.String(), TopLoops: first(r.Loops, 6), TopFunctions: first(r.Functions, 20),
		Flames: flames(r.Profile.Roots, allCycles(r), allCycles(r)), Sources: viewSources(r),
	}
	p.showFailures(mostCases)
	visible := slices.DeleteFunc(slices.Clone(r.Cases), func(c *result.Case) bool { return c.Hidden || c.Unrun })
	if slices.ContainsFunc(r.Rubric, func(m result.Mark) bool { return m.ForPerson }) {
		p.ToJudge = slices.DeleteFunc(slices.Clone(visible), func(c *result.Case) bool { return !c.Passed || c.Transcript == "" })
		slices.SortStableFunc(p.ToJudge, func(x, y *result.Case) int { return cmp.Compare(len(y.Message), len(x.Message)) })
		p.ToJudge = first(p.ToJudge, mostCases)
	}
	slices.SortStableFunc(visible, func(x, y *result.Case) int { return cmp.Compare(y.AllCycles(), x.AllCycles()) })
	p.Costliest = first(visible, mostCases)
	if r.Cycles > 0 {
		p.Kinds = kindsChart(r)
		p.ByCause = causesChart(r)
	}
	p.Rounds = viewRounds(r)
	p.CacheView = viewCaches(r)
	p.Mispredicting = mispredictedLines(r)
	if cycles := measuredCycles(r); len(cycles) > mostCases {
		p.Spread = chart.Histogram(cycles, nil, "cycles, library included", "measured cases")
	}
	if r.Screen != nil && slices.ContainsFunc(r.Screen.Writes, func(n uint32) bool { return n > 0 }) {
		p.Heat = newHeatMap(r.Screen)
	}
	return p
}

// showFailures picks a case for every item that lost points, and then others up to a number.
func (p *page) showFailures(most int) {
	var cited, others []*result.Case
	for _, c := range variedFirst(shownFailures(p.Result)) {
		if len(p.CostBy(c)) > 0 {
			cited = append(cited, c)
		} else {
			others = append(others, c)
		}
	}
	p.Failing = slices.Concat(cited, first(others, max(0, most-len(cited))))
	p.NotShown = len(p.Failures()) - len(p.Failing)
}

// CostBy names the items whose loss a case is cited for.
func (p *page) CostBy(c *result.Case) (items []string) {
	for _, mark := range p.Rubric {
		if mark.Case == c.Name && c.Name != "" {
			items = append(items, mark.Name)
		}
	}
	return items
}

// variedFirst brings forward the first case of each group, so that the few that are shown are not all of one mistake.
func variedFirst(cases []*result.Case) []*result.Case {
	var firsts, rest []*result.Case
	seen := map[string]bool{}
	for _, c := range cases {
		if seen[c.Group] {
			rest = append(rest, c)
		} else {
			firsts, seen[c.Group] = append(firsts, c), true
		}
	}
	return append(firsts, rest...)
}

// Hidden counts the cases that the page says nothing of.
func (p *page) Hidden() int {
	return len(slices.DeleteFunc(slices.Clone(p.Cases), func(c *result.Case) bool { return !c.Hidden }))
}

func kindsChart(r *result.Result) *chart.Chart {
	var rows []chart.Bar
	for _, class := range r.Classes {
		part := chart.Part{Length: float64(class.Cycles)}
		for _, known := range classColors {
			if known.name == class.Name {
				part.Color = chart.Color(known.rgb)
			}
		}
		rows = append(rows, chart.Bar{Label: class.Name, Parts: []chart.Part{part}, Value: grouped(class.Cycles), Note: percent(class.Cycles, r.Cycles)})
	}
	return chart.Bars(rows, "cycles of your code")
}

// Drew reports whether the program used the screen. One that services draw on has no count of writes.
func (p *page) Drew() bool {
	return p.Heat != nil || p.Screen != nil && p.Screen.Writes == nil && p.ScreenSHA256 != ""
}

// Anchor names a line of the source, for links.
func (p *page) Anchor(file string, line int) string {
	return anchor(slices.IndexFunc(p.Sources, func(s sourceView) bool { return s.Name == file }), line)
}

// Transcript is output as a page can show it.
func (*page) Transcript(text string) string {
	const longest = 16 << 10
	if len(text) > longest {
		text = text[:longest] + "\n… and more, not shown"
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}
