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

func viewSources(r *result.Result) []sourceView {
	ran := map[result.Place]*profile.Line{}
	var hottest uint64
	for _, line := range r.Lines {
		ran[result.Place{File: line.File, Line: line.Line}], hottest = line, max(hottest, line.Cycles)
	}
	var views []sourceView
	for _, file := range r.Profile.Files {
		if !slices.Contains(file.Code, true) && (r.Error == nil || r.Error.File != file.Name) {
			continue // only data or definitions
		}
		f := len(views)
		var rows strings.Builder
		for i, text := range file.Text {
			here := result.Place{File: file.Name, Line: i + 1}
			class := ""
			if r.Error != nil && !r.Error.Whole && r.Error.File == here.File && r.Error.Line == here.Line {
				class = " blamed"
			}
			if line := ran[here]; line != nil {
				writeRanLine(&rows, anchor(f, i+1), class, line, r.Cycles, hottest)
				writeAdvice(&rows, r.Advice, here)
				continue
			}
			count := ""
			if file.Code[i] {
				count, class = "0", class+" unrun"
			}
			fmt.Fprintf(&rows, `<div class="row%s" id="%s"><i>%d</i><b class="count">%s</b><b></b><b class="share"></b><code>%s</code></div>`+"\n",
				class, anchor(f, i+1), i+1, count, escape(text))
		}
		views = append(views, sourceView{file.Name, template.HTML(rows.String())}) //nolint:gosec // escaped above
	}
	if line := ran[result.Place{}]; line != nil {
		var rows strings.Builder
		writeRanLine(&rows, anchor(len(views), 0), "", line, r.Cycles, hottest)
		views = append(views, sourceView{"", template.HTML(rows.String())}) //nolint:gosec // likewise
	}
	return views
}

func writeRanLine(rows *strings.Builder, id, class string, line *profile.Line, whole, hottest uint64) {
	const mostInstructions = 200
	heat := math.Pow(ratio(line.Cycles, hottest), 0.7) // lifts the warm lines a little, so that they show beside the hottest
	fmt.Fprintf(rows, `<details id="%s"><summary class="row%s" style="--heat:%.3f"><i>%d</i><b class="count">%s</b>`+
		`<b class="cycles">%s</b><b class="share">%s</b><code>%s%s</code></summary>`+
		`<table class="why"><tr><th>address<th>instruction<th class="n">count<th class="n">cycles<th class="n">each<th>why`,
		id, class, heat, line.Line, grouped(line.Count), grouped(line.Cycles), percent(line.Cycles, whole), escape(line.Text), stallNote(line))
	for _, in := range first(line.Code, mostInstructions) {
		fmt.Fprintf(rows, `<tr><td><code title="%x">%x</code><td><code>%s</code><td class="n">%s<td class="n">%s<td class="n">%s<td>%s`,
			in.Bytes, in.Address, escape(in.Text), grouped(in.Count), grouped(in.Cycles), decimal(ratio(in.Cycles, in.Count)), escape(why(in)))
	}
	rows.WriteString("</table></details>\n")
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
