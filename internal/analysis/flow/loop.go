package flow

import "slices"

// Span is some statements, usually neighbours.
type Span []*Statement

// Between returns the statements from first to last.
func Between(first, last *Statement) Span {
	return first.Program.Statements[first.Index : last.Index+1 : last.Index+1]
}

// Changes returns all that any of the statements may write.
func (span Span) Changes() (set Set) {
	for _, s := range span {
		set = set.With(s.Changes)
	}
	return set
}

// Reads returns all that any of the statements reads.
func (span Span) Reads() (set Set) {
	for _, s := range span {
		set = set.With(s.Reads)
	}
	return set
}

// Except returns the span less some statements.
func (span Span) Except(some ...*Statement) Span {
	return slices.DeleteFunc(slices.Clone(span), func(s *Statement) bool { return slices.Contains(some, s) })
}

// Holds reports whether a statement lies within a span of neighbours.
func (span Span) Holds(s *Statement) bool {
	return s != nil && s.Index >= span[0].Index && s.Index <= span[len(span)-1].Index
}

// LeftOnlyAtEnd reports whether control can leave a span of neighbours only by going on from its last statement.
func (span Span) LeftOnlyAtEnd() bool {
	return !slices.ContainsFunc(span, func(s *Statement) bool {
		return s.returns || s.lost && s.Branches || slices.ContainsFunc(s.jumps, func(to *Statement) bool { return !span.Holds(to) })
	})
}

// Closed reports whether a span of neighbours is also entered only at its first statement, and that only from outside.
func (span Span) Closed() bool {
	outside := func(s *Statement) bool { return !span.Holds(s) }
	return span.LeftOnlyAtEnd() && !slices.ContainsFunc(span[0].From, span.Holds) &&
		!slices.ContainsFunc(span[1:], func(s *Statement) bool { return s.Entry || slices.ContainsFunc(s.From, outside) })
}

// Loop is the statements from the target of a backward jump to the last such jump, where there is one way in.
type Loop struct {
	Span
	Head, Foot *Statement

	// Preheader is the statement outside that leads in, by going on to Head or by jumping, and Start is where it leads.
	Preheader, Start *Statement

	// Passes is how often the loop goes round unless it is left early, or 0 if that is not known.
	// Control is then the statements that count and decide that. The last is Foot.
	Passes  int
	Control Span

	inputs Set // what Control starts each pass from
}

func (p *Program) findLoops() {
	for _, head := range p.Statements {
		loop := &Loop{Head: head}
		for _, from := range head.From {
			if from.Target == head && from.Index >= head.Index && !from.library {
				loop.Foot = from
			}
		}
		if loop.Foot != nil && loop.findPreheader() {
			p.Loops = append(p.Loops, loop)
		}
	}
}

func (l *Loop) findPreheader() bool {
	l.Span = Between(l.Head, l.Foot)
	for _, s := range l.Span {
		for _, from := range s.From {
			if l.Holds(from) {
				continue
			}
			if l.Preheader != nil {
				return false
			}
			l.Preheader, l.Start = from, s
		}
		if s.Entry {
			return false
		}
	}
	return l.Preheader != nil && l.Preheader.Line > 0 && (l.Preheader.Next == l.Start || l.Preheader.Next == nil && l.Preheader.Op != "")
}

// Ahead returns the edit that runs instructions once, before the loop.
func (l *Loop) Ahead(lines ...string) Edit {
	if l.Preheader.Next == l.Start {
		return l.Preheader.Append(lines...)
	}
	return l.Preheader.Replace(append(slices.Clip(lines), l.Preheader.Instruction())...)
}

// Busy returns what the loop touches or must keep.
func (l *Loop) Busy() Set { return l.Start.LiveIn.With(l.Changes()).With(l.Reads()) }

// Loops returns the loops that the statement is in, the innermost first.
func (s *Statement) Loops() []*Loop {
	loops := slices.DeleteFunc(slices.Clone(s.Program.Loops), func(l *Loop) bool { return !l.Holds(s) })
	slices.Reverse(loops)
	return loops
}

// Closes returns the loop whose foot the statement is, or nil.
func (s *Statement) Closes() *Loop {
	if i := slices.IndexFunc(s.Program.Loops, func(l *Loop) bool { return l.Foot == s }); i >= 0 {
		return s.Program.Loops[i]
	}
	return nil
}
