package lab

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/core/cycletable"
	"perf/internal/core/ir"
	"perf/internal/result"
)

// metric is a way to sum up the efficiency of some cases.
type metric struct {
	name, title string
	of          func(s *Session, cases []*result.Case, weights *weights) (numerator, denominator uint64)
}

// weights says, in hundredths, how much an instruction of each class counts.
type weights [ir.Classes]uint64

func perCase(of func(*result.Case) uint64, combine func([]uint64) (uint64, uint64)) func(*Session, []*result.Case, *weights) (uint64, uint64) {
	return func(_ *Session, cases []*result.Case, _ *weights) (uint64, uint64) {
		values := make([]uint64, len(cases))
		for i, c := range cases {
			values[i] = of(c)
		}
		return combine(values)
	}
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

func stackBytes(c *result.Case) uint64 { return c.StackBytes }

func weighted(s *Session, cases []*result.Case, weights *weights) (sum, hundredths uint64) {
	work := s.workOver(cases)
	for class, weight := range weights {
		sum += weight * work[class].Instructions
	}
	return sum, 100 * uint64(len(cases))
}

const (
	weightedMetric  = "weighted_instructions"
	codeMetric      = "code_bytes"
	stackMetric     = "stack_bytes"
	registersMetric = "registers"
)

// The first is the default.
var metrics = []*metric{
	{"mean_cycles", "mean cycles, library included", perCase((*result.Case).AllCycles, mean)},
	{"worst_cycles", "most cycles, library included", perCase((*result.Case).AllCycles, worst)},
	{"total_cycles", "total cycles, library included", perCase((*result.Case).AllCycles, total)},
	{"mean_own_cycles", "mean cycles, library excluded", perCase(ownCycles, mean)},
	{"worst_own_cycles", "most cycles, library excluded", perCase(ownCycles, worst)},
	{"total_own_cycles", "total cycles, library excluded", perCase(ownCycles, total)},
	{"mean_instructions", "mean instructions, library excluded", perCase(ownInstructions, mean)},
	{"worst_instructions", "most instructions, library excluded", perCase(ownInstructions, worst)},
	{"total_instructions", "total instructions, library excluded", perCase(ownInstructions, total)},
	{weightedMetric, "mean weighted instructions, library excluded", weighted},
	{stackMetric, "bytes of stack, at most", perCase(stackBytes, worst)},
	{codeMetric, "bytes of code", func(s *Session, _ []*result.Case, _ *weights) (uint64, uint64) { return s.survey.codeBytes, 1 }},
	{registersMetric, "registers used", func(s *Session, _ []*result.Case, _ *weights) (uint64, uint64) { return s.survey.registers, 1 }},
}

func readWeights(given *starlark.Dict) (*weights, error) {
	listed, err := pairs(given, "weights", asText, asPoints)
	var w weights
	for class := range w {
		w[class] = uint64(result.Point)
	}
	for _, weight := range listed {
		class, err := cycletable.FindClass(weight.key)
		if err != nil {
			return nil, err
		}
		w[class] = uint64(weight.value)
	}
	return &w, err
}

// measures reports whether the lab, or an item of its rubric, uses a metric.
func (l *Lab) measures(name string) bool {
	return l.metric.name == name || slices.ContainsFunc(l.rubric, func(it *item) bool { return it.metric != nil && it.metric.name == name })
}

// MeasuresStack reports whether sessions need [Session.Measure] to gauge the stack.
func (l *Lab) MeasuresStack() bool { return l.measures(stackMetric) }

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
func (m *metric) over(s *Session, cases []*result.Case, w *weights) float64 {
	numerator, denominator := m.of(s, cases, w)
	return float64(numerator) / float64(denominator)
}

// measured keeps the cases that efficiency is judged on. With a private seed, those are never the public ones.
func (l *Lab) measured(cases []*result.Case) []*result.Case {
	if private := filter(cases, func(c *result.Case) bool { return c.Hidden }); l.PrivateSeed != 0 && len(private) > 0 {
		cases = private
	}
	return result.Measured(cases)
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
	cases = filter(s.lab.measured(cases), func(c *result.Case) bool { return !c.Unrun })
	if len(cases) == 0 {
		return nil
	}
	m := s.lab.metric
	figure := &result.Metric{Name: m.name, Title: m.title, Value: m.over(s, cases, s.lab.weights), Cases: len(cases)}
	if addsUpCycles := strings.HasSuffix(m.name, "cycles") && !strings.HasPrefix(m.name, "worst"); addsUpCycles {
		withLibrary := !strings.Contains(m.name, "own")
		figure.Classes = s.workOver(cases).list(withLibrary)
	}
	return figure
}
