package lab

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/core/cycletable"
	"perf/internal/core/ir"
	"perf/internal/core/outcome"
	"perf/internal/core/timing"
	"perf/internal/result"
)

// Metric is a way to sum up the efficiency of some cases.
type Metric struct {
	Name, Title string
	Quantity    Quantity
	Aggregate   Aggregate
}

// Quantity is what a metric counts.
type Quantity uint8

// The quantities. The last two are of the whole program, and not of a case.
const (
	AllCycles Quantity = iota
	OwnCycles
	OwnInstructions
	WeightedInstructions
	StackBytes
	DataMisses
	InstructionMisses
	SecondLevelMisses
	CodeBytes
	RegistersUsed
)

// Aggregate is how a metric makes one figure of its cases'.
type Aggregate uint8

// The aggregates.
const (
	Mean Aggregate = iota
	Worst
	Total
)

// The first is the default.
var metrics = []*Metric{
	{"mean_cycles", "mean cycles, library included", AllCycles, Mean},
	{"worst_cycles", "most cycles, library included", AllCycles, Worst},
	{"total_cycles", "total cycles, library included", AllCycles, Total},
	{"mean_own_cycles", "mean cycles, library excluded", OwnCycles, Mean},
	{"worst_own_cycles", "most cycles, library excluded", OwnCycles, Worst},
	{"total_own_cycles", "total cycles, library excluded", OwnCycles, Total},
	{"mean_instructions", "mean instructions, library excluded", OwnInstructions, Mean},
	{"worst_instructions", "most instructions, library excluded", OwnInstructions, Worst},
	{"total_instructions", "total instructions, library excluded", OwnInstructions, Total},
	{"weighted_instructions", "mean weighted instructions, library excluded", WeightedInstructions, Mean},
	{"mean_misses", "mean misses in the data cache", DataMisses, Mean},
	{"worst_misses", "most misses in the data cache", DataMisses, Worst},
	{"total_misses", "misses in the data cache", DataMisses, Total},
	{"total_icache_misses", "misses in the instruction cache", InstructionMisses, Total},
	{"total_l2_misses", "misses in the L2 cache", SecondLevelMisses, Total},
	{"stack_bytes", "bytes of stack, at most", StackBytes, Worst},
	{"code_bytes", "bytes of code", CodeBytes, Total},
	{"registers", "registers used", RegistersUsed, Total},
}

// Cache returns the cache whose misses a quantity counts, if it is one of those.
func (q Quantity) Cache() (level outcome.Level, ok bool) {
	return outcome.Level(q - DataMisses), q >= DataMisses && q <= SecondLevelMisses
}

// checkCaches refuses to count the misses of a cache that is not there, which would give everyone full marks.
func (l *Lab) checkCaches() error {
	specs, err := timing.ParseCaches(l.Settings)
	if err != nil {
		return fmt.Errorf("in settings: %w", err)
	}
	for _, m := range metrics {
		if level, ok := m.Quantity.Cache(); ok && l.Measures(m.Quantity) && (specs == nil || specs[level] == nil) {
			return fmt.Errorf(`it counts the misses of a cache that it does not have: add settings = {"%s": "size=1K,block=32"}`, level)
		}
	}
	return nil
}

// Measures reports whether the lab, or an item of its rubric, counts a quantity.
func (l *Lab) Measures(quantity Quantity) bool {
	counts := func(it *Item) bool { return it.Metric != nil && it.Metric.Quantity == quantity }
	return l.Metric.Quantity == quantity || slices.ContainsFunc(l.Items, counts)
}

// Weights says, in hundredths, how much an instruction of each class counts.
type Weights [ir.Classes]uint64

func readWeights(given *starlark.Dict) (*Weights, error) {
	listed, err := pairs(given, "weights", asText, asPoints)
	var w Weights
	for class := range w {
		w[class] = uint64(result.Point)
	}
	for _, weight := range listed {
		class, err := cycletable.FindClass(weight.Key)
		if err != nil {
			return nil, err
		}
		w[class] = uint64(weight.Value)
	}
	return &w, err
}

func findMetric(name string) (*Metric, error) {
	var names []string
	for _, m := range metrics {
		if m.Name == name {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return nil, fmt.Errorf("there is no metric %q; there are %s", name, strings.Join(names, ", "))
}
