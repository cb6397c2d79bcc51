package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/core/ir"
)

// induction is a register that one statement of a loop steps by a constant, once in every pass.
type induction struct {
	step   *flow.Statement
	reg    ir.Reg
	stride int32
}

// unrolling is a loop that is to have its body written several times. Its control and the steps of its inductions
// are still written once, and the copies of the body make up for the missing steps in their offsets.
type unrolling struct {
	*flow.Loop
	rules      *Rules
	times      int
	inductions []induction
	body       flow.Span
}

// unroll proposes the fewest copies that leave a tenth of the body's cost for going round, or else the most that fit.
func unroll(g *Rules, s *flow.Statement) *Proposal {
	const longestBody, mostTimes = 48, 32
	loop := s.Closes()
	if loop == nil || loop.Passes < 2 || !runsThrough(loop) || s.Next.LiveIn.Meets(loop.Control.Changes().Within(s.Program.Flags)) {
		return nil
	}
	var best *Proposal
	for times := 2; times <= min(mostTimes, loop.Passes); times++ {
		if loop.Passes%times != 0 || times > 5 && times%2 == 1 {
			continue
		}
		u := planUnrolling(g, loop, times)
		if u == nil || times*len(u.body) > longestBody {
			continue
		}
		work := cyclesOf(u.body)
		overhead := cyclesOf(loop.Span) - work
		if 5*overhead < work {
			continue // not worth the length
		}
		if proposal := u.propose(); proposal != nil {
			proposal.Otherwise = best
			best = proposal
			if 10*overhead <= uint64(times)*work {
				break
			}
		}
	}
	return best
}

func cyclesOf(span flow.Span) (cycles uint64) {
	for _, s := range span {
		cycles += s.Cycles
	}
	return cycles
}

// runsThrough reports whether a loop can be copied, and its other branches only skip ahead within one pass.
func runsThrough(loop *flow.Loop) bool {
	return canCopy(loop.Span, loop.Head) && loop.Head.SharesScope(loop.Foot) &&
		!slices.ContainsFunc(loop.Except(loop.Foot), func(s *flow.Statement) bool {
			skips := s.Op != "" && !s.Calls && loop.Holds(s.Target) && s.Target.Index > s.Index
			return !s.Plain() && !skips
		})
}

func mayBeSkipped(loop *flow.Loop, s *flow.Statement) bool {
	return slices.ContainsFunc(loop.Span, func(branch *flow.Statement) bool {
		return branch.Index < s.Index && branch.Target != nil && branch.Target.Index > s.Index
	})
}

func planUnrolling(g *Rules, loop *flow.Loop, times int) *unrolling {
	u := &unrolling{Loop: loop, rules: g, times: times, body: loop.Except(loop.Control...)}
	for _, s := range loop.Span {
		reg, stride, ok := s.Stride()
		if in := (induction{s, reg, stride}); ok && u.canFold(in) {
			u.inductions = append(u.inductions, in)
			u.body = u.body.Except(s)
		}
	}
	// Control that is no step must keep nothing from pass to pass, as a comparison does not.
	for _, s := range loop.Control.Except(loop.Foot) {
		if u.stepping(s) == nil && s.Changes.Meets(loop.Head.LiveIn) {
			return nil
		}
	}
	if len(u.body) == 0 || u.bodyNeedsTheRest() {
		return nil
	}
	return u
}

// canFold reports whether all of the body's uses of a register are addresses whose offsets can take its steps.
func (u *unrolling) canFold(in induction) bool {
	others := u.Except(in.step)
	if in.reg == in.step.Program.Stack || others.Changes().Has(in.reg) || mayBeSkipped(u.Loop, in.step) ||
		u.rules.Advance(in.step, in.stride*int32(u.times)) == nil {
		return false
	}
	return !slices.ContainsFunc(others, func(s *flow.Statement) bool {
		if !s.Reads.Has(in.reg) {
			return false
		}
		if slices.Contains(u.Control, s) { // it must see the value that the last copy's test would
			return s.Index < in.step.Index
		}
		return !s.OnlyAddresses(in.reg) || u.rules.Displace(s, in.reg, in.stride*int32(u.times-1)) == ""
	})
}

