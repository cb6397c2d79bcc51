package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"perf/internal/core/outcome"
	"perf/internal/result"
	"perf/profile"
)

// Summary writes the verdict, what went wrong, the totals and the hottest code.
func Summary(to Terminal, r *result.Result) error {
	t := &text{terminal: to}
	warnings := r.Log.String()
	// Off a terminal too the streams may be one, and the line break below would come only after the warnings.
	if r.Output != "" && !strings.HasSuffix(r.Output, "\n") && (to.Width > 0 || warnings != "") {
		t.WriteByte('\n')
	}
	t.WriteString(warnings)
	if t.Len() > 0 || r.Output != "" {
		t.WriteByte('\n')
	}
	top := t.Len()
	t.verdict(r)
	if r.Status != outcome.AsmError {
		t.failures(r)
		t.transcript(r)
		t.findings(r)
		t.dumps(r)
		if !isPlainlyWrong(r) {
			t.costs(newView(r))
		}
	}
	t.rubric(r)
	const screenful = 20 // of 24 lines, less the prompt's and the report's
	if strings.Count(t.String()[top:], "\n") > screenful {
		t.recap(r)
	}
	for line := range strings.Lines(r.Hint) {
		t.styled(dim, "%s", strings.TrimSuffix(line, "\n"))
	}
	return t.flush()
}

// isPlainlyWrong reports whether a lab's cases fail, and not for want of cycles. The profile is then beside the point.
func isPlainlyWrong(r *result.Result) bool {
	return len(r.Cases) > 1 && len(r.Failures()) > 0 && r.Status != outcome.Limit
}

func (t *text) costs(v view) {
	t.totals(v)
	t.causes(v)
	t.caches(v.whole)
	t.hotCode(v)
}

// recap repeats the verdict, and where to look first, at the end of a summary whose top has scrolled away.
func (t *text) recap(r *result.Result) {
	t.WriteByte('\n')
	t.styled(verdictStyle(r), "%s: %s", title(r), verdict(r))
	switch failures := shownFailures(r); {
	case len(failures) > 0:
		t.wrapped("The first is %s: %s", failures[0].Name, brief(failures[0].Error))
		for _, suspect := range first(failures[0].Suspects, 1) {
			t.wrapped("Likely cause: %s", brief(suspect.Problem))
		}
	case r.Error != nil && len(r.Failures()) == 0:
		t.wrapped("%s", brief(r.Error))
	}
}

func brief(p *result.Problem) string {
	message, _, _ := strings.Cut(p.Message, "\n")
	if p.Line == 0 || p.Whole {
		return message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, message)
}

func verdictStyle(r *result.Result) lipgloss.Style {
	switch {
	case r.Status != outcome.OK:
		return red
	case r.Undecided():
		return bold
	default:
		return green
	}
}

func (t *text) verdict(r *result.Result) {
	t.styled(verdictStyle(r), "%s: %s", title(r), verdict(r))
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
		if c.Suspects != nil {
			t.styled(bold, "  A check of this case found a likely cause:")
		}
		for _, suspect := range first(c.Suspects, mostSuspects) {
			t.problem(suspect.Problem)
		}
		t.indented(c.Shown)
		t.indented(c.Diff)
		t.line("  replay: %s", replay(r, c))
		t.line("  debug:  %s", debug(r, c))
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
	t.failuresNotShown(r)
}

func (t *text) failuresNotShown(r *result.Result) {
	var hidden, unrun int
	for _, c := range r.Failures() {
		if c.Hidden {
			hidden++
		} else if c.Unrun {
			unrun++
		}
	}
	if unrun > 0 {
		t.line("\nNot run: %s, since three had ended at a limit or a fault.", plural(unrun, "case"))
	}
	if hidden > 0 {
		t.line("\nNot shown: %s that did not pass.", plural(hidden, "hidden case"))
	}
}

// transcript shows both sides of a case that was replayed alone.
func (t *text) transcript(r *result.Result) {
	if len(r.Cases) == 1 && r.Rubric == nil && r.Cases[0].Transcript != "" {
		t.heading("Transcript")
		t.indented(r.Cases[0].Transcript)
	}
}

func (t *text) totals(v view) {
	if v.Metric != nil && len(v.Cases) > 1 {
		t.heading("%s %s, over %s", decimal(v.Metric.Value), v.Metric.Title, plural(v.Metric.Cases, "measured case"))
	}
	for _, figure := range v.Figures {
		t.line("  %s: %s", figure.Name, describeFigure(figure))
	}
	if v.Per != "" {
		t.styled(dim, "The counts below are %s: %s.", v.Per, v.Basis)
	}
	rows := [][]string{{v.Per, "cycles", "instructions", "per instruction", "calls"}}
	row := func(name string, work outcome.Work) {
		perInstruction := fmt.Sprintf("%.2f", ratio(work.Cycles, work.Instructions))
		rows = append(rows, []string{name, v.Of(work.Cycles), v.Of(work.Instructions), perInstruction})
	}
	row("your code", v.Work)
	if v.Library.Instructions > 0 {
		row("library", v.Library)
	}
	for _, f := range v.Functions {
		if f.Library && f.Self > 0 && len(rows) < 8 {
			rows = append(rows, []string{"  " + f.Name, v.Of(f.Self), "", "", v.Of(f.Calls)})
		}
	}
	if len(rows) <= 3 {
		rows[0] = rows[0][:4]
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

func (t *text) hotCode(v view) {
	if len(v.Lines) == 0 {
		return
	}
	rows := [][]string{{"share", "cycles", "count", "line", "source"}}
	for _, line := range hottestLines(v.Result, 8) {
		rows = append(rows, []string{
			percent(line.Cycles, v.Cycles), v.Of(line.Cycles), v.Of(line.Count), place(v.Result, line.File, line.Line), tidy(line.Text),
		})
	}
	t.heading("Hottest lines")
	t.table("rrrrl", rows)
	t.waits(v)
	rows = [][]string{{"share", "cycles", "iterations", "each", "lines", "in"}}
	for _, loop := range first(v.Loops, 3) {
		rows = append(rows, []string{
			percent(loop.Cycles, allCycles(v.Result)), v.Of(loop.Cycles), v.Of(loop.Iterations),
			decimal(ratio(loop.Cycles, loop.Iterations)), loopPlace(v.Result, loop), loop.Function,
		})
	}
	if len(rows) > 1 {
		t.heading("Hottest loops, with what they call")
		t.table("rrrrrl", rows)
	}
	for _, loop := range v.OtherLoops() {
		t.wrapped("In other cases the loop at %s, %s.", loopPlace(v.Result, loop), describeOtherLoop(loop))
	}
}

// waits explains the hottest of the lines that stall.
func (t *text) waits(v view) {
	const most = 3
	stalling := slices.DeleteFunc(hottestLines(v.Result, 8), func(line *profile.Line) bool { return whyStalled(line) == "" })
	for _, line := range first(stalling, most) {
		lost := v.Of(line.Stalls[0].Cycles) + " cycles"
		if lost == "1 cycles" {
			lost = "1 cycle"
		}
		t.styled(dim, "  Line %s loses %s: %s.", place(v.Result, line.File, line.Line), lost, whyStalled(line))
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
