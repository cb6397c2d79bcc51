package submission

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"perf/internal/core/machine"
	"perf/internal/result"
	"perf/internal/source"
	"perf/internal/tool/grade/intake"
)

// brief bounds what a student's text can add to the class's files.
func brief(text string) string { return fmt.Sprintf("%.400s", source.Printable(text)) }

func (g *Graded) record(r *result.Result) {
	failures := r.Failures()
	g.Result, g.Status, g.Rubric, g.Cases, g.Passed = r, r.Status, r.Rubric, len(r.Cases), len(r.Cases)-len(failures)
	g.Unsure, g.Undecided = result.Unsure(r.Cases), r.Undecided()
	g.CodeBytes, g.Compiler = r.CodeBytes, r.Compiler
	if r.CodeBytes > 0 {
		g.CodeSHA256 = r.CodeSHA256
	}
	for i, c := range r.Cases {
		if !c.Passed && !c.Unrun && !c.Hidden { // which of the hidden ones failed is withheld
			g.Failed.Add(i)
		}
	}
	for i, mark := range g.Rubric {
		g.Rubric[i].Message = brief(mark.Message)
	}
	if r.Error != nil {
		g.Error = &result.Problem{Place: result.Place{File: brief(r.Error.File), Line: r.Error.Line}, Message: brief(r.Error.Message)}
	}
	if len(failures) > 0 && !failures[0].Hidden {
		g.FailedCase = failures[0].Name
	}
	if r.Status == machine.OK && r.Metric != nil && g.Unsure == 0 { // a game that the lab gave up on is cheap
		g.Metric = &result.Metric{Name: r.Metric.Name, Title: r.Metric.Title, Value: r.Metric.Value, Cases: r.Metric.Cases}
	}
	g.doubt(limitDoubt(failures))
	for _, note := range r.Notes {
		g.doubt(note)
	}
}

// limitDoubt calls for a person wherever a limit, and no wrong answer, ended a case: the limit may be too tight.
func limitDoubt(failures []*result.Case) string {
	switch {
	case slices.ContainsFunc(failures, func(c *result.Case) bool { return c.Slow }):
		return "is slow, not endless: it ends when it is given more cycles than the lab's max_cycles"
	case slices.ContainsFunc(failures, func(c *result.Case) bool { return c.Status == machine.Limit }):
		return "was stopped at a limit: it may be endless, or only very slow"
	default:
		return ""
	}
}

// account gives every file its fate. Those that were used are kept under their names from the main file's folder.
func (g *Graded) account(files *intake.Files, chosen []string, opened map[string]bool) {
	const mostListed = 100
	fates, top := maps.Clone(files.Problems), ""
	if len(chosen) > 0 {
		top = path.Dir(chosen[0]) + "/"
	}
	g.Used = map[string][]byte{}
	for name, data := range files.Data {
		switch {
		case slices.Contains(chosen, name):
			fates[name] = "graded"
		case opened[name]:
			fates[name] = "included"
		default:
			fates[name] = "not used"
			continue
		}
		g.Used[strings.TrimPrefix(name, top)] = data
	}
	for _, name := range chosen {
		g.Sources = append(g.Sources, brief(strings.TrimPrefix(name, top)))
	}
	unlisted := 0
	for _, name := range slices.Sorted(maps.Keys(fates)) {
		if len(g.Files) >= mostListed && !opened[name] {
			unlisted++
			continue
		}
		g.Files = append(g.Files, result.File{Name: brief(name), Fate: brief(fates[name])})
		if problem := files.Problems[name]; problem != "" && len(chosen) > 0 {
			g.doubt(brief(name + ": " + problem))
		}
	}
	if unlisted > 0 {
		g.Files = append(g.Files, result.File{Name: fmt.Sprint(unlisted, " more"), Fate: "not used"})
	}
}
