package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"perf/internal/core/outcome"
	"perf/reports/internal/chart"
)

// Headline says who won, and by how much over the next and over the last.
func (c *ranking) Headline() string {
	best := c.Standings[0]
	switch {
	case !best.Correct:
		return "None is correct"
	case len(c.Differences) == 0:
		return "Only " + best.Name + " is correct"
	}
	next, last := c.Standings[1], c.Standings[len(c.Differences)]
	tie := fmt.Sprintf("%s and %s cost the same", best.Name, next.Name)
	lead := fmt.Sprintf("%s is fastest: %s takes %s the cycles", best.Name, next.Name, next.Times())
	switch {
	case len(c.Differences) > 2:
		return headlineOfMany(c.Standings[:len(c.Differences)+1])
	case last.Cost == best.Cost:
		return tie
	case next.Cost == best.Cost:
		return fmt.Sprintf("%s; %s takes %s the cycles", tie, last.Name, last.Times())
	case len(c.Differences) == 1:
		return lead
	default:
		return fmt.Sprintf("%s, and %s %s", lead, last.Name, last.Times())
	}
}

// headlineOfMany counts the correct implementations that there is no room to name.
func headlineOfMany(correct []standing) string {
	best := correct[0]
	tied := slices.IndexFunc(correct, func(s standing) bool { return s.Cost != best.Cost })
	if tied < 0 {
		return fmt.Sprintf("All %d that are correct cost the same", len(correct))
	}
	lead := best.Name + " is fastest"
	if tied > 1 {
		lead = fmt.Sprintf("%s and %s are fastest", best.Name, plural(tied-1, "other"))
	}
	slower := correct[tied:]
	if len(slower) == 1 {
		return fmt.Sprintf("%s: %s takes %s the cycles", lead, slower[0].Name, slower[0].Times())
	}
	ratios := slices.Compact([]string{slower[0].Times(), slower[len(slower)-1].Times()})
	return fmt.Sprintf("%s: the other %d take %s the cycles", lead, len(slower), strings.Join(ratios, " to "))
}

// Unit is that of all the counts that are shown.
func (c *ranking) Unit() unit { return c.Standings[0].view.unit }

// Shown is the differences, in that unit.
func (c *ranking) Shown() []difference { return c.shown }

// Instructions is how many it runs, in the comparison's unit.
func (s standing) Instructions() string { return s.view.Of(s.view.Instructions) }

// Times is the ratio to the best.
func (s standing) Times() string { return times(s.Ratio, 2) }

// Reason explains why an implementation is not ranked.
func (s standing) Reason() string {
	r := s.Result
	switch {
	case r.Undecided():
		return "the lab could not judge it"
	case r.Status == outcome.OK:
		return "it " + s.Flaw + " than the first program that ran to its end, and there is no lab to say which is right"
	case r.Error.Line > 0 && !r.Error.Whole:
		return fmt.Sprintf("%s:%d: %s", r.Error.File, r.Error.Line, r.Error.Message)
	case len(r.Failures()) > 0: // a judge can fail a program whose cases all pass
		return fmt.Sprintf("%s, first %s: %s", verdict(r), r.Failures()[0].Name, r.Error.Message)
	default:
		return r.Error.Message
	}
}

// Summarize writes the comparison for a terminal.
func (c *Comparison) Summarize(to Terminal) error { return c.ranked.summarize(to) }

func (c *ranking) summarize(to Terminal) error {
	t := &text{terminal: to}
	t.styled(bold, "%s", c.Headline())
	t.styled(dim, "%s", strings.Join(c.Setup(), ", "))
	if unit := c.Unit(); unit.Per != "" {
		t.styled(dim, "Instructions, functions and lines are %s: %s.", unit.Per, unit.Basis)
	}
	t.WriteByte('\n')
	rows := [][]string{{"", "", c.Measure, "ratio", "instructions", "bytes"}}
	brief := c.numbered()
	for i, s := range c.Standings {
		if brief != c {
			s.Name = brief.Standings[i].Name + " " + s.Name
		}
		if r := s.Result; s.Correct {
			rows = append(rows, []string{s.Name, "correct", decimal(s.Cost), s.Times(), s.Instructions(), grouped(r.CodeBytes)})
		} else {
			rows = append(rows, []string{s.Name, s.Flaw})
		}
	}
	t.table("llrrrr", rows)
	for _, s := range c.Standings {
		if !s.Correct {
			t.line("\n%s is not ranked: %s", s.Name, s.Reason())
		}
	}
	if rows := brief.Causes(); rows != nil && (len(rows[0]) <= mostColumns || tableWidth(rows) < tableWidth(transposed(rows))) {
		t.WriteByte('\n')
		t.table("l"+strings.Repeat("r", len(rows[0])-1), rows)
	} else if rows != nil {
		t.WriteByte('\n')
		t.table("l"+strings.Repeat("r", len(rows)-1), transposed(rows))
	}
	for _, d := range first(brief.shown, 3) {
		t.difference(d, c.Unit())
	}
	return t.flush()
}

