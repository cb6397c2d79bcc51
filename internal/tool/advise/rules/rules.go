// Package rules proposes rewrites. A rule looks at one statement, and offers only what the analysis shows to be safe,
// or says what it assumes. It does not judge whether the rewrite is faster: that is measured.
package rules

import (
	"regexp"
	"slices"
	"strings"

	"perf/internal/guest/m68k/easy"
	"perf/internal/tool/advise/code"
)

// Rewrite is a proposed change.
type Rewrite struct {
	Rule    string
	At      *code.Statement
	Why     string
	Assumes string // what must hold that the analysis could not show, or ""
	Edits   []code.Edit

	// Last says that other rewrites should be tried first, since this one could stand in their way.
	Last bool
}

// rule returns a rewrite of a statement, or nil.
type rule struct {
	name string
	try  func(g *Guest, s *code.Statement) *Rewrite
}

// Guest is a guest's own rules, and its words for those that all share.
type Guest struct {
	code.Language
	rules []rule // the more sweeping first

	spare        []string // the registers that a rewrite may take, as they are written
	threeOperand bool     // the first operand of an instruction that writes a register is only written
	jump         string

	// standIns returns the registers that could take the place of one in any instruction, by its name in the guest's table.
	standIns func(g *Guest, name string) []string

	// opposite returns a conditional branch, less its label, that is taken when s is not; or "".
	opposite func(s *code.Statement) string

	// sharedFlags returns the flags that a comparison with zero would leave just as the statement before it did.
	sharedFlags func(before, test *code.Statement) code.Set

	// saves and restores return the register that a statement saves or restores, and the place: pushed, or an operand.
	saves, restores func(s *code.Statement) (register, place string)

	// copies returns the operands of a move between registers.
	copies func(s *code.Statement) (to, from string)
}

var guests = map[string]*Guest{"m68k": m68k, "lc3": lc3, "mips": mips, "x86": x86}

// For returns the rules for an instruction set as a dialect writes it, or nil.
func For(isa, dialect string) *Guest {
	if dialect == easy.Dialect {
		return easy68k
	}
	return guests[isa]
}

var (
	firstRules = []rule{{"needless", needless}, {"needless-compare", needlessCompare}, {"needless-save", needlessSave}, {"needless-move", needlessMove}, {"hoist", hoist}}
	lastRules  = []rule{{"jump-to-jump", jumpToJump}, {"branch-over-jump", branchOverJump}, {"test-at-foot", testAtFoot}}
)

// Propose returns every rewrite of a statement, the more sweeping first.
func (g *Guest) Propose(s *code.Statement) []*Rewrite {
	if s.Op == "" {
		return nil
	}
	var rewrites []*Rewrite
	for _, r := range slices.Concat(firstRules, g.rules, lastRules) {
		if rewrite := r.try(g, s); rewrite != nil {
			rewrite.Rule, rewrite.At, rewrite.Why, rewrite.Assumes = r.name, s, s.Spell(rewrite.Why), s.Spell(rewrite.Assumes)
			rewrites = append(rewrites, rewrite)
		}
	}
	return rewrites
}

func because(why string, edits ...code.Edit) *Rewrite { return &Rewrite{Why: why, Edits: edits} }

// assuming notes a condition, unless it is proven.
func (r *Rewrite) assuming(proven bool, condition string) *Rewrite {
	if !proven {
		r.Assumes = condition
	}
	return r
}

func (r *Rewrite) last() *Rewrite {
	r.Last = true
	return r
}

// removing adds the removal of statements.
func (r *Rewrite) removing(statements ...*code.Statement) *Rewrite {
	for _, s := range statements {
		r.Edits = append(r.Edits, s.Replace())
	}
	return r
}

// free returns a spare register that has no byte in busy, or "".
func (g *Guest) free(p *code.Program, busy code.Set) string { return firstFree(p, g.spare, busy) }

func firstFree(p *code.Program, names []string, busy code.Set) string {
	for _, name := range names {
		if !busy.Meets(p.Named(name)) {
			return name
		}
	}
	return ""
}

// opposites makes a table that gives either word of each pair for the other.
func opposites(words string) map[string]string {
	table := map[string]string{}
	for pair := range slices.Chunk(strings.Fields(words), 2) {
		table[pair[0]], table[pair[1]] = pair[1], pair[0]
	}
	return table
}

var colonMargin = regexp.MustCompile(`^(\s*[\w.$@?]+::?)*\s*`).FindString
