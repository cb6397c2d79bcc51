// Package rules proposes rewrites. A rule looks at one statement, and offers only what the analysis shows to be safe,
// or says what it assumes. It does not judge whether the rewrite is faster: that is measured.
package rules

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"perf/internal/advise/code"
	"perf/internal/guest/m68k/easy"
	"perf/internal/ir"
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

// register returns the register that an operand is, if it is one.
func register(s *code.Statement, operand string) (ir.Reg, bool) {
	reg, ok := s.Program.Register(operand)
	return reg, ok && !s.Program.Flags.Has(reg)
}

// number reads a constant as the disassemblers write it.
func number(operand string) (int64, bool) {
	operand = strings.TrimPrefix(operand, "#")
	if digits, ok := strings.CutSuffix(operand, "h"); ok {
		n, err := strconv.ParseInt(digits, 16, 64)
		return n, err == nil && operand[0] <= '9'
	}
	n, err := strconv.ParseInt(operand, 0, 64)
	return n, err == nil
}

// constant returns the low bytes of an operand that is a number, or a register whose value is known.
func constant(s *code.Statement, operand string, size uint8) (uint32, bool) {
	if n, ok := number(operand); ok {
		return uint32(n) & ir.Mask(size), true
	}
	reg, ok := register(s, operand)
	value, known := s.Known(reg).Part(0, size).Value()
	return value, ok && known
}

// exponent returns k if n is 2 to the k, and k is at least 1.
func exponent(n uint32) (int, bool) { return bits.TrailingZeros32(n), n > 1 && n&(n-1) == 0 }

// step is a stage of a multiplication: shift the product so far, then add the multiplicand sign times.
type step struct{ shift, sign int }

var addOrSub = map[int]string{1: "add", -1: "sub"}

// multiplication returns the stages that take x to n times x, or nil if they would be many.
func multiplication(n uint32) []step {
	const most = 4
	var steps []step
	for n > 1 && len(steps) <= most {
		sign := 0
		if n%2 == 1 {
			if sign = 1; n%8 == 7 { // a run of ones is cheaper as a difference
				sign = -1
			}
			n -= uint32(sign)
		}
		shift := bits.TrailingZeros32(n)
		steps, n = append(steps, step{shift, sign}), n>>shift
	}
	if n != 1 || len(steps) > most {
		return nil
	}
	slices.Reverse(steps)
	return steps
}

// reciprocal returns the factor and the shift for which x/n is x*factor >> width >> shift, for every x of width-1 bits.
func reciprocal(n uint32, width int) (factor uint32, shift int) {
	shift = bits.Len32(n-1) - 1
	return uint32((1<<(width+shift) + uint64(n) - 1) / uint64(n)), shift
}

const (
	whyReciprocal = "Multiplying by the reciprocal of %d, scaled to a whole number, is quicker than dividing."
	whyMultiply   = "Multiplying by %d takes only shifts and adds, which are far quicker than the multiplier."
	whyDivide     = "%d is a power of two, so the quotient is a shift and the remainder is the low bits."
	ifNotNegative = "the dividend is never negative"
)

// pairs makes a table that gives either word of each pair for the other.
func pairs(words string) map[string]string {
	table := map[string]string{}
	for pair := range slices.Chunk(strings.Fields(words), 2) {
		table[pair[0]], table[pair[1]] = pair[1], pair[0]
	}
	return table
}

var colonMargin = regexp.MustCompile(`^(\s*[\w.$@?]+::?)*\s*`).FindString
