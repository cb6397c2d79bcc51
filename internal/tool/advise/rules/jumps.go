package rules

import (
	"regexp"
	"slices"

	"perf/internal/tool/advise/code"
)

func isJump(s *code.Statement) bool {
	return s != nil && s.Op != "" && s.Target != nil && s.Next == nil && s.Size == 1
}

// relative matches the labels whose meaning depends on where they are used.
var relative = regexp.MustCompile(`^(\d+[fb]|@[FfBb])$|^[.*$#]($|[-+\d])`)

func retarget(s *code.Statement, label string) string {
	return s.With(append(slices.Clone(s.Operands[:len(s.Operands)-1]), label)...)
}

func jumpToJump(_ *Guest, s *code.Statement) *Rewrite {
	switch {
	case s.Target == nil || len(s.Operands) == 0:
		return nil
	case isJump(s) && s.Target.Address == s.End:
		return because("This jumps to the next instruction.", s.Replace())
	case isJump(s.Target) && s.Target.Target != s.Target && !relative.MatchString(s.Target.Label()) && s.Target.CanBeWrittenAt(s):
		return because("This leads to another jump, so it can go straight to where that one does.", s.Replace(retarget(s, s.Target.Label())))
	default:
		return nil
	}
}

func branchOverJump(g *Guest, s *code.Statement) *Rewrite {
	branch := s.Before()
	if !isJump(s) || branch == nil || branch.Target == nil || branch.Target.Address != s.End || g.opposite(branch) == "" || !s.CanBeWrittenAt(branch) {
		return nil
	}
	return because("A branch over a jump is one branch with the opposite condition.", branch.Replace(g.opposite(branch)+s.Label()), s.Replace())
}

// testAtFoot replaces the jump back to a loop's test by a copy of the test.
func testAtFoot(g *Guest, s *code.Statement) *Rewrite {
	const longest = 3
	if !isJump(s) || s.Target.Index >= s.Index {
		return nil
	}
	var test []string
	exit := s.Target
	for ; exit.Plain() && len(test) < longest; exit = exit.Next {
		test = append(test, exit.Instruction())
	}
	if exit == nil || exit.Target == nil || exit.Target.Index <= s.Index || g.opposite(exit) == "" || relative.MatchString(exit.Label()) {
		return nil
	}
	if !exit.SharesScope(s) || !canCopy(code.Between(s.Target, exit), s) {
		return nil
	}
	named, label := exit.AppendLabel("again")
	if test = append(test, g.opposite(exit)+label); exit.Target.Address != s.End {
		test = append(test, g.jump+" "+exit.Label())
	}
	return because("With its test at the foot, each pass of the loop takes one branch instead of two.", named, s.Replace(test...)).last()
}
