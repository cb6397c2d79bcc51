package lab

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/result"
)

// item is one line of a rubric.
type item struct {
	name      string
	points    result.Points
	groups    []string
	partial   bool
	judge     starlark.Callable
	forPerson string
}

func asPoints(v starlark.Value) (result.Points, error) {
	const most = 1e6
	number, ok := starlark.AsFloat(v)
	if !ok || !(number >= 0 && number <= most) {
		return 0, fmt.Errorf("%s is not a number of points", v)
	}
	return result.PointsOf(number), nil
}

func newItem(c call) (starlark.Value, error) {
	it := &item{partial: true}
	var points, groups starlark.Value
	if err := c.unpack(
		"name", &it.name, "points", &points, "groups?", &groups, "partial?", &it.partial, "judge??", &it.judge, "for_person?", &it.forPerson,
	); err != nil {
		return nil, err
	}
	var errs [2]error
	it.points, errs[0] = asPoints(points)
	it.groups, errs[1] = each(groups, "groups", asText)
	return wrap(c, it, it.judge), errors.Join(errs[:]...)
}

func newMark(c call) (starlark.Value, error) {
	var m result.Mark
	var points starlark.Value
	err := c.unpack("points", &points, "message?", &m.Message)
	if err == nil {
		m.Points, err = asPoints(points)
	}
	return wrap(c, m), err
}

func newForPerson(c call) (starlark.Value, error) {
	m := result.Mark{ForPerson: true}
	err := c.unpack("message", &m.Message)
	return wrap(c, m), err
}

// Marks applies the rubric to a result that has all of the lab's cases, or that did not assemble and has no session.
func (l *Lab) Marks(r *result.Result, session *Session) ([]result.Mark, error) {
	marks := make([]result.Mark, len(l.rubric))
	for i, it := range l.rubric {
		cases := inGroups(r.Cases, it.groups)
		switch {
		case it.judge != nil:
			answer, err := l.callScript(it.judge, describeSubmission(r, it, cases, session))
			if err != nil {
				return nil, err
			}
			var ok bool
			if marks[i], ok = unwrap[result.Mark](answer); !ok || marks[i].Points > it.points {
				return nil, fmt.Errorf("%s: the judge of %q must return for_person(...) or a mark(...) of at most %s",
					l.pathOf(scriptName), it.name, it.points)
			}
		case it.forPerson != "":
			marks[i] = result.Mark{ForPerson: true, Message: it.forPerson}
		default:
			marks[i] = it.byCases(cases)
		}
		marks[i].Name, marks[i].MaxPoints = it.name, it.points
	}
	return marks, nil
}

func (it *item) byCases(cases []*result.Case) result.Mark {
	if len(cases) == 0 {
		return result.Mark{Message: "the program does not assemble"}
	}
	passed := filter(cases, func(c *result.Case) bool { return c.Passed })
	mark := result.Mark{Message: fmt.Sprintf("%d of %d cases pass", len(passed), len(cases))}
	if i := slices.IndexFunc(passed, func(c *result.Case) bool { return c.Unsure }); i >= 0 {
		return result.Mark{ForPerson: true, Message: passed[i].Name + ": " + passed[i].Message}
	}
	if len(passed) == len(cases) {
		mark.Points = it.points
	} else if it.partial {
		// Rounding must not turn a failure into full marks.
		mark.Points = max(0, min(it.points.Share(int64(len(passed)), int64(len(cases))), it.points-1))
	}
	return mark
}

func describeSubmission(r *result.Result, it *item, cases []*result.Case, session *Session) starlark.Value {
	var files, warnings []string
	for _, file := range r.Files {
		files = append(files, filepath.Base(file))
	}
	for _, warning := range r.Warnings {
		warnings = append(warnings, warning.Message)
	}
	outcomes := make([]starlark.Value, len(cases))
	for i, c := range cases {
		outcomes[i] = record("outcome", starlark.StringDict{
			"name": starlark.String(c.Name), "group": starlark.String(c.Group), "status": starlark.String(c.Status),
			"passed": starlark.Bool(c.Passed), "unsure": starlark.Bool(c.Unsure), "unrun": starlark.Bool(c.Unrun),
			"message": starlark.String(c.Message), "cycles": starlark.MakeUint64(c.AllCycles()), "notes": orNone(session.notes[c]),
		})
	}
	return record("submission", starlark.StringDict{
		"files": texts(files), "warnings": texts(warnings), "assembled": starlark.Bool(session != nil),
		"cases": starlark.NewList(outcomes), "points": starlark.Float(float64(it.points) / float64(result.Point)),
	})
}
