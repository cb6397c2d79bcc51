package lab

import (
	"fmt"
	"path/filepath"

	"go.starlark.net/starlark"

	"perf/internal/result"
)

// Submission is a program as the judge of an item sees it.
type Submission struct {
	Files     []string
	Warnings  []result.Problem
	Code      Code
	Assembled bool
	Cases     []*result.Case // the item's
	Notes     map[*result.Case]Notes
}

// HasJudge reports whether a script marks the item.
func (it *Item) HasJudge() bool { return it.judge != nil }

// Judge asks the script for the item's mark.
func (it *Item) Judge(s Submission) (result.Mark, error) {
	answer, err := callScript(it.judge, it.describe(s))
	mark, ok := unwrap[result.Mark](answer)
	if err == nil && (!ok || mark.Points > it.Points) {
		err = fmt.Errorf("%s: the judge of %q must return for_person(...) or a mark(...) of at most %s", it.Place, it.Name, it.Points)
	}
	return mark, err
}

func (it *Item) describe(s Submission) starlark.Value {
	var files, warnings []string
	for _, file := range s.Files {
		files = append(files, filepath.Base(file))
	}
	for _, warning := range s.Warnings {
		warnings = append(warnings, warning.Message)
	}
	outcomes := make([]starlark.Value, len(s.Cases))
	for i, c := range s.Cases {
		outcomes[i] = record("outcome", starlark.StringDict{
			"name":    starlark.String(c.Name),
			"group":   starlark.String(c.Group),
			"status":  starlark.String(c.Status),
			"passed":  starlark.Bool(c.Passed),
			"unsure":  starlark.Bool(c.Unsure),
			"unrun":   starlark.Bool(c.Unrun),
			"credit":  starlark.Float(float64(c.Earned()) / float64(result.Point)),
			"message": starlark.String(c.Message),
			"cycles":  starlark.MakeUint64(c.AllCycles()),
			"notes":   orNone(s.Notes[c].value),
		})
	}
	return record("submission", starlark.StringDict{
		"files":     texts(files),
		"sources":   builtin(s.Code.sources).named("sources"),
		"warnings":  texts(warnings),
		"assembled": starlark.Bool(s.Assembled),
		"cases":     starlark.NewList(outcomes),
		"points":    starlark.Float(float64(it.Points) / float64(result.Point)),
	})
}
