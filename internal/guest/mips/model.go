package mips

import (
	"errors"
	"fmt"
	"strings"

	"perf/internal/guest/mips/isa"
	"perf/internal/ir"
)

// The cycle models, the default first.
const (
	pipelineModel    = "pipeline"
	multicycleModel  = "multicycle"
	singleCycleModel = "single-cycle"
)

// timings has a row for each class of instruction. The latencies are the R3000's, and the steps
// are those of Patterson and Hennessy's multicycle processor.
var timings = [isa.Classes]struct {
	latency uint8  // cycles from its start until its result can be used
	steps   uint32 // in the multicycle model, to which any latency above 1 is added, but for a load
	cause   string // of those added cycles
	stall   string // the cause of a wait for its result in the pipeline
}{
	isa.ALU:            {1, 4, "", "data-hazard stall"},
	isa.Load:           {2, 5, "", "load-use stall"},
	isa.Store:          {1, 4, "", "data-hazard stall"},
	isa.Branch:         {1, 3, "", "data-hazard stall"},
	isa.Jump:           {1, 3, "", "data-hazard stall"},
	isa.Multiply:       {12, 4, "multiply", "waiting for a product"},
	isa.Divide:         {35, 4, "divide", "waiting for HI/LO"},
	isa.FloatAdd:       {2, 4, "floating point", "waiting for the FPU"},
	isa.SingleMultiply: {4, 4, "floating point", "waiting for the FPU"},
	isa.DoubleMultiply: {5, 4, "floating point", "waiting for the FPU"},
	isa.SingleDivide:   {12, 4, "floating point", "waiting for the FPU"},
	isa.DoubleDivide:   {19, 4, "floating point", "waiting for the FPU"},
}

const baseCause = "base"

// model is a cycle model with its settings.
type model struct {
	name             string
	delayed          bool // branches have a delay slot
	multiply, divide uint8

	// Of the pipeline alone.
	forwarding  bool
	policy      branchPolicy
	branchStage uint8 // stages after ID
}

type branchPolicy int

const (
	predictNotTaken branchPolicy = iota
	alwaysStall
	predictPerfectly
)

func (s *settings) model(name string) model {
	m := model{
		name:        name,
		delayed:     s.isOn("delayed-branching"),
		multiply:    s.latency("multiply-latency", timings[isa.Multiply].latency),
		divide:      s.latency("divide-latency", timings[isa.Divide].latency),
		forwarding:  s.choice("forwarding", "on", "off") == 0,
		policy:      branchPolicy(s.choice("branch-policy", "not-taken", "stall", "perfect")),
		branchStage: uint8(s.choice("branch-stage", "id", "ex", "mem")),
	}
	switch {
	case name != pipelineModel && (!m.forwarding || m.policy != predictNotTaken || m.branchStage > 0):
		s.err = errors.Join(s.err, fmt.Errorf("the %s model has no forwarding or branch settings: they belong to --model pipeline", name))
	case m.delayed && m.branchStage > 0:
		s.err = errors.Join(s.err, errors.New("one delay slot covers a branch only if it is decided in ID: leave out --branch-stage"))
	}
	return m
}

// title names the model with the settings that change its counts.
func (m model) title(values map[string]string) string {
	parts := []string{m.name}
	for _, setting := range []struct {
		name    string
		unusual bool
	}{
		{"forwarding", !m.forwarding},
		{"branch-policy", m.policy != predictNotTaken},
		{"branch-stage", m.branchStage > 0},
		{"multiply-latency", m.multiply != timings[isa.Multiply].latency},
		{"divide-latency", m.divide != timings[isa.Divide].latency},
	} {
		if setting.unusual {
			parts = append(parts, setting.name+"="+strings.ToLower(values[setting.name]))
		}
	}
	if m.delayed {
		parts = append(parts, "delayed-branching")
	}
	return strings.Join(parts, ", ")
}

func (m model) latency(class isa.Class) uint8 {
	switch class {
	case isa.Multiply:
		return m.multiply
	case isa.Divide:
		return m.divide
	default:
		return timings[class].latency
	}
}

// charge writes an instruction's costs, and returns the pipeline after it when it is not taken and when it is.
func (m model) charge(b *ir.Builder, in isa.Instruction, before scoreboard) (next, taken scoreboard) {
	switch row := timings[in.Class]; m.name {
	case pipelineModel:
		return m.issue(b, in, before)
	case multicycleModel:
		b.Charge(baseCause, row.steps)
		if row.cause != "" {
			b.Charge(row.cause, uint32(m.latency(in.Class)-1))
		}
	default:
		b.Charge(baseCause, 1)
	}
	return scoreboard{}, scoreboard{}
}