// numbered returns the ranking with places for names, if the names are too long to head columns, and otherwise itself.
func (c *ranking) numbered() *ranking {
	const longestName = 32
	if !slices.ContainsFunc(c.Standings, func(s standing) bool { return lipgloss.Width(s.Name) > longestName }) {
		return c
	}
	place := func(i int) string { return "#" + strconv.Itoa(i+1) }
	brief := &ranking{Standings: slices.Clone(c.Standings), shown: slices.Clone(c.shown)}
	for i := range brief.Standings {
		brief.Standings[i].Name = place(i)
	}
	for i := range brief.shown {
		brief.shown[i].Name, brief.shown[i].Against = place(i+1), place(0)
	}
	return brief
}

func tableWidth(rows [][]string) (width int) {
	for _, column := range transposed(rows) {
		width += len("  ") + lipgloss.Width(strings.Join(column, "\n"))
	}
	return width
}

// mostColumns is how many implementations, and the causes' names, fit side by side in a terminal.
const mostColumns = 4

// Causes is the table of work and stalls, or nil.
func (c *ranking) Causes() [][]string { return causeTable(c.Standings) }

func transposed(rows [][]string) [][]string {
	columns := make([][]string, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			columns[i] = append(columns[i], cell)
		}
	}
	return columns
}

// Setup lists what all the results depend on alike, and says if their systems differ.
func (c *ranking) Setup() []string {
	var shared []string
	for _, fact := range setup(c.series[0].Result) {
		if !slices.ContainsFunc(c.series, func(s Series) bool { return !slices.Contains(setup(s.Result), fact) }) {
			shared = append(shared, fact)
		}
	}
	if dialects := c.unlikeSystems(); dialects != nil {
		shared = append(shared, "run in different dialects ("+strings.Join(dialects, ", ")+"): give --dialect to count them alike")
	}
	return shared
}

// unlikeSystems lists the dialects if there are several and one has a system of its own, whose cycles are then in the totals.
func (c *ranking) unlikeSystems() (dialects []string) {
	for _, s := range c.series {
		if s.Dialect != "" && s.ISA == c.series[0].ISA && !slices.Contains(dialects, s.Dialect) {
			dialects = append(dialects, s.Dialect)
		}
	}
	if len(dialects) < 2 || !slices.ContainsFunc(c.series, func(s Series) bool { return s.Farewell != "" }) {
		return nil
	}
	return dialects
}

func (t *text) difference(d difference, unit unit) {
	t.heading("%s against %s, in %s", d.Name, d.Against, unit.Named("cycles"))
	rows := [][]string{{"difference", d.Name, d.Against, "function"}}
	for _, f := range first(d.Functions, 5) {
		rows = append(rows, []string{unit.Change(f.Delta()), unit.Of(f.Cycles), unit.Of(f.Against), f.Name})
	}
	t.table("rrrl", rows)

	rows = [][]string{{"difference", "cycles", "line", d.Name, "cycles", "line", d.Against}}
	side := func(l *lineCost) []string {
		if l == nil {
			return []string{"", "", ""}
		}
		return []string{unit.Of(l.Cycles), strconv.Itoa(l.Line), shorten(tidy(cmp.Or(l.statement, l.Text)), 40)}
	}
	for _, pair := range d.Salient(10) {
		rows = append(rows, append(append([]string{unit.Change(pair.Delta())}, side(pair.This)...), side(pair.Against)...))
	}
	if len(rows) == 1 {
		return
	}
	if t.WriteByte('\n'); d.Aligned {
		t.table("rrrlrrl", rows)
		return
	}
	for i := range rows {
		rows[i] = rows[i][1:]
	}
	t.styled(dim, "  The sources are not alike, so these are the hottest lines of each.")
	t.table("rrlrrl", rows)
}

// Page writes the comparison as a web page.
func (c *Comparison) Page(w io.Writer) error {
	// Without a lab the first program sets the right answer, so the order can change only if all are right.
	series := slices.Clone(c.ranked.series)
	if c.AllCorrect() {
		slices.SortStableFunc(series, func(x, y Series) int { return cmp.Compare(cost(x.Result), cost(y.Result)) })
	}
	figure, err := Plot(series, PlotOptions{})
	if err != nil {
		return err
	}
	return render(w, "compare.html", struct {
		*ranking
		Bars *chart.Chart
	}{c.ranked, figure.chart})
}

// sideOf is what the template "side" is given.
type sideOf struct {
	Line *lineCost
	Unit unit
}

// Side pairs a line with the unit.
func (c *ranking) Side(line *lineCost) sideOf { return sideOf{line, c.Unit()} }
