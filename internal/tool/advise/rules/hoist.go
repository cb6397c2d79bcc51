package rules

import (
	"fmt"
	"regexp"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/tool/advise/code"
)

// hoist takes out of a loop the statements, one or a few in a row, that build the same value in a register on every pass.
func hoist(g *Guest, s *code.Statement) *Rewrite {
	p, loops := s.Program, s.Loops()
	reg, ok := p.Only(s.Changes)
	if !ok || len(loops) == 0 || !invariant(s, loops[0], code.Set{}) {
		return nil
	}
	loop, chain := loops[0], code.Span{s}
	for next := s.After(); loop.Holds(next) && next.Reads.Has(reg) && invariant(next, loop, s.Changes); next = next.After() {
		if written, ok := p.Only(next.Changes); !ok || written != reg {
			break
		}
		chain = append(chain, next)
	}
	end, flags := chain[len(chain)-1], chain.Changes().Within(p.Flags)
	if flags.Meets(end.LiveOut) || flags.Meets(loop.Start.LiveIn) || !canCopy(chain, loop.Door) {
		return nil
	}
	why := "This gives the same value on every pass, so it can be done once, before the loop"
	if len(chain) > 1 {
		why = "These give the same value on every pass, so they can be done once, before the loop"
	}
	var moved []string
	if !loop.Except(chain...).Changes().Has(reg) && !loop.Start.LiveIn.Meets(chain.Changes()) {
		for _, link := range chain {
			moved = append(moved, link.Instruction())
		}
		return because(why+".", loop.Ahead(moved...)).removing(chain...)
	}

	// The loop has other uses for the register, so the value needs one of its own.
	spare := firstFree(p, g.standIns(g, p.Name(reg)), loop.Busy())
	edits, ok := g.renameUses(end, reg, spare)
	if spare == "" || !ok || !s.Changes.Meets(code.Part(reg, 3, 1)) || s.Reads.Has(reg) {
		return nil
	}
	for _, link := range chain {
		moved = append(moved, link.With(rename(p, link.Operands, reg, spare)...))
	}
	return because(fmt.Sprintf("%s, into %s, which is free.", why, spare), append(edits, loop.Ahead(moved...))...).removing(chain...)
}

// canCopy reports whether statements would mean the same on another's line.
func canCopy(span code.Span, to *code.Statement) bool {
	return !slices.ContainsFunc(span, func(s *code.Statement) bool { return !s.CanBeWrittenAt(to) })
}

// invariant reports whether a statement's result is the same on every pass, given that these registers' values are.
func invariant(s *code.Statement, loop *code.Loop, given code.Set) bool {
	return s.Pure() && !s.Reads.Without(given).Meets(loop.Changes()) && !slices.ContainsFunc(s.Accesses, func(a code.Access) bool { return !unchanged(a, loop) })
}

// unchanged reports whether a loop cannot write to a variable.
func unchanged(variable code.Access, loop *code.Loop) bool {
	return loop.Head.Program.IsConstant(variable) || !slices.ContainsFunc(loop.Span, func(s *code.Statement) bool {
		return s.Calls || slices.ContainsFunc(s.Accesses, func(a code.Access) bool { return a.Store && (!a.Fixed || a.Overlaps(variable)) })
	})
}

// renameUses makes the readers of what a statement leaves in a register read another. They must all follow it in a straight line.
func (g *Guest) renameUses(writer *code.Statement, reg ir.Reg, name string) (edits []code.Edit, ok bool) {
	for s := writer; s.LiveOut.Has(reg); {
		if s.Target != nil && s.Target.LiveIn.Has(reg) {
			return nil, false
		}
		if s = s.After(); s == nil || s.Calls && s.Reads.With(s.Changes).Has(reg) {
			return nil, false
		}
		operands, overwrites := rename(s.Program, s.Operands, reg, name), s.Changes.Has(reg)
		if overwrites && (!g.threeOperand || s.Op == "") {
			return nil, false
		} else if overwrites {
			operands[0] = s.Operands[0]
		}
		if s.Reads.Has(reg) && (s.Op == "" || slices.Equal(operands, s.Operands)) {
			return nil, false
		} else if s.Reads.Has(reg) {
			edits = append(edits, s.Replace(s.With(operands...)))
		}
		if overwrites {
			break
		}
	}
	return edits, true
}

var word = regexp.MustCompile(`[%$]\w+|\b[A-Za-z_]\w*`)

func rename(p *code.Program, operands []string, reg ir.Reg, name string) []string {
	renamed := make([]string, len(operands))
	for i, operand := range operands {
		renamed[i] = word.ReplaceAllStringFunc(operand, func(w string) string {
			if named, ok := p.Register(w); ok && named == reg {
				return name
			}
			return w
		})
	}
	return renamed
}
