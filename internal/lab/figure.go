package lab

import (
	"go.starlark.net/starlark"

	"perf/internal/result"
)

type figure struct {
	name, unit string
	groups     []string
	per        int
}

func newFigure(c call) (starlark.Value, error) {
	f := &figure{}
	var groups starlark.Value
	err := c.unpack("name", &f.name, "groups", &groups, "per?", &f.per, "unit?", &f.unit)
	if err == nil {
		f.groups, err = each(groups, "groups", asText)
	}
	return wrap(c, f), err
}

// Figures returns the mean cycles of the groups that the lab reports on, where they are right.
func (l *Lab) Figures(cases []*result.Case) []result.Figure {
	var figures []result.Figure
	for _, f := range l.figures {
		group := inGroups(cases, f.groups)
		if len(group) == 0 || !allPassed(group) {
			continue
		}
		made := result.Figure{Name: f.name, Cycles: metrics[0].over(nil, l.measured(group), nil)}
		if f.per > 0 {
			made.Unit, made.PerUnit = f.unit, made.Cycles/float64(f.per)
		}
		figures = append(figures, made)
	}
	return figures
}
