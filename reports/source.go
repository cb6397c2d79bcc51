package reports

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/source"
	"perf/profile"
)

// sourceView is an annotated file. Its rows are written here, since a template takes too long over thousands of them.
type sourceView struct {
	Name string
	Rows template.HTML
}

func anchor(file, line int) string { return fmt.Sprintf("f%dl%d", file, line) }

func escape(text string) string { return html.EscapeString(source.Printable(text)) }

func linesByPlace(r *result.Result) map[result.Place]*profile.Line {
	lines := map[result.Place]*profile.Line{}
	for _, line := range r.Lines {
		lines[result.Place{File: line.File, Line: line.Line}] = line
	}
	return lines
}

// sourceWriter writes the rows of a view's files.
type sourceWriter struct {
	view
	strings.Builder
	ran, ranElsewhere map[result.Place]*profile.Line // in the view's cases, and in any
	hottest           uint64
}

func viewSources(v view) (views []sourceView) {
	w := &sourceWriter{view: v, ran: linesByPlace(v.Result), ranElsewhere: linesByPlace(v.whole)}
	for _, line := range v.Lines {
		w.hottest = max(w.hottest, line.Cycles)
	}
	finish := func(name string) {
		views = append(views, sourceView{name, template.HTML(w.String())}) //nolint:gosec // escaped as it was written
		w.Reset()
	}
	for _, file := range v.Profile.Files {
		if !slices.Contains(file.Code, true) && (v.Error == nil || v.Error.File != file.Name) {
			continue // only data or definitions
		}
		for i := range file.Text {
			w.writeLine(anchor(len(views), i+1), file, i+1)
		}
		finish(file.Name)
	}
	if line := w.ran[result.Place{}]; line != nil {
		w.writeRanLine(anchor(len(views), 0), "", line)
		finish("")
	}
	return views
}

func (w *sourceWriter) writeLine(id string, file *profile.File, number int) {
	here := result.Place{File: file.Name, Line: number}
	class, count := "", ""
	if w.Error != nil && !w.Error.Whole && w.Error.File == here.File && w.Error.Line == here.Line {
		class = " blamed"
	}
	defer writeAdvice(&w.Builder, w.Advice, here)
	switch {
	case w.ran[here] != nil:
		w.writeRanLine(id, class, w.ran[here])
		return
	case w.ranElsewhere[here] != nil:
		count = "–"
	case file.Code[number-1]:
		count, class = "0", class+" unrun"
	}
	fmt.Fprintf(w, `<div class="row%s" id="%s"><i>%d</i><b class="count">%s</b><b></b><b class="share"></b><code>%s</code></div>`+"\n",
		class, id, number, count, escape(file.Text[number-1]))
}

func (w *sourceWriter) writeRanLine(id, class string, line *profile.Line) {
	const mostInstructions = 200
	heat := math.Pow(ratio(line.Cycles, w.hottest), 0.7) // lifts the warm lines a little, so that they show beside the hottest
	fmt.Fprintf(w, `<details id="%s"><summary class="row%s" style="--heat:%.3f"><i>%d</i><b class="count">%s</b>`+
		`<b class="cycles">%s</b><b class="share">%s</b><code>%s%s</code></summary>`+
		`<table class="why"><tr><th class="minor">address<th>instruction<th class="n minor">count<th class="n minor">cycles<th class="n">each<th>why`,
		id, class, heat, line.Line, escape(w.Of(line.Count)), escape(w.Of(line.Cycles)), percent(line.Cycles, w.Cycles),
		escape(line.Text), stallNote(line))
	for _, in := range first(line.Code, mostInstructions) {
		fmt.Fprintf(w, `<tr><td class="minor"><code title="%x">%x</code><td><code>%s</code>`+
			`<td class="n minor">%s<td class="n minor">%s<td class="n">%s<td>%s`,
			in.Bytes, in.Address, escape(in.Text), escape(w.Of(in.Count)), escape(w.Of(in.Cycles)),
			decimal(ratio(in.Cycles, in.Count)), escape(why(in)))
	}
	w.WriteString("</table></details>\n")
}

func stallNote(line *profile.Line) string {
	if why := whyStalled(line); why != "" {
		return `<span class="stall">` + escape(why) + `</span>`
	}
	return ""
}

// why spells out an instruction's mean cost as a sum of its causes.
func why(in *profile.Instruction) string {
	var terms []string
	for _, cause := range in.Causes {
		if !cause.IsStall() {
			terms = append(terms, decimal(ratio(cause.Cycles, in.Count))+" "+cause.Name)
		}
	}
	for _, stall := range in.Stalls {
		terms = append(terms, decimal(ratio(stall.Cycles, in.Count))+" "+describeStall(stall, in.File))
	}
	return strings.Join(terms, " + ")
}
