package lab

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/result"
	"perf/internal/sys/sheet"
)

// Item is one line of a rubric. At most one of the fields after the blank line is set, and says how it is marked;
// but Demands may go with ForPerson, who is then shown what breaks them.
type Item struct {
	Name, Place string
	Points      result.Points
	Groups      []string
	Partial     bool
	Metric      *Metric  // with a rule
	Needs       []string // likewise: other groups, and earlier items, that must be right

	judge     starlark.Callable
	ForPerson string
	Named     []string
	Demands   []*Demand
	Rule      Rule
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
	it := &Item{Partial: true, Place: c.place()}
	var points, groups, named, code, rule, needs starlark.Value
	var metricName string
	if err := c.unpack(
		"name", &it.Name, "points", &points, "groups?", &groups, "partial?", &it.Partial, "judge??", &it.judge, "for_person?", &it.ForPerson,
		"named??", &named, "code??", &code, "rule??", &rule, "metric?", &metricName, "needs??", &needs,
	); err != nil {
		return nil, err
	}
	errs := []error{
		into(&it.Points)(asPoints(points)),
		into(&it.Groups)(each(groups, "groups", asText)),
		into(&it.Needs)(each(needs, "needs", asText)),
		into(&it.Demands)(listOf[*Demand](code, "code")),
	}
	if named != nil {
		errs = append(errs, into(&it.Named)(asNames(named)))
	}
	if rule != nil {
		errs = append(errs, into(&it.Rule)(asRule(rule, it.Points)))
	} else if metricName != "" || needs != nil {
		errs = append(errs, errors.New("metric and needs go with a rule"))
	}
	if metricName != "" {
		errs = append(errs, into(&it.Metric)(findMetric(metricName)))
	}
	ways := []bool{it.judge != nil, it.ForPerson != "", named != nil, code != nil && it.ForPerson == "", rule != nil}
	if first := slices.Index(ways, true); slices.Contains(ways[first+1:], true) {
		errs = append(errs, errors.New("give it only one of judge, for_person, named, code and rule"))
	}
	return wrap(c, it, it.judge), errors.Join(errs...)
}

// checkRubric makes sure that a name on a marks sheet can mean only one thing.
func (l *Lab) checkRubric() error {
	for i, it := range l.Items {
		same := func(name string) bool { return sheet.Same(name, it.Name) }
		if slices.ContainsFunc(result.ReservedItems, same) || slices.ContainsFunc(l.Items[:i], func(other *Item) bool { return same(other.Name) }) {
			return fmt.Errorf("the item name %q is taken", it.Name)
		}
		if j := slices.IndexFunc(l.Items[i:], func(other *Item) bool {
			return slices.Contains(it.Needs, other.Name) && !slices.Contains(other.Groups, other.Name)
		}); j >= 0 {
			return fmt.Errorf("%q needs %q, which must come before it", it.Name, l.Items[i+j].Name)
		}
	}
	return nil
}

// Item returns the rubric's item of a name, or nil.
func (l *Lab) Item(name string) *Item {
	if i := slices.IndexFunc(l.Items, func(it *Item) bool { return it.Name == name }); i >= 0 {
		return l.Items[i]
	}
	return nil
}

// Rubric returns the items' names and what each is worth.
func (l *Lab) Rubric() []result.Mark {
	marks := make([]result.Mark, len(l.Items))
	for i, it := range l.Items {
		_, ranks := it.Rule.(Rank)
		marks[i] = result.Mark{Name: it.Name, MaxPoints: it.Points, ForPerson: it.ForPerson != "", Later: ranks}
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
