package rubric

import (
	"slices"
	"strings"

	"perf/internal/lab"
	"perf/internal/result"
)

// citeFailure names a case that shows why an item lost points, so that no deduction is only a count.
func (s scorer) citeFailure(it *lab.Item, mark *result.Mark) {
	if mark.Open() || mark.Points == it.Points || it.Named != nil || it.Demands != nil {
		return
	}
	cases := inGroups(s.result.Cases, it.Groups)
	if it.Rule != nil {
		cases = needed(it, s.result)
	}
	failures := filter(cases, failed)
	shown := filter(failures, func(c *result.Case) bool { return !c.Unrun && (!c.Hidden || s.reveal) })
	byCount := !it.HasJudge() && it.Rule == nil
	if len(shown) == 0 {
		if byCount && len(failures) > 0 && failures[0].Hidden {
			mark.Message += "; those that fail are hidden"
		} else if byCount && len(failures) > 0 {
			mark.Message += "; " + failures[0].Name + ": " + failures[0].Message
		}
		return
	}
	// A judge that blames one case knows best. Otherwise the item's first group is what it is about.
	slices.SortStableFunc(shown, func(x, y *result.Case) int { return rankOf(x, it) - rankOf(y, it) })
	words := strings.FieldsFunc(mark.Message, func(r rune) bool { return strings.ContainsRune(" ,:;()", r) })
	cited := shown[max(0, slices.IndexFunc(shown, func(c *result.Case) bool { return slices.Contains(words, c.Name) }))]
	mark.Case = cited.Name
	mark.Kind = cited.Kind
	if byCount || mark.Message == decidedUnseen {
		mark.Message += "; " + cited.Name + ": " + cited.Message
	}
}

func rankOf(c *result.Case, it *lab.Item) int {
	if len(it.Groups) > 0 && c.Group == it.Groups[0] {
		return 0
	}
	return 1
}