func (u *unrolling) stepping(s *flow.Statement) *induction {
	if i := slices.IndexFunc(u.inductions, func(in induction) bool { return in.step == s }); i >= 0 {
		return &u.inductions[i]
	}
	return nil
}

// bodyNeedsTheRest reports whether the body reads a flag or a result of what is no longer done on every pass.
func (u *unrolling) bodyNeedsTheRest() bool {
	var stale flow.Set
	for _, s := range slices.Concat(u.Span, u.Span) { // twice, for what is carried round
		switch in := u.stepping(s); {
		case in != nil:
			stale = stale.With(s.Changes.Without(flow.Whole(in.reg)))
		case !slices.Contains(u.body, s):
			stale = stale.With(s.Changes)
		case s.Reads.Meets(stale):
			return true
		case !mayBeSkipped(u.Loop, s):
			stale = stale.Without(s.Writes())
		}
	}
	return false
}

// instruction writes a statement of the body for one of the copies. It returns "" if it cannot.
func (u *unrolling) instruction(s *flow.Statement, nth int) string {
	text, displaced := s.Instruction(), false
	for _, in := range u.inductions {
		steps := nth // that the register is behind
		if s.Index > in.step.Index {
			steps = (nth + 1) % u.times
		}
		if !s.Reads.Has(in.reg) || steps == 0 {
			continue
		}
		if displaced {
			return ""
		}
		text = u.rules.Displace(s, in.reg, in.stride*int32(steps))
		displaced = true
	}
	return text
}

// copyOfBody has labels of its own, which start with a stem.
func (u *unrolling) copyOfBody(nth int, stem string) (lines []string) {
	labels := map[*flow.Statement]string{}
	for _, s := range u.Span {
		if labels[s] != "" {
			lines = append(lines, labels[s]+":")
		}
		switch {
		case !slices.Contains(u.body, s):
		case s.Target == nil:
			lines = append(lines, u.instruction(s, nth))
		default:
			if labels[s.Target] == "" {
				labels[s.Target] = fmt.Sprintf("%s_%d%c", stem, nth+1, 'A'+len(labels))
			}
			lines = append(lines, Retarget(s, labels[s.Target]))
		}
	}
	return lines
}

// propose leaves the loop's own lines as the last copy, and writes the others above them.
func (u *unrolling) propose() *Proposal {
	var copies []string
	for nth := range u.times - 1 {
		copies = append(copies, u.copyOfBody(nth, u.Head.LocalLabel("SKIP"))...)
	}
	var edits []flow.Edit
	for _, s := range u.Span {
		lines := []string{s.Instruction()}
		if in := u.stepping(s); in != nil {
			lines = u.rules.Advance(s, in.stride*int32(u.times))
		} else if slices.Contains(u.body, s) {
			lines[0] = u.instruction(s, u.times-1)
		}
		if s == u.Head {
			lines = append(copies, lines...)
		}
		if slices.Contains(lines, "") {
			return nil
		}
		if len(lines) > 1 || lines[0] != s.Instruction() {
			edits = append(edits, s.Replace(lines...))
		}
	}
	if u.Foot.Changes.Meets(u.Head.LiveIn) { // the branch counts too
		if u.rules.Recount == nil || u.rules.Recount(u.Foot, u.Passes/u.times) == "" {
			return nil
		}
		edits = append(edits, u.Ahead(u.rules.Recount(u.Foot, u.Passes/u.times)))
	}
	return Because(u.why(), edits...).TriedLast().
		Assuming(false, fmt.Sprintf("the count, now %d, stays a multiple of %d", u.Passes, u.times))
}

func (u *unrolling) why() string {
	why := fmt.Sprintf("With the body written %d times, the loop counts and branches that much less often.", u.times)
	var pointers []string
	for _, in := range u.inductions {
		if u.body.Reads().Has(in.reg) {
			pointers = append(pointers, in.step.Program.Name(in.reg))
		}
	}
	if pointers == nil {
		return why
	}
	return fmt.Sprintf("%s Offsets take the place of most steps of %s.", why, strings.Join(pointers, " and "))
}
