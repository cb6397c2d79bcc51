package timing

import (
	"perf/internal/core/ir"
)

// The textbook's processors.
const (
	Pipeline    = "pipeline"
	Multicycle  = "multicycle"
	SingleCycle = "single-cycle"
)

// Models lists them, the default first.
var Models = []string{Pipeline, Multicycle, SingleCycle}

// Class groups the instructions that take the same time.
type Class uint8

// The classes. FloatAdd includes comparisons and conversions, and the divisions include square roots.
const (
	ALU Class = iota
	Load
	Store
	Branch
	Jump
	Multiply
	Divide
	FloatAdd
	SingleMultiply
	DoubleMultiply
	SingleDivide
	DoubleDivide

	classes
)

// The usual latencies of the two that a user may change.
const (
	MultiplyLatency = 12
	DivideLatency   = 35
)

// timings has a row for each class. The latencies are the R3000's, and the steps
// are those of Patterson and Hennessy's multicycle processor.
var timings = [classes]struct {
	latency uint8  // cycles from its start until its result can be used
	steps   uint32 // in the multicycle model, to which any latency above 1 is added, but for a load
	cause   string // of those added cycles
	stall   string // the cause of a wait for its result in the pipeline
}{
	ALU:            {1, 4, "", "data-hazard stall"},
	Load:           {2, 5, "", "load-use stall"},
	Store:          {1, 4, "", "data-hazard stall"},
	Branch:         {1, 3, "", "data-hazard stall"},
	Jump:           {1, 3, "", "data-hazard stall"},
	Multiply:       {MultiplyLatency, 4, "multiply", "waiting for a product"},
	Divide:         {DivideLatency, 4, "divide", "waiting for a quotient"},
	FloatAdd:       {2, 4, "floating point", "waiting for the FPU"},
	SingleMultiply: {4, 4, "floating point", "waiting for the FPU"},
	DoubleMultiply: {5, 4, "floating point", "waiting for the FPU"},
	SingleDivide:   {12, 4, "floating point", "waiting for the FPU"},
	DoubleDivide:   {19, 4, "floating point", "waiting for the FPU"},
}

var baseCause = ir.Work.Cause("base")

// Op is an instruction as the models see it.
type Op struct {
	Address       uint32
	Class         Class
	Reads, Writes []ir.Reg // without a register that is always zero

	// Target is where a branch goes.
	Target uint32

	// InDelaySlot says that another's transfer is pending, so that this one's is not predicted.
	InDelaySlot bool
}

// Model is one of the processors, with its settings.
type Model struct {
	Name             string
	Delayed          bool // branches have a delay slot
	Multiply, Divide uint8
	HiLo             []ir.Reg // where products and quotients are left, if not in ordinary registers

	// Of the pipeline alone.
	Forwarding  bool
	Policy      BranchPolicy
	BranchStage uint8      // stages after ID
	Predictor   *Predictor // if set, it replaces the policy
}

// BranchPolicy is what a pipeline with no predictor fetches after a branch.
type BranchPolicy int

// The policies.
const (
	PredictNotTaken BranchPolicy = iota
	AlwaysStall
	PredictPerfectly
)

func (m *Model) latency(class Class) uint8 {
	switch class {
	case Multiply:
		return m.Multiply
	case Divide:
		return m.Divide
	default:
		return timings[class].latency
	}
}

// charge writes an instruction's costs, and returns the pipeline after it when it is not taken and when it is.
func (m *Model) charge(b *ir.Builder, op *Op, before Scoreboard) (next, taken Scoreboard) {
	switch row := timings[op.Class]; m.Name {
	case Pipeline:
		return m.issue(b, op, before)
	case Multicycle:
		b.Charge(baseCause, row.steps)
		if row.cause != "" {
			b.Charge(ir.Work.Cause(row.cause), uint32(m.latency(op.Class)-1))
		}
	default:
		b.Charge(baseCause, 1)
	}
	return Scoreboard{}, Scoreboard{}
}
