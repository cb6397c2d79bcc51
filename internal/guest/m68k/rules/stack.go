package rules

import (
	"fmt"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
)

// These rules save work on the stack.

// trimMovem leaves out of a pair of movem the registers that nothing between them changes.
func trimMovem(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	if !s.Is("movem.l") || s.Arg(1) != pushOperand {
		return nil
	}
	p := s.Program
	restore := g.Restoring(s, s.Arg(0), rewrite.Pushed, func(t *flow.Statement) (string, string) {
		if t.Is("movem.l") && t.Arg(0) == popOperand {
			return t.Arg(1), rewrite.Pushed
		}
		return "", ""
	})
	if restore == nil {
		return nil
	}
	var kept, dropped []string
	changed := flow.Between(s, restore).Except(s, restore).Changes()
	for reg := range p.Stack {
		if restore.Changes.Has(reg) && changed.Has(reg) {
			kept = append(kept, "%"+p.Name(reg))
		} else if restore.Changes.Has(reg) {
			dropped = append(dropped, "%"+p.Name(reg))
		}
	}
	why, list := fmt.Sprintf("Nothing changes %s between the save and the restore.", strings.Join(dropped, ", ")), strings.Join(kept, "/")
	switch {
	case dropped == nil:
		return nil
	case kept == nil:
		return rewrite.Because(why).Removing(s, restore)
	default:
		return rewrite.Because(why, s.Replace("movem.l "+list+","+pushOperand), restore.Replace("movem.l "+popOperand+","+list))
	}
}

func isCleanUp(s *flow.Statement) bool {
	return s.Is("addq.l", "addq.w", "adda.l", "adda.w", "lea") && s.Arg(1) == "%sp" && s.StackChange() > 0
}

// mergeCleanUps leaves arguments on the stack until the last of some calls in a row.
func mergeCleanUps(g *rewrite.Rules, s *flow.Statement) *rewrite.Proposal {
	if !isCleanUp(s) {
		return nil
	}
	cleanUps, total, fresh := []*flow.Statement{s}, s.StackChange(), 0
	for next := s.After(); next != nil && !next.Branches; next = next.After() {
		change, ok := g.StackChange(next)
		if !ok || change > 0 && (!isCleanUp(next) || change != fresh) { // it must pop just what was pushed since
			break
		}
		fresh -= change
		if change > 0 {
			cleanUps, total = append(cleanUps, next), total+change
		}
	}
	last := len(cleanUps) - 1
	if last == 0 {
		return nil
	}
	merged := fmt.Sprintf("lea %d(%%sp),%%sp", total)
	if total <= 8 {
		merged = fmt.Sprintf("addq.l #%d,%%sp", total)
	}
	return rewrite.Because(fmt.Sprintf("One clean-up after the last call can drop the arguments of all %d.", len(cleanUps)), cleanUps[last].Replace(merged)).
		Removing(cleanUps[:last]...)
}
