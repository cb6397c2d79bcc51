package mips

import (
	"perf/internal/core/ir"
	"perf/internal/guest/mips/isa"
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

var baseCause = ir.Work.Cause("base")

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
			b.Charge(ir.Work.Cause(row.cause), uint32(m.latency(in.Class)-1))
		}
	default:
		b.Charge(baseCause, 1)
	}
	return scoreboard{}, scoreboard{}
}
