package lab

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/result"
	"perf/internal/sys/sheet"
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
	errs := []error{
		into(&it.points)(asPoints(points)),
		into(&it.groups)(each(groups, "groups", asText)),
		into(&it.needs)(each(needs, "needs", asText)),
		into(&it.demands)(listOf[*demand](code, "code")),
	}
	if named != nil {
		errs = append(errs, into(&it.named)(asNames(named)))
	}
	if rule != nil {
		errs = append(errs, into(&it.rule)(asRule(rule, it.points)))
	} else if metricName != "" || needs != nil {
		errs = append(errs, errors.New("metric and needs go with a rule"))
	}
	if metricName != "" {
		errs = append(errs, into(&it.metric)(findMetric(metricName)))
	}
	ways := []bool{it.judge != nil, it.forPerson != "", named != nil, code != nil, rule != nil}
	if first := slices.Index(ways, true); slices.Contains(ways[first+1:], true) {
		errs = append(errs, errors.New("give it only one of judge, for_person, named, code and rule"))
	}
	return wrap(c, it, it.judge), errors.Join(errs...)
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
