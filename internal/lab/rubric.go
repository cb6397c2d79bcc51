package lab

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/machine"
	"perf/internal/result"
	"perf/internal/sheet"
)

// item is one line of a rubric. At most one of the fields after the blank line is set.
type item struct {
	name, place string
	points      result.Points
	groups      []string
	partial     bool
	metric      *metric  // with a rule
	needs       []string // likewise: other groups, and earlier items, that must be right

	judge     starlark.Callable
	forPerson string
	named     []string
	demands   []*demand
	rule      rule
}

const notAssembled = "the program does not assemble"

func asPoints(v starlark.Value) (result.Points, error) {
	const most = 1e6
	number, ok := starlark.AsFloat(v)
	if !ok || !(number >= 0 && number <= most) {
		return 0, fmt.Errorf("%s is not a number of points", v)
	}
	return result.PointsOf(number), nil
}

func newItem(c call) (starlark.Value, error) {
	it := &item{partial: true, place: c.place()}
	var points, groups, named, code, rule, needs starlark.Value
	var metricName string
	if err := c.unpack(
		"name", &it.name, "points", &points, "groups?", &groups, "partial?", &it.partial, "judge??", &it.judge, "for_person?", &it.forPerson,
		"named??", &named, "code??", &code, "rule??", &rule, "metric?", &metricName, "needs??", &needs,
	); err != nil {
		return nil, err
	}
	var errs [8]error
	it.points, errs[0] = asPoints(points)
	it.groups, errs[1] = each(groups, "groups", asText)
	it.needs, errs[2] = each(needs, "needs", asText)
	it.demands, errs[3] = listOf[*demand](code, "code")
	if named != nil {
		it.named, errs[4] = asNames(named)
	}
	if rule != nil {
		it.rule, errs[5] = asRule(rule, it.points)
	} else if metricName != "" || needs != nil {
		errs[5] = errors.New("metric and needs go with a rule")
	}
	if metricName != "" {
		it.metric, errs[6] = findMetric(metricName)
	}
	ways := []bool{it.judge != nil, it.forPerson != "", named != nil, code != nil, rule != nil}
	if first := slices.Index(ways, true); slices.Contains(ways[first+1:], true) {
		errs[7] = errors.New("give it only one of judge, for_person, named, code and rule")
	}
	return wrap(c, it, it.judge), errors.Join(errs[:]...)
}

// checkRubric makes sure that a name on a marks sheet can mean only one thing.
func (l *Lab) checkRubric() error {
	for i, it := range l.rubric {
		same := func(name string) bool { return sheet.Same(name, it.name) }
		if slices.ContainsFunc(result.ReservedItems, same) || slices.ContainsFunc(l.rubric[:i], func(other *item) bool { return same(other.name) }) {
			return fmt.Errorf("the item name %q is taken", it.name)
		}
		if j := slices.IndexFunc(l.rubric[i:], func(other *item) bool {
			return slices.Contains(it.needs, other.name) && !slices.Contains(other.groups, other.name)
		}); j >= 0 {
			return fmt.Errorf("%q needs %q, which must come before it", it.name, l.rubric[i+j].name)
		}
	}
	return nil
}

func (l *Lab) item(name string) *item {
	if i := slices.IndexFunc(l.rubric, func(it *item) bool { return it.name == name }); i >= 0 {
		return l.rubric[i]
	}
	return nil
}

// EnsureRubric gives a lab that has no rubric the plainest one, so that a class can be graded on it.
func (l *Lab) EnsureRubric() {
	if len(l.rubric) == 0 {
		l.rubric = []*item{{name: "cases", points: 100 * result.Point, partial: true}}
	}
}

// Rubric returns the items' names and what each is worth.
func (l *Lab) Rubric() []result.Mark {
	marks := make([]result.Mark, len(l.rubric))
	for i, it := range l.rubric {
		_, ranks := it.rule.(rank)
		marks[i] = result.Mark{Name: it.name, MaxPoints: it.points, ForPerson: it.forPerson != "", Later: ranks}
	}
	return marks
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
	default:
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
