package mips

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/guest/mips/isa"
)

// scoreboard is all that the five-stage pipeline remembers between two instructions.
//
// No latency depends on data, so the scoreboard is known when an instruction is lifted and is part of its key.
// Every stall is then a fixed cost, across blocks, calls and returns, and counting it takes no time.
type scoreboard struct {
	results    [isa.Registers]result
	multiplier uint8 // cycles until it can start another multiply or divide
	empty      bool  // nothing has run yet
}

// result is a register's value on its way.
type result struct {
	wait uint8 // cycles that the next instruction would stall for it in ID; in EX it is one fewer
	from isa.Class
}

func (s scoreboard) after(cycles uint8) scoreboard {
	for r := range s.results {
		if result := &s.results[r]; result.wait > cycles {
			result.wait -= cycles
		} else {
			result.wait, result.from = 0, 0
		}
	}
	s.multiplier -= min(s.multiplier, cycles)
	return s
}

func usesMultiplier(in isa.Instruction) bool {
	return in.Class == isa.Multiply || in.Class == isa.Divide
}

// readsEarly reports whether an instruction needs its operands forwarded to ID.
func (m model) readsEarly(in isa.Instruction) bool {
	return m.forwarding && (in.Class == isa.Jump || in.Class == isa.Branch && m.branchStage == 0)
}

// stall returns the longest of an instruction's waits.
func (m model) stall(in isa.Instruction, s *scoreboard) (cause ir.Cause, cycles uint8) {
	if usesMultiplier(in) {
		cause, cycles = ir.StructuralStall.Cause("waiting for the multiplier"), s.multiplier
	}
	for _, r := range in.Reads() {
		result := s.results[r]
		if !m.readsEarly(in) {
			result.wait -= min(result.wait, 1)
		}
		if result.wait == 0 || result.wait < cycles {
			continue
		}
		cause, cycles = ir.DataStall.Cause(timings[result.from].stall), result.wait
		if result.from == isa.Multiply && (r == isa.HI || r == isa.LO) {
			cause.Name = timings[isa.Divide].stall
		} else if m.readsEarly(in) && timings[result.from].latency == 1 {
			cause.Name = "branch waiting for its operand"
		}
	}
	return cause, cycles
}

func (m model) issue(b *ir.Builder, in isa.Instruction, s scoreboard) (next, taken scoreboard) {
	const fill, toWriteBack = 4, 2
	b.Charge(baseCause, 1)
	if s.empty {
		b.Charge(ir.ControlStall.Cause("pipeline fill"), fill)
		s.empty = false
	}
	cause, cycles := m.stall(in, &s)
	b.Charge(cause, uint32(cycles))
	s = s.after(cycles)

	latency := m.latency(in.Class)
	if usesMultiplier(in) {
		s.multiplier = latency
	}
	if !m.forwarding {
		if in.Class == isa.Load {
			latency-- // its second cycle is the MEM stage, which every result passes now
		}
		latency += toWriteBack
	}
	for _, r := range in.Writes() {
		s.results[r] = result{latency + 1, in.Class}
	}

	ifNotTaken, ifTaken := m.penalties(in)
	if in.Class == isa.Jump {
		b.Charge(ir.ControlStall.Cause("jump"), uint32(ifTaken))
	} else {
		b.ChargeWhen(ir.IfNotTaken, ir.ControlStall.Cause("branch stall"), uint32(ifNotTaken))
		b.ChargeWhen(ir.IfTaken, ir.ControlStall.Cause("taken branch"), uint32(ifTaken))
	}
	return s.after(1 + ifNotTaken), s.after(1 + ifTaken)
}

// penalties returns the fetches that are lost after an instruction.
func (m model) penalties(in isa.Instruction) (ifNotTaken, ifTaken uint8) {
	switch {
	case m.delayed || m.policy == predictPerfectly:
		return 0, 0
	case in.Class == isa.Jump:
		return 1, 1
	case in.Class != isa.Branch:
		return 0, 0
	case m.policy == alwaysStall:
		return 1 + m.branchStage, 1 + m.branchStage
	}
	return 0, 1 + m.branchStage
}

// facing forgets the results that arrive too soon to hold up the next instruction, or any after it.
// Otherwise the first instruction of nearly every loop would have two keys.
func (m model) facing(next isa.Instruction, s scoreboard) scoreboard {
	var needed []isa.Register
	if m.readsEarly(next) {
		needed = next.Reads()
	}
	for r := range s.results {
		if s.results[r].wait == 1 && !slices.Contains(needed, isa.Register(r)) {
			s.results[r] = result{}
		}
	}
	return s
}
