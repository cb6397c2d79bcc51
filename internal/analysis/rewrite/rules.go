// Package rewrite proposes rewrites. A rule looks at one statement, and offers only what the analysis shows to be safe,
// or says what it assumes. It does not judge whether the rewrite is faster: that is measured.
package rewrite

import (
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/core/ir"
	"perf/internal/guest"
)

// Proposal is a rewrite that has not been measured yet.
type Proposal struct {
	Rule    string
	At      *flow.Statement
	Why     string
	Assumes string // what must hold that the analysis could not show, or ""
	Edits   []flow.Edit

	// Last says that other rewrites should be tried first, since this one could stand in their way.
	Last bool

	// Otherwise is a more modest rewrite, in case this one is refused.
	Otherwise *Proposal
}

// Needless names the rule that drops an instruction which does nothing.
const Needless = "needless"

// Rule is one kind of rewrite.
type Rule struct {
	name string
	try  func(g *Rules, s *flow.Statement) *Proposal
}

// NewRule names a function that returns a rewrite of a statement, or nil.
func NewRule(name string, try func(g *Rules, s *flow.Statement) *Proposal) Rule {
	return Rule{name, try}
}

// Guest is a guest whose programs can be given advice.
type Guest interface {
	guest.Guest

	// Rules returns the rules as one of the guest's dialects writes them.
	Rules(dialect string) *Rules
}

// Rules is a guest's own rules, and its words for those that all share.
type Rules struct {
	flow.Language
	Own []Rule // the more sweeping first

	Spare        []string // the registers that a rewrite may take, as they are written
	ThreeOperand bool     // the first operand of an instruction that writes a register is only written
	Jump         string   // the mnemonic of an unconditional jump
	FrameMakers  []string // the mnemonics that set up a stack frame

	// UsesStackSlot, if set, reports whether a statement reaches into the stack other than by a push or a pop.
	UsesStackSlot func(s *flow.Statement) bool

	// StandIns returns the registers that could take the place of one in any instruction, by its name in the guest's table.
	StandIns func(g *Rules, name string) []string

	// Opposite returns a conditional branch, less its label, that is taken when s is not; or "".
	Opposite func(s *flow.Statement) string

	// SharedFlags returns the flags that a comparison with zero would leave just as the statement before it did.
	SharedFlags func(before, test *flow.Statement) flow.Set

	// Saves and Restores return the register that a statement saves or restores, and the place: pushed, or an operand.
	Saves, Restores func(s *flow.Statement) (register, place string)

	// Copies returns the operands of a move between registers.
	Copies func(s *flow.Statement) (to, from string)

	// Advance returns the instructions that add another constant to the register of a step, which adds one; or nil.
	Advance func(step *flow.Statement, by int32) []string

	// Displace returns a load or a store as it would be if a register of its address were greater by so much; or "".
	Displace func(access *flow.Statement, reg ir.Reg, by int32) string

	// Recount, if set, returns the instruction after which a branch that also counts makes so many passes; or "".
	Recount func(foot *flow.Statement, passes int) string
}

var (
	firstRules = []Rule{
		{Needless, needless},
		{"needless-compare", needlessCompare},
		{"needless-save", needlessSave},
		{"needless-move", needlessMove},
		{"hoist", hoist},
	}
	lastRules = []Rule{{"jump-to-jump", jumpToJump}, {"branch-over-jump", branchOverJump}, {"test-at-foot", testAtFoot}, {"unroll", unroll}}
)

// Propose returns every rewrite of a statement, the more sweeping first.
func (g *Rules) Propose(s *flow.Statement) []*Proposal {
	if s.Op == "" {
		return nil
	}
	var proposals []*Proposal
	for _, r := range slices.Concat(firstRules, g.Own, lastRules) {
		for proposal := r.try(g, s); proposal != nil; proposal = proposal.Otherwise {
			proposal.Rule, proposal.At = r.name, s
			proposal.Why = s.Spell(proposal.Why)
			proposal.Assumes = s.Spell(proposal.Assumes)
			proposals = append(proposals, proposal)
		}
	}
	return proposals
}

// Because proposes edits, for a reason that the user will read.
func Because(why string, edits ...flow.Edit) *Proposal { return &Proposal{Why: why, Edits: edits} }

// Assuming notes a condition, unless it is proven.
func (r *Proposal) Assuming(proven bool, condition string) *Proposal {
	if !proven {
		r.Assumes = condition
	}
	return r
}

// TriedLast sets Last.
func (r *Proposal) TriedLast() *Proposal {
	r.Last = true
	return r
}

// Removing adds the removal of statements.
func (r *Proposal) Removing(statements ...*flow.Statement) *Proposal {
	for _, s := range statements {
		r.Edits = append(r.Edits, s.Replace())
	}
	return r
}

// Free returns a spare register that has no byte in busy, or "".
func (g *Rules) Free(p *flow.Program, busy flow.Set) string { return firstFree(p, g.Spare, busy) }

func firstFree(p *flow.Program, names []string, busy flow.Set) string {
	for _, name := range names {
		if !busy.Meets(p.Named(name)) {
			return name
		}
	}
	return ""
}

// Opposites makes a table that gives either word of each pair for the other.
func Opposites(words string) map[string]string {
	table := map[string]string{}
	for pair := range slices.Chunk(strings.Fields(words), 2) {
		table[pair[0]], table[pair[1]] = pair[1], pair[0]
	}
	return table
}
