package debug

import (
	"cmp"
	"slices"

	"perf/internal/asm"
)

// Place is a line of the user's. The zero value is nowhere.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// sources is the way between addresses and the user's lines.
type sources struct {
	program *asm.Program
	code    map[Place][]asm.Span

	// inside has the instructions that come straight after another of their line's. A step by line passes them.
	inside map[uint32]bool
}

func newSources(program *asm.Program) sources {
	s := sources{program: program, code: map[Place][]asm.Span{}, inside: map[uint32]bool{}}
	var previous asm.Span
	for _, span := range program.Spans {
		if place := placeOf(span); span.Code && place != (Place{}) {
			s.code[place] = append(s.code[place], span)
			s.inside[span.Address] = previous.Code && previous.End() == span.Address && placeOf(previous) == place
		}
		previous = span
	}
	return s
}

func placeOf(span asm.Span) Place {
	if !span.Pos.IsUsers() || span.Pos.Line == 0 {
		return Place{}
	}
	return Place{span.Pos.File(), span.Pos.Line}
}

func (s *sources) placeAt(address uint32) Place {
	span, _ := s.program.SpanAt(address)
	return placeOf(span)
}

// CodeOn returns a line's instructions, by address.
func (s *sources) CodeOn(place Place) []asm.Span { return s.code[place] }

// isUsers reports whether code is the user's. That takes in an object file, which has no lines.
func (s *Session) isUsers(address uint32) bool {
	if span, ok := s.program.SpanAt(address); ok && span.Pos.Source != nil {
		return !span.Pos.Source.Library
	}
	return slices.ContainsFunc(s.program.Sections, func(section asm.Section) bool {
		return !section.Library && address-section.Address < uint32(len(section.Bytes))/s.Config().Unit
	})
}

// isStop reports whether a step ends at an address.
func (s *Session) isStop(address uint32) bool {
	return s.isUsers(address) && (s.ByInstruction || !s.inside[address])
}

// Call is one level of the calls in progress.
type Call struct {
	Address uint32 // of the present instruction, or of a call
	Place   Place  // zero in the library
}

// Calls returns the present instruction, and up to most of the calls that led to it, innermost first.
func (s *Session) Calls(most int) []Call {
	here := s.PC().PC
	if s.Over() {
		here = s.stop.At
	}
	calls := []Call{{here, s.placeAt(here)}}
	for _, returnTo := range s.Callers(most) {
		span, _ := s.program.SpanAt(returnTo - 1)
		calls = append(calls, Call{cmp.Or(span.Address, returnTo), placeOf(span)})
	}
	return calls
}

// Here returns the present line. In the library, that is the line that called it.
func (s *Session) Here() Place {
	const deepest = 16
	for _, call := range s.Calls(deepest) {
		if call.Place != (Place{}) {
			return call.Place
		}
	}
	return Place{}
}
