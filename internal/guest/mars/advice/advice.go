// Package advice has the rewrites, and the parts of them, that suit both MIPS and RISC-V.
package advice

import (
	"fmt"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
)

// What both guests' rules say.
const (
	IfTopBitClear = "the dividend's top bit is never set, as it is in a negative number"
	WhyPseudo     = "This line is %d instructions, and builds the same constant on every pass. %s is free to keep it."
)

// Language describes sources whose system call has a mnemonic.
func Language(systemCall string) flow.Language {
	return flow.Language{
		Layout: &flow.Layout{Comments: []string{"#"}, Colon: ":", Spaced: true},
		Pseudo: true,
		Service: func(s *flow.Statement) (flow.Service, bool) {
			if !s.Is(systemCall) {
				return flow.Service{}, false
			}
			return serviceAt(s), true
		},
	}
}

func serviceAt(s *flow.Statement) flow.Service {
	// Any service may be meant, unless the line above says which.
	p := s.Program
	reads, writes := p.Services.Touches()
	service := flow.Service{Reads: flow.Set(reads), Changes: flow.Set(writes)}
	if before := s.Before(); before.Is("li") && p.Named(before.Arg(0)) == flow.Whole(p.Services.Register) {
		number, ok := rewrite.Number(before.Arg(1))
		service.Ends = ok && p.Services.ByNumber[uint32(number)].Ends
	}
	return service
}

var oppositeOf = rewrite.Opposites("beq bne  beqz bnez  blt bge  ble bgt  bltu bgeu  bleu bgtu  bltz bgez  blez bgtz")

// Opposite serves as [rewrite.Rules.Opposite].
func Opposite(s *flow.Statement) string {
	if oppositeOf[s.Op] == "" {
		return ""
	}
	return oppositeOf[s.Op] + " " + strings.Join(s.Args[:len(s.Args)-1], ",") + ","
}

// Framed recognises a load or a store in the stack frame, for [rewrite.Rules.Saves] and Restores.
func Framed(op, stackPointer string) func(*flow.Statement) (register, place string) {
	return func(s *flow.Statement) (string, string) {
		if s.Is(op) && strings.HasSuffix(s.Arg(1), "("+stackPointer+")") {
			return s.Arg(0), strings.TrimPrefix(s.Arg(1), "0")
		}
		return "", ""
	}
}

// Shifts spells the instructions that stand in for a multiplication.
type Shifts struct {
	Left   string // by a constant
	Suffix string // of an add or a sub that never traps
}

// Multiply replaces a statement whose last two operands are factors, one of them constant, and whose product goes to a register.
func (spelling Shifts) Multiply(g *rewrite.Rules, s *flow.Statement, to string) *rewrite.Proposal {
	p := s.Program
	from := s.Arg(-2)
	n, known := rewrite.Constant(s, s.Arg(-1), 4)
	if !known {
		from = s.Arg(-1)
		n, known = rewrite.Constant(s, s.Arg(-2), 4)
	}
	steps, product := rewrite.Multiplication(n), to
	if !known || steps == nil {
		return nil
	}
	if p.Named(to) == p.Named(from) && steps[0].Sign != 0 {
		product = g.Free(p, s.LiveOut.With(p.Named(to)))
		if product == "" {
			return nil
		}
	}
	var lines []string
	for i, step := range steps {
		source := product
		if i == 0 {
			source = from
		}
		lines = append(lines, fmt.Sprintf("%s %s,%s,%d", spelling.Left, product, source, step.Shift))
		if step.Sign != 0 {
			lines = append(lines, fmt.Sprintf("%s %s,%[2]s,%s", rewrite.AddOrSub[step.Sign]+spelling.Suffix, product, from))
		}
	}
	lines[len(lines)-1] = strings.Replace(lines[len(lines)-1], product, to, 1)
	return rewrite.Because(fmt.Sprintf(rewrite.WhyMultiply, n), s.Replace(lines...))
}

// FillStall parts a waiting instruction from the one that it waits for, by a neighbour that depends on neither.
func FillStall(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	if s.Stalls == 0 || s.Before() == nil {
		return nil
	}
	for _, pair := range [][2]*flow.Statement{{s, s.After()}, {s.Before().Before(), s.Before()}} {
		if first, second := pair[0], pair[1]; independent(first, second) {
			return rewrite.Because("An instruction that needs the result just before it has to wait. In this order, other work fills the wait.", flow.Swap(first, second)...)
		}
	}
	return nil
}

func independent(first, second *flow.Statement) bool {
	if !first.Plain() || !second.Plain() {
		return false
	}
	clashes := func(x, y *flow.Statement) bool {
		return x.Changes.Meets(y.Reads.With(y.Changes.Within(second.LiveOut))) || x.Stores() && len(y.Accesses) > 0
	}
	return !clashes(first, second) && !clashes(second, first)
}
