package lab

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/core/machine"
	"perf/internal/result"
)

const notAssembled = "the program does not assemble"

// Score fills in the rubric of a result that has all of the lab's cases, or that did not assemble and has no session.
// No message speaks of a hidden case unless reveal is set.
func (l *Lab) Score(r *result.Result, session *Session, reveal bool) error {
	for _, it := range l.rubric {
		mark, err := l.markItem(it, r, session, reveal)
		if err != nil {
			return err
		}
		mark.Name, mark.MaxPoints = it.name, it.points
		r.Rubric = append(r.Rubric, mark)

		// Some faults show only across cases, such as a coin that always falls the same way.
		if it.judge != nil && r.Status == machine.OK && !mark.Open() && mark.Points < it.points {
			r.Status, r.Error = machine.Failed, &result.Problem{Message: it.name + ": " + mark.Message, Whole: true}
		}
	}
	return nil
}

func (l *Lab) markItem(it *item, r *result.Result, session *Session, reveal bool) (result.Mark, error) {
	cases := inGroups(r.Cases, it.groups)
	switch {
	case it.forPerson != "":
		return result.Mark{ForPerson: true, Message: it.forPerson}, nil
	case it.named != nil:
		return it.byName(r.Files), nil
	case session != nil && len(cases) == 0:
		return result.Mark{Later: true, Message: "it is judged on hidden cases"}, nil
	case it.judge != nil:
		return l.byJudge(it, r, cases, session, reveal)
	case session == nil:
		return result.Mark{Message: notAssembled}, nil
	case it.demands != nil:
		return session.byCode(it), nil
	case it.rule != nil:
		return session.byRule(it, r, cases)
	default:
		return it.byCases(cases, reveal), nil
	}
}

func (it *item) byName(files []string) result.Mark {
	if slices.ContainsFunc(files, func(file string) bool { return slices.Contains(it.named, filepath.Base(file)) }) {
		return result.Mark{Points: it.points}
	}
	return result.Mark{Message: "the file must be named " + strings.Join(it.named, " or ")}
}

func (it *item) byCases(cases []*result.Case, reveal bool) result.Mark {
	passed := filter(cases, func(c *result.Case) bool { return c.Passed })
	mark := result.Mark{Message: fmt.Sprintf("%d of %d cases pass", len(passed), len(cases))}
	if i := slices.IndexFunc(passed, func(c *result.Case) bool { return c.Unsure }); i >= 0 {
		if passed[i].Hidden && !reveal {
			return result.Mark{ForPerson: true, Message: "the lab could not judge a hidden case"}
		}
		return result.Mark{ForPerson: true, Message: passed[i].Name + ": " + passed[i].Message}
	}
	switch {
	case len(passed) == len(cases):
		mark.Points = it.points
	case it.partial:
		// Rounding must not turn a failure into full marks.
		mark.Points = max(0, min(it.points.Share(int64(len(passed)), int64(len(cases))), it.points-1))
	case len(cases) > 1:
		mark.Message += ", and all must"
	}
	return mark
}

// byJudge asks again without the hidden cases, for a message that cannot have come from one.
func (l *Lab) byJudge(it *item, r *result.Result, cases []*result.Case, session *Session, reveal bool) (result.Mark, error) {
	ask := func(cases []*result.Case) (result.Mark, error) {
		answer, err := callScript(it.judge, describeSubmission(r, it, cases, session))
		mark, ok := unwrap[result.Mark](answer)
		if err == nil && (!ok || mark.Points > it.points) {
			err = fmt.Errorf("%s: the judge of %q must return for_person(...) or a mark(...) of at most %s", it.place, it.name, it.points)
		}
		return mark, err
	}
	mark, err := ask(cases)
	visible := filter(cases, func(c *result.Case) bool { return !c.Hidden })
	if err != nil || reveal || len(visible) == len(cases) {
		return mark, err
	}
	mark.Message = "hidden cases decided this"
	if public, err := ask(visible); err == nil && public.Points == mark.Points && public.ForPerson == mark.ForPerson {
		mark.Message = public.Message
	}
	return mark, nil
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

func (s *Session) byRule(it *item, r *result.Result, cases []*result.Case) (result.Mark, error) {
	if flaw := it.disqualifies(r); flaw != "" {
		return result.Mark{Message: "efficiency counts only where the program is right, and " + flaw}, nil
	}
	if result.Unsure(it.needed(r)) > 0 {
		return result.Mark{ForPerson: true, Message: "efficiency counts only where the program is right, and the lab could not judge every case"}, nil
	}
	m, measured := cmp.Or(it.metric, s.lab.metric), s.lab.measured(cases)
	figure := result.Measure{Metric: m.name}
	figure.Numerator, figure.Denominator = m.of(s, measured, s.lab.weights)
	if s.Teaching {
		s.lab.known.Figures[it.name] = figure
	}
	applied := it.rule
	if relative, ok := applied.(ratio); ok && relative.reference == nil {
		reference, ok := s.lab.known.Figures[it.name]
		if !ok {
			return result.Mark{}, fmt.Errorf("%s: ratio needs a number, or a reference that earns %q, named in %s", it.place, it.name, staffScript)
		}
		applied = ratio{exact(reference), relative.within}
	}
	points, working := applied.apply(it.points, exact(figure))
	_, ranks := applied.(rank)
	stated := decimal(exact(figure)) + " " + m.title
	if m.name != codeMetric && m.name != registersMetric && len(measured) > 1 {
		stated += fmt.Sprintf(", over %d cases", len(measured))
	}
	return result.Mark{Points: points, Later: ranks, Message: stated + "; " + working, Figure: &figure}, nil
}

// disqualifies says why a program cannot earn an item for efficiency, or returns "".
func (it *item) disqualifies(r *result.Result) string {
	for _, mark := range r.Rubric {
		if slices.Contains(it.needs, mark.Name) && !mark.Open() && mark.Points < mark.MaxPoints {
			return fmt.Sprintf("it lost points on %q", mark.Name)
		}
	}
	cases := it.needed(r)
	if failed := filter(cases, func(c *result.Case) bool { return !c.Passed }); len(failed) > 0 {
		return fmt.Sprintf("%d of the %d cases that this needs did not pass", len(failed), len(cases))
	}
	return ""
}

// needed returns the cases that must pass for an item of efficiency.
func (it *item) needed(r *result.Result) []*result.Case {
	if len(it.groups) == 0 {
		return r.Cases
	}
	return inGroups(r.Cases, slices.Concat(it.groups, it.needs))
}
