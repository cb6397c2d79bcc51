package timing

import (
	"slices"

	"perf/internal/core/ir"
)

// FillCause is the four cycles before the first instruction leaves the pipeline.
var FillCause = ir.ControlStall.Cause("pipeline fill")

func usesMultiplier(op *Op) bool { return op.Class == Multiply || op.Class == Divide }

// readsEarly reports whether an instruction needs its operands forwarded to ID.
func (m *Model) readsEarly(op *Op) bool {
	return m.Forwarding && (op.Class == Jump || op.Class == Branch && m.BranchStage == 0)
}

// stall returns the longest of an instruction's waits.
func (m *Model) stall(op *Op, s Scoreboard) (cause ir.Cause, cycles uint8) {
	if usesMultiplier(op) {
		cause = ir.StructuralStall.Cause("waiting for the multiplier").For(s.multiplier.producer)
		cycles = s.multiplier.wait
	}
	for _, reg := range op.Reads {
		r := s.resultIn(reg)
		if !m.readsEarly(op) {
			r = r.after(1)
		}
		if r.wait > 0 && r.wait >= cycles {
			cause = ir.DataStall.Cause(m.nameOfWait(op, r)).For(r.producer)
			cycles = r.wait
		}
	}
	return cause, cycles
}

func (m *Model) nameOfWait(op *Op, r result) string {
	switch {
	case (r.from == Multiply || r.from == Divide) && slices.Contains(m.HiLo, r.reg):
		return "waiting for HI/LO"
	case m.readsEarly(op) && timings[r.from].latency == 1:
		return "branch waiting for its operand"
	default:
		return timings[r.from].stall
	}
}

func (m *Model) issue(b *ir.Builder, op *Op, s Scoreboard) (next, taken Scoreboard) {
	const fill = 4
	b.Charge(baseCause, 1)
	if s.empty {
		b.Charge(FillCause, fill)
	}
	ifNotTaken, ifTaken := m.chargeLostFetches(b, op, s.overruled)
	cause, cycles := m.stall(op, s)
	b.Charge(cause, uint32(cycles))
	s = m.start(op, s.after(cycles))
	b.Instruction().Issue = m.describe(op)
	return s.after(1 + ifNotTaken), s.after(1 + ifTaken)
}

// start puts an instruction's results on the scoreboard.
func (m *Model) start(op *Op, s Scoreboard) Scoreboard {
	const toWriteBack = 2
	latency := m.latency(op.Class)
	if usesMultiplier(op) {
		s.multiplier = result{wait: latency, producer: op.Address}
	}
	if !m.Forwarding {
		latency = m.executeCycles(op.Class) + toWriteBack
	}
	for _, reg := range op.Writes {
		s = s.with(result{reg, latency + 1, op.Class, op.Address})
	}
	return s
}

func (m *Model) executeCycles(class Class) uint8 {
	if class == Load {
		return 1 // its second cycle is the MEM stage
	}
	return m.latency(class)
}

func (m *Model) describe(op *Op) *ir.Issue {
	return &ir.Issue{
		Reads:         op.Reads,
		Writes:        op.Writes,
		Execute:       m.executeCycles(op.Class),
		Loads:         op.Class == Load,
		ReadsInDecode: m.readsEarly(op),
		Forwarding:    m.Forwarding,
	}
}

// BranchPenalty returns the fetches that are lost behind a branch that was not expected to go its way.
func (m *Model) BranchPenalty() uint8 {
	if m.Delayed {
		return 0
	}
	return 1 + m.BranchStage
}

func (m *Model) predicts(op *Op) bool {
	return m.Predictor != nil && op.Class == Branch && !op.InDelaySlot
}

// chargeLostFetches charges and returns the fetches that are lost after an instruction.
func (m *Model) chargeLostFetches(b *ir.Builder, op *Op, overruled bool) (ifNotTaken, ifTaken uint8) {
	switch {
	case m.predicts(op):
		return m.chargeGuess(b, m.Predictor.likely(op) != overruled)
	case m.Delayed || m.Policy == PredictPerfectly:
		return 0, 0
	case op.Class == Jump:
		b.Charge(ir.ControlStall.Cause("jump"), 1)
		return 1, 1
	case op.Class != Branch:
		return 0, 0
	case m.Policy == AlwaysStall:
		ifNotTaken = m.BranchPenalty()
	}
	b.ChargeWhen(ir.IfNotTaken, ir.ControlStall.Cause("branch stall"), uint32(ifNotTaken))
	b.ChargeWhen(ir.IfTaken, ir.ControlStall.Cause("taken branch"), uint32(m.BranchPenalty()))
	return ifNotTaken, m.BranchPenalty()
}

func (m *Model) chargeGuess(b *ir.Builder, taken bool) (ifNotTaken, ifTaken uint8) {
	cause, penalty := ir.ControlStall.Cause("mispredicted branch"), m.Predictor.penalty
	if taken {
		b.Instruction().Prediction = ir.PredictedTaken
		b.ChargeWhen(ir.IfNotTaken, cause, uint32(penalty))
		return penalty, 0
	}
	b.Instruction().Prediction = ir.PredictedNotTaken
	b.ChargeWhen(ir.IfTaken, cause, uint32(penalty))
	return 0, penalty
}

// facing forgets the results that arrive too soon to hold up the next instruction, or any after it.
// Otherwise the first instruction of nearly every loop would have two keys.
func (m *Model) facing(next *Op, s Scoreboard) Scoreboard {
	harmless := func(r result) bool {
		awaited := m.readsEarly(next) && slices.Contains(next.Reads, r.reg)
		return r.wait == 1 && !awaited
	}
	if slices.ContainsFunc(s.results, harmless) {
		s.results = slices.DeleteFunc(slices.Clone(s.results), harmless)
	}
	return s
}
