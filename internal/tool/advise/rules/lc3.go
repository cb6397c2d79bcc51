package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"perf/internal/tool/advise/code"
)

var lc3 = &Guest{
	Language: code.Language{Layout: &code.Layout{Margin: marginLC3, Comments: []string{";"}, Blanks: true}, Pools: true, Service: trapLC3},
	rules:    []rule{{"indirect", indirect}, {"multiply", multiplyLC3}, {"unroll", unroll}},
	spare:    strings.Fields("R5 R4 R3 R2 R1 R0 R6"),

	threeOperand: true,
	jump:         "BRnzp",
	opposite: func(s *code.Statement) string {
		if oppositesLC3[s.Op] == "" {
			return ""
		}
		return "BR" + oppositesLC3[s.Op][2:] + " "
	},
	sharedFlags: func(before, test *code.Statement) code.Set {
		if to, from := copiesLC3(test); to == from && to == before.Arg(0) && before.Is("add", "and", "not", "ld", "ldr", "ldi") {
			return test.Program.Flags
		}
		return code.Set{}
	},
	standIns: func(g *Guest, _ string) []string { return g.spare },
	saves:    func(s *code.Statement) (string, string) { return labelledLC3(s, "st") },
	restores: func(s *code.Statement) (string, string) { return labelledLC3(s, "ld") },
	copies:   copiesLC3,
}

var (
	oppositesLC3 = opposites("brn brzp  brz brnp  brp brnz")
	operationLC3 = regexp.MustCompile(`(?i)^\s*(add|and|not|sub|mul|ld[ir]?|st[ir]?|lea|brn?z?p?|jmpt?|jsrr?|ret|rt[it]|trap|getc|out|puts|putsp|in|halt|nop)(\s|;|$)`)
	firstWord    = regexp.MustCompile(`^\s*[^\s;]*\s*`)
)

// marginLC3 takes for a label any first word that is no operation.
func marginLC3(line string) string {
	if operationLC3.MatchString(line) {
		return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	}
	return firstWord.FindString(line)
}

func trapLC3(s *code.Statement) (code.Service, bool) {
	p, name := s.Program, s.Op
	if s.Is("trap") {
		name = s.Arg(0)
	}
	switch name {
	case "halt", "x25":
		return code.Service{Ends: true}, true
	case "getc", "in", "x20", "x23":
		return code.Service{Reads: p.Named("R6"), Changes: p.Named("R0", "R7").With(p.Flags)}, true
	case "out", "puts", "putsp", "x21", "x22", "x24":
		return code.Service{Reads: p.Named("R0", "R6"), Changes: p.Named("R7").With(p.Flags)}, true
	default:
		return code.Service{}, false
	}
}

func labelledLC3(s *code.Statement, op string) (name, place string) {
	if s.Is(op) {
		return s.Arg(0), s.Arg(1)
	}
	return "", ""
}

func copiesLC3(s *code.Statement) (to, from string) {
	if s.Is("add") && s.Arg(2) == "#0" {
		return s.Arg(0), s.Arg(1)
	}
	return "", ""
}

// indirect loads the pointer of an LDI or STI once.
func indirect(g *Guest, s *code.Statement) *Rewrite {
	loops := s.Loops()
	if !s.Is("ldi", "sti") || len(loops) == 0 || !unchanged(s.Accesses[0], loops[0]) || loops[0].Start.LiveIn.Meets(s.Program.Flags) {
		return nil
	}
	spare := g.free(s.Program, loops[0].Busy())
	if spare == "" {
		return nil
	}
	return because(fmt.Sprintf("%s fetches the same pointer on every pass. %s is free to keep it.", strings.ToUpper(s.Op), spare),
		loops[0].Ahead("ld "+spare+","+s.Label()), s.Replace(fmt.Sprintf("%sr %s,%s,#0", s.Op[:2], s.Arg(0), spare)))
}

// countdown is a loop that ends by counting a register, which it has no other use for, down from a known number.
// Its other branches only skip ahead within one pass.
type countdown struct {
	*code.Loop
	body   code.Span
	step   *code.Statement
	passes uint32
}

func findCountdown(s *code.Statement) *countdown {
	loop, step := s.Closes(), s.Before()
	if loop == nil || loop.Start != loop.Head || !s.Is("brp", "brnp") || !step.Is("add") || step.Arg(0) != step.Arg(1) || step.Arg(2) != "#-1" {
		return nil
	}
	counter, body := registerNamed(s.Program, step.Arg(0)), loop.Except(step, s)
	passes, known := loop.Door.KnownAfter(counter).Value()
	strays := func(t *code.Statement) bool {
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

// multiplyLC3 doubles, instead of adding the same register a known number of times.
func multiplyLC3(_ *Guest, s *code.Statement) *Rewrite {
	c := findCountdown(s)
	if c == nil || len(c.body) != 1 || s.Next == nil || s.Next.LiveIn.Meets(c.step.Changes) {
		return nil
	}
	add, product := c.body[0], c.step.Arg(0) // the counter is free now
	sum, term := add.Arg(0), add.Arg(2)
	if term == sum {
		term = add.Arg(1)
	}
	if _, ok := register(add, term); !add.Is("add") || !ok || term == sum || !slices.Contains(add.Args[1:], sum) {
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
	return because(fmt.Sprintf("The loop multiplies by %d, which takes only a few doublings.", c.passes), add.Replace(lines...)).
		removing(c.step, s).assuming(false, c.condition())
}

// copyOfBody returns the body with labels of its own, which start with a stem.
func (c *countdown) copyOfBody(stem string) (lines []string) {
	labels := map[*code.Statement]string{}
	for _, s := range append(slices.Clone(c.body), c.step) {
		if labels[s] != "" {
			lines = append(lines, labels[s]+":")
		}
		if s.Target != nil {
			labels[s.Target] = cmp.Or(labels[s.Target], fmt.Sprintf("%s%c", stem, 'A'+len(labels)))
			lines = append(lines, retarget(s, labels[s.Target]))
		} else if s != c.step {
			lines = append(lines, s.Instruction())
		}
	}
	return lines
}

func unroll(_ *Guest, s *code.Statement) *Rewrite {
	const longest = 24 // instructions, once unrolled
	c := findCountdown(s)
	if c == nil {
		return nil
	}
	for _, times := range []int{8, 5, 4, 3, 2} {
		if int(c.passes)%times != 0 || times*len(c.body) > longest {
			continue
		}
		var lines []string
		for n := range times - 1 {
			lines = append(lines, c.copyOfBody(fmt.Sprint(s.Program.FreshLabel("SKIP"), "_", n+1))...)
		}
		return because(fmt.Sprintf("With the body written %d times, the loop counts and branches that much less often.", times),
			c.Head.Replace(append(lines, c.Head.Instruction())...), c.step.Replace(retarget(c.step, fmt.Sprint("#", -times)))).
			assuming(false, fmt.Sprintf("the count, now %d, stays a multiple of %d", c.passes, times)).last()
	}
	return nil
}
