package reports

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/result"
	"perf/profile"
)

// Summary writes the verdict, the totals and the hottest code.
func Summary(to Terminal, r *result.Result) error {
	t := &text{terminal: to}
	if r.Output != "" && !strings.HasSuffix(r.Output, "\n") && to.Width > 0 {
		t.WriteByte('\n')
	}
	t.WriteString(r.Log.String())
	if t.Len() > 0 || r.Output != "" {
		t.WriteByte('\n')
	}
	t.verdict(r)
	if r.Status != outcome.AsmError {
		t.failures(r)
		t.transcript(r)
		t.findings(r)
		t.totals(r)
		t.causes(r)
		t.caches(r)
		t.hotCode(r)
	}
	t.rubric(r)
	return t.flush()
}

func (t *text) verdict(r *result.Result) {
	style := green
	if r.Status != outcome.OK {
		style = red
	} else if r.Undecided() {
		style = bold
	}
	t.styled(style, "%s: %s", title(r), verdict(r))
	t.styled(dim, "%s", strings.Join(setup(r), ", "))
	for _, note := range r.Notes {
		t.line("%s", note)
	}
}

func (t *text) problem(p *result.Problem) {
	if p.Line == 0 || p.Whole {
		t.line("  %s", p.Message)
		return
	}
	t.line("  %s:%d: %s", p.File, p.Line, p.Message)
	t.line("  %5d | %s", p.Line, shorten(strings.TrimRight(p.Text, " \t"), 200))
	for _, line := range circumstances(p) {
		t.line("  %s", line)
	}
	for i, caller := range p.Callers {
		if i == 0 || caller != p.Callers[i-1] {
			t.styled(dim, "  called from %s:%d: %s", caller.File, caller.Line, shorten(tidy(caller.Text), 80))
		}
	}
}

func (t *text) failures(r *result.Result) {
	const shown, named = 2, 6
	if r.Cases == nil && r.Error != nil && !onlyFindings(r) {
		t.WriteByte('\n')
		t.problem(r.Error)
	}
	failures := shownFailures(r)
	for _, c := range first(failures, shown) {
		t.heading("Case %s", c.Name)
		t.problem(c.Error)
		t.indented(c.Shown)
		t.indented(c.Diff)
		t.line("  replay: %s", replay(r, c))
	}
	if rest := failures[min(len(failures), shown):]; len(rest) > 0 {
		var names []string
		for _, c := range first(rest, named) {
			names = append(names, c.Name)
		}
		if len(rest) > named {
			names = append(names, fmt.Sprintf("and %s more", grouped(len(rest)-named)))
		}
		t.line("\nAlso failed: %s.", strings.Join(names, ", "))
	}
	if others := len(r.Failures()) - len(failures); others > 0 {
		t.line("\nNot shown: %s that are hidden, or were not run after three had ended at a limit or a fault.", plural(others, "case"))
	}
}

// transcript shows both sides of a case that was replayed alone.
func (t *text) transcript(r *result.Result) {
	if len(r.Cases) == 1 && r.Rubric == nil && r.Cases[0].Transcript != "" {
		t.heading("Transcript")
		t.indented(r.Cases[0].Transcript)
	}
}

func (t *text) totals(r *result.Result) {
	if r.Metric != nil && len(r.Cases) > 1 {
		t.heading("%s %s, over %s", decimal(r.Metric.Value), r.Metric.Title, plural(r.Metric.Cases, "measured case"))
	}
	for _, figure := range r.Figures {
		t.line("  %s: %s", figure.Name, describeFigure(figure))
	}
	rows := [][]string{{"", "cycles", "instructions", "per instruction", "calls"}}
	row := func(name string, work outcome.Work) {
		perInstruction := fmt.Sprintf("%.2f", ratio(work.Cycles, work.Instructions))
		rows = append(rows, []string{name, grouped(work.Cycles), grouped(work.Instructions), perInstruction})
	}
	if row("your code", r.Work); r.Library.Instructions > 0 {
		row("library", r.Library)
	}
	for _, f := range r.Functions {
		if f.Library && f.Self > 0 && len(rows) < 8 {
			rows = append(rows, []string{"  " + f.Name, grouped(f.Self), "", "", grouped(f.Calls)})
		}
	}
	if len(rows) <= 3 {
		rows[0] = rows[0][:4]
	}
	if len(r.Cases) > 1 {
		rows[0][0] = "all cases"
	}
	if len(r.Cases) > 1 && r.Cases[len(r.Cases)-1].Hidden {
		rows[0][0] = "visible cases"
	}
	t.WriteByte('\n')
	t.table("lrrrr", rows)
}

func describeFigure(figure result.Figure) string {
	if figure.Unit == "" {
		return decimal(figure.Cycles) + " cycles"
	}
	return fmt.Sprintf("%s cycles, %s per %s", decimal(figure.Cycles), decimal(figure.PerUnit), figure.Unit)
}

func (t *text) hotCode(r *result.Result) {
	if len(r.Lines) == 0 {
		return
	}
	rows := [][]string{{"share", "cycles", "count", "line", "source"}}
	for _, line := range hottestLines(r, 8) {
		rows = append(rows, []string{
			percent(line.Cycles, r.Cycles), grouped(line.Cycles), grouped(line.Count), place(r, line.File, line.Line), tidy(line.Text),
		})
	}
	t.heading("Hottest lines")
	t.table("rrrrl", rows)
	t.waits(r)
	if len(r.Loops) == 0 {
		return
	}
	rows = [][]string{{"share", "cycles", "iterations", "each", "lines", "in"}}
	for _, loop := range first(r.Loops, 3) {
		rows = append(rows, []string{
			percent(loop.Cycles, allCycles(r)), grouped(loop.Cycles), grouped(loop.Iterations),
			decimal(ratio(loop.Cycles, loop.Iterations)), loopPlace(r, loop), loop.Function,
		})
	}
	t.heading("Hottest loops, with what they call")
	t.table("rrrrrl", rows)
}

// waits explains the hottest of the lines that stall.
func (t *text) waits(r *result.Result) {
	const most = 3
	stalling := slices.DeleteFunc(hottestLines(r, 8), func(line *profile.Line) bool { return whyStalled(line) == "" })
	for _, line := range first(stalling, most) {
		t.styled(dim, "  Line %s loses %s: %s.", place(r, line.File, line.Line), plural(line.Stalls[0].Cycles, "cycle"), whyStalled(line))
	}
}

func (t *text) rubric(r *result.Result) {
	if len(r.Rubric) == 0 {
		return
	}
	rows := [][]string{{"points", "of", "item", ""}}
	for _, mark := range r.Rubric {
		rows = append(rows, []string{markPoints(mark), mark.MaxPoints.String(), mark.Name, tidy(mark.Message)})
	}
	t.heading("%s", scoreLine(r.Rubric))
	t.table("rrll", rows)
}

func markPoints(mark result.Mark) string {
	if mark.Open() {
		return "?"
	}
	return mark.Points.String()
}
