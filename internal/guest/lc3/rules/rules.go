// Package rules has the rewrites that advice proposes for the LC-3.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
	"perf/internal/core/ir"
)

// All is the rules, which are the same in every dialect.
var All = &rewrite.Rules{
	Language: flow.Language{Layout: &flow.Layout{Comments: []string{";"}, Spaced: true}, Pools: true, Service: trap},
	Own: []rewrite.Rule{
		rewrite.NewRule("indirect", indirect),
		rewrite.NewRule("multiply", multiply),
	},
	Spare: strings.Fields("R5 R4 R3 R2 R1 R0 R6"),

	ThreeOperand: true,
	Jump:         "BRnzp",
	Opposite: func(s *flow.Statement) string {
		if oppositeOf[s.Op] == "" {
			return ""
		}
		return "BR" + oppositeOf[s.Op][2:] + " "
	},
	SharedFlags: func(before, test *flow.Statement) flow.Set {
		if to, from := copies(test); to == from && to == before.Arg(0) && before.Is("add", "and", "not", "ld", "ldr", "ldi") {
			return test.Program.Flags
		}
		return flow.Set{}
	},
	StandIns: func(g *rewrite.Rules, _ string) []string { return g.Spare },
	Saves:    func(s *flow.Statement) (string, string) { return labelled(s, "st") },
	Restores: func(s *flow.Statement) (string, string) { return labelled(s, "ld") },
	Copies:   copies,
	Advance:  advance,
	Displace: displace,
}

var oppositeOf = rewrite.Opposites("brn brzp  brz brnp  brp brnz")

// trap finds a service by its name or, after TRAP, by its vector.
func trap(s *flow.Statement) (flow.Service, bool) {
	p := s.Program
	for vector, service := range p.Services.ByNumber {
		if !s.Is(strings.ToLower(service.Name)) && (!s.Is("trap") || s.Arg(0) != fmt.Sprintf("x%02X", vector)) {
			continue
		}
		if service.Ends {
			return flow.Service{Ends: true}, true
		}
		return flow.Service{
			Reads:   flow.Set(service.Reads).With(flow.Set(service.Optional)),
			Changes: flow.Set(service.Writes).With(p.Flags),
		}, true
	}
	return flow.Service{}, false
}

func labelled(s *flow.Statement, op string) (name, place string) {
	if s.Is(op) {
		return s.Arg(0), s.Arg(1)
	}
	return "", ""
}

func copies(s *flow.Statement) (to, from string) {
	if s.Is("add") && s.Arg(2) == "#0" {
		return s.Arg(0), s.Arg(1)
	}
	return "", ""
}

// indirect loads the pointer of an LDI or STI once.
func indirect(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	loops := s.Loops()
	if !s.Is("ldi", "sti") || len(loops) == 0 || !rewrite.Unchanged(s.Accesses[0], loops[0]) || loops[0].Start.LiveIn.Meets(s.Program.Flags) {
		return nil
	}
	spare := g.Free(s.Program, loops[0].Busy())
	if spare == "" {
		return nil
	}
	return rewrite.Because(fmt.Sprintf("%s fetches the same pointer on every pass. %s is free to keep it.", strings.ToUpper(s.Op), spare),
		loops[0].Ahead("ld "+spare+","+s.Label()), s.Replace(fmt.Sprintf("%sr %s,%s,#0", s.Op[:2], s.Arg(0), spare)))
}

// countdown is a loop that ends by counting a register, which it has no other use for, down from a known number.
// Its other branches only skip ahead within one pass.
type countdown struct {
	*flow.Loop
	body   flow.Span
	step   *flow.Statement
	passes uint32
}

func findCountdown(s *flow.Statement) *countdown {
	loop, step := s.Closes(), s.Before()
	if loop == nil || loop.Start != loop.Head || !s.Is("brp", "brnp") || !step.Is("add") || step.Arg(0) != step.Arg(1) || step.Arg(2) != "#-1" {
		return nil
	}
	counter, body := rewrite.RegisterNamed(s.Program, step.Arg(0)), loop.Except(step, s)
	passes, known := loop.Preheader.KnownAfter(counter).Value()
	strays := func(t *flow.Statement) bool {
		skips := t.Op != "" && t.Target != nil && t.Target.Index > t.Index && t.Target.Index <= step.Index
		return !t.Plain() && !skips
	}
	if !known || passes < 2 || passes >= 1<<15 || len(body) == 0 || body.Reads().With(body.Changes()).Has(counter) ||
		slices.ContainsFunc(body, strays) || loop.Head.LiveIn.Meets(s.Program.Flags) {
		return nil
	}
	return &countdown{loop, body, step, passes}
}

func (c *countdown) condition() string {
	return fmt.Sprintf("%s still starts at %d", c.step.Arg(0), c.passes)
}

// multiply doubles, instead of adding the same register a known number of times.
func multiply(_ *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	c := findCountdown(s)
	if c == nil || len(c.body) != 1 || s.Next == nil || s.Next.LiveIn.Meets(c.step.Changes) {
		return nil
	}
	add, product := c.body[0], c.step.Arg(0) // the counter is free now
	sum, term := add.Arg(0), add.Arg(2)
	if term == sum {
		term = add.Arg(1)
	}
	if _, ok := rewrite.Register(add, term); !add.Is("add") || !ok || term == sum || !slices.Contains(add.Args[1:], sum) {
		return nil
	}
	var lines []string
	source := term
	for _, digit := range fmt.Sprintf("%b", c.passes)[1:] {
		lines, source = append(lines, fmt.Sprintf("add %s,%s,%[2]s", product, source)), product
		if digit == '1' {
			lines = append(lines, fmt.Sprintf("add %s,%[1]s,%s", product, term))
		}
	}
	lines = append(lines, fmt.Sprintf("add %s,%[1]s,%s", sum, product))
	return rewrite.Because(fmt.Sprintf("The loop multiplies by %d, which takes only a few doublings.", c.passes), add.Replace(lines...)).
		Removing(c.step, s).Assuming(false, c.condition())
}

// advance takes several additions for a constant that does not fit in one.
func advance(step *flow.Statement, by int32) (lines []string) {
	const least, most, longest = -16, 15, 3
	for by != 0 && len(lines) < longest {
		part := max(least, min(by, most))
		lines = append(lines, fmt.Sprintf("add %s,%[1]s,#%d", step.Arg(0), part))
		by -= part
	}
	if by != 0 {
		return nil
	}
	return lines
}

func displace(s *flow.Statement, _ ir.Reg, by int32) string {
	offset, ok := rewrite.Number(s.Arg(2))
	offset += int64(by)
	if !s.Is("ldr", "str") || !ok || offset < -32 || offset > 31 {
		return ""
	}
	return rewrite.Retarget(s, fmt.Sprint("#", offset))
}
