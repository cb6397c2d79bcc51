package lab

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/ir"
	"perf/internal/machine"
	"perf/internal/result"
	"perf/profile"
)

// metric is a way to sum up the efficiency of some cases.
type metric struct {
	name, title string
	of          func(*result.Case) uint64
	combine     func(values []uint64) (numerator, denominator uint64)
}

func total(values []uint64) (sum, one uint64) {
	for _, value := range values {
		sum += value
	}
	return sum, 1
}

func mean(values []uint64) (sum, count uint64) {
	sum, _ = total(values)
	return sum, uint64(len(values))
}

func worst(values []uint64) (most, one uint64) { return slices.Max(values), 1 }

func ownCycles(c *result.Case) uint64       { return c.Cycles }
func ownInstructions(c *result.Case) uint64 { return c.Instructions }

// The first is the default.
var metrics = []*metric{
	{"mean_cycles", "mean cycles, library included", (*result.Case).AllCycles, mean},
	{"worst_cycles", "most cycles, library included", (*result.Case).AllCycles, worst},
	{"total_cycles", "total cycles, library included", (*result.Case).AllCycles, total},
	{"mean_own_cycles", "mean cycles, library excluded", ownCycles, mean},
	{"worst_own_cycles", "most cycles, library excluded", ownCycles, worst},
	{"total_own_cycles", "total cycles, library excluded", ownCycles, total},
	{"mean_instructions", "mean instructions, library excluded", ownInstructions, mean},
}

func findMetric(name string) (*metric, error) {
	var names []string
	for _, m := range metrics {
		if m.name == name {
			return m, nil
		}
		names = append(names, m.name)
	}
	return nil, fmt.Errorf("there is no metric %q; there are %s", name, strings.Join(names, ", "))
}

// over needs at least one case.
func (m *metric) over(cases []*result.Case) float64 {
	values := make([]uint64, len(cases))
	for i, c := range cases {
		values[i] = m.of(c)
	}
	numerator, denominator := m.combine(values)
	return float64(numerator) / float64(denominator)
}

func filter(cases []*result.Case, keep func(*result.Case) bool) []*result.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c *result.Case) bool { return !keep(c) })
}

// inGroups keeps the cases of some groups, or all if none is named.
func inGroups(cases []*result.Case, groups []string) []*result.Case {
	return filter(cases, func(c *result.Case) bool { return len(groups) == 0 || slices.Contains(groups, c.Group) })
}

func allPassed(cases []*result.Case) bool {
	return !slices.ContainsFunc(cases, func(c *result.Case) bool { return !c.Passed })
}

// Metric returns the lab's figure of efficiency, or nil if no measured case ran.
func (s *Session) Metric(cases []*result.Case) *result.Metric {
	cases = filter(result.Measured(cases), func(c *result.Case) bool { return !c.Unrun })
	if len(cases) == 0 {
		return nil
	}
	m := s.lab.metric
	figure := &result.Metric{Name: m.name, Title: m.title, Value: m.over(cases), Cases: len(cases)}
	if strings.HasSuffix(m.name, "cycles") && !strings.HasPrefix(m.name, "worst") {
		figure.Classes = s.measured.list(!strings.Contains(m.name, "own"))
	}
	return figure
}

// classWork is work by kind of instruction, with the library's last.
type classWork [ir.Classes + 1]machine.Work

// tally adds or subtracts all the work so far. Doing so around the measured cases leaves just theirs.
func (w *classWork) tally(m *machine.Machine, add bool) {
	sign := uint64(2*int64(ir.Bit(add)) - 1)
	for _, context := range m.Contexts() {
		for site, count := range context.Counts {
			work := &w[site.Class]
			if site.Library {
				work = &w[ir.Classes]
			}
			work.Instructions += sign * count.Instructions
			work.Cycles += sign * count.Cycles
		}
	}
}

func (w *classWork) list(withLibrary bool) []profile.Class {
	var classes []profile.Class
	for class := range ir.Classes {
		classes = append(classes, profile.Class{Name: class.String(), Instructions: w[class].Instructions, Cycles: w[class].Cycles})
	}
	if library := w[ir.Classes]; withLibrary {
		classes = append(classes, profile.Class{Name: "library", Instructions: library.Instructions, Cycles: library.Cycles})
	}
	return slices.DeleteFunc(classes, func(c profile.Class) bool { return c.Instructions == 0 })
}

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
		made := result.Figure{Name: f.name, Cycles: metrics[0].over(result.Measured(group))}
		if f.per > 0 {
			made.Unit, made.PerUnit = f.unit, made.Cycles/float64(f.per)
		}
		figures = append(figures, made)
	}
	return figures
}
