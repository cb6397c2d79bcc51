package mips

import (
	"cmp"
	"slices"
	"strconv"
)

// This file is a five-stage pipeline, moved a cycle at a time. It shares nothing with the model that it checks.

type unit int

const (
	alu unit = iota
	loader
	brancher
	jumper
	multiplier
	divider
	floatAdder
	singleMultiplier
	doubleMultiplier
	singleDivider
	doubleDivider
)

// described is what the hazard unit knows of an instruction.
type described struct {
	unit          unit
	reads, writes []string
}

// flight is one run of an instruction.
type flight struct {
	described
	index  int // in the program
	taken  bool
	stages []string // those still to pass, once it has left ID; it is in the first
}

type simulator struct {
	settings map[string]string

	trace         []*flight // not yet fetched
	fetch, decode *flight   // nil for a bubble, or an instruction from the wrong path
	running       []*flight // past ID, oldest first
	writer        map[string]*flight
	unresolved    *flight // the branch or jump behind which fetches are wasted
	lastIssued    *flight
	cycles        map[int]uint64
}

// simulate returns the cycles of each instruction, given the order in which they run.
func simulate(code []described, order []int, settings map[string]string) map[int]uint64 {
	s := &simulator{settings: settings, writer: map[string]*flight{}, cycles: map[int]uint64{}}
	for i, index := range order {
		s.trace = append(s.trace, &flight{described: code[index], index: index, taken: i+1 < len(order) && order[i+1] != index+1})
	}
	first, last := s.trace[0], s.trace[len(s.trace)-1]
	for s.lastIssued != last {
		s.cycles[cmp.Or(s.tick(), first).index]++
	}
	s.cycles[first.index] += 2 // the last instruction's MEM and WB
	return s.cycles
}

// tick starts a new cycle, and returns the instruction that is to answer for it.
func (s *simulator) tick() *flight {
	held := s.decode != nil && s.hazard(s.decode)
	if s.unresolved != nil && s.resolves(s.unresolved, held) {
		s.unresolved = nil
	}
	for _, f := range s.running {
		f.stages = f.stages[1:]
	}
	s.running = slices.DeleteFunc(s.running, func(f *flight) bool { return len(f.stages) == 0 })
	if held {
		return s.decode
	}
	if f := s.decode; f != nil {
		f.stages = append(slices.Repeat([]string{"EX"}, s.executeCycles(f.unit)), "MEM", "WB")
		s.running, s.lastIssued = append(s.running, f), f
		for _, register := range f.writes {
			s.writer[register] = f
		}
	}
	s.decode, s.fetch = s.fetch, nil
	if s.unresolved == nil && len(s.trace) > 0 {
		s.fetch, s.trace = s.trace[0], s.trace[1:]
		if s.misleads(s.fetch) {
			s.unresolved = s.fetch
		}
	}
	return s.lastIssued
}

func (s *simulator) executeCycles(u unit) int {
	setting := func(name, usual string) int {
		n, _ := strconv.Atoi(cmp.Or(s.settings[name], usual))
		return n
	}
	return max(1, map[unit]int{
		multiplier: setting("multiply-latency", "12"), divider: setting("divide-latency", "35"),
		floatAdder: 2, singleMultiplier: 4, doubleMultiplier: 5, singleDivider: 12, doubleDivider: 19,
	}[u])
}

func (s *simulator) misleads(f *flight) bool {
	if s.settings["delayed-branching"] == "true" || s.settings["branch-policy"] == "perfect" {
		return false
	}
	return f.unit == jumper || f.unit == brancher && (f.taken || s.settings["branch-policy"] == "stall")
}

func (s *simulator) decidedIn(f *flight) string {
	if f.unit == jumper {
		return "ID"
	}
	return map[string]string{"": "ID", "ex": "EX", "mem": "MEM"}[s.settings["branch-stage"]]
}

// resolves reports whether the cycle that is ending has decided a branch.
func (s *simulator) resolves(f *flight, held bool) bool {
	if s.decidedIn(f) == "ID" {
		return f == s.decode && !held
	}
	return len(f.stages) > 0 && f.stages[0] == s.decidedIn(f)
}

// workLeft counts the cycles, the present one included, in which a result is still being made.
func (f *flight) workLeft() int {
	if f.unit == loader {
		return len(f.stages) - 1
	}
	return len(f.stages) - 2
}

// hazard reports whether the instruction in ID must stay there.
func (s *simulator) hazard(f *flight) bool {
	onMultiplier := func(f *flight) bool { return f.unit == multiplier || f.unit == divider }
	if onMultiplier(f) && slices.ContainsFunc(s.running, func(other *flight) bool { return onMultiplier(other) && other.workLeft() > 1 }) {
		return true
	}
	return slices.ContainsFunc(f.reads, func(register string) bool {
		switch writer := s.writer[register]; {
		case writer == nil:
			return false
		case s.settings["forwarding"] == "off":
			return len(writer.stages) > 1 // the register file is written in the first half of WB
		case (f.unit == brancher || f.unit == jumper) && s.decidedIn(f) == "ID":
			return writer.workLeft() > 0
		default:
			return writer.workLeft() > 1
		}
	})
}
