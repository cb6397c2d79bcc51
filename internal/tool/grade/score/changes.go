package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"perf/internal/result"
)

// Change is a mark that a rerun moved.
type Change struct{ ID, From, To, Why string }

// Differences names what two gradings disagree on, of all that marks depend on.
func Differences(before, after result.Setup) (changed []string) {
	for what, differs := range map[string]bool{
		"the lab":          before.LabSHA256 != after.LabSHA256,
		"the private seed": before.Seed != after.Seed,
		"the cycle table":  before.CycleTableSHA256 != after.CycleTableSHA256,
		"the cycle model":  before.Model != after.Model || before.ModelVersion != after.ModelVersion,
	} {
		if differs {
			changed = append(changed, what)
		}
	}
	slices.Sort(changed)
	return changed
}

// Changes lists whose mark differs from an earlier grading's, and why.
func Changes(before, after *result.Class) (changes []Change) {
	earlier := map[string]*result.Student{}
	for _, s := range before.Students {
		earlier[s.ID] = s
	}
	for _, now := range after.Students {
		was := earlier[now.ID]
		if delete(earlier, now.ID); was == nil {
			changes = append(changes, Change{now.ID, "not listed", describe(now), "new to the class"})
		} else if items := changedItems(was, now); describe(was) != describe(now) || len(items) > 0 {
			why := slices.Concat(causes(was, now, Differences(before.Setup, after.Setup)), items)
			changes = append(changes, Change{now.ID, describe(was), describe(now), cmp.Or(strings.Join(why, "; "), "the course file changed")})
		}
	}
	for id, was := range earlier {
		changes = append(changes, Change{id, describe(was), "not listed", "no longer in the downloads or on the roster"})
	}
	slices.SortFunc(changes, func(x, y Change) int { return cmp.Compare(x.ID, y.ID) })
	return changes
}

func describe(s *result.Student) string {
	switch s.Standing {
	case result.Final:
		return s.Score.String()
	case result.Unmarked:
		return s.Score.String() + " so far"
	default:
		return string(s.Standing)
	}
}

func causes(was, now *result.Student, setup []string) (why []string) {
	switch old, work := was.Submission, now.Submission; {
	case old == nil && work == nil:
	case old == nil:
		return []string{"a file has come in"}
	case work == nil:
		return []string{"their file is not in these downloads"}
	default:
		changed := slices.Clone(setup)
		for what, differs := range map[string]bool{
			"the submission": old.SHA256 != work.SHA256, "the patch": old.Patch != work.Patch,
			"the compiler": old.Compiler != work.Compiler && old.Compiler != "" && work.Compiler != "", "perf": old.PerfVersion != work.PerfVersion,
		} {
			if differs {
				changed = append(changed, what)
			}
		}
		if slices.Sort(changed); len(changed) > 0 {
			why = append(why, strings.Join(changed, " and ")+" changed")
		} else if !slices.EqualFunc(old.Rubric, work.Rubric, func(x, y result.Mark) bool { return x.Points == y.Points }) && old.ToolError == work.ToolError {
			why = append(why, "the class that it is ranked in changed")
		}
	}
	return why
}

func changedItems(was, now *result.Student) (changed []string) {
	if len(was.Items) == 0 && now.Submission != nil || len(now.Items) == 0 && was.Submission != nil {
		return nil
	}
	find := func(s *result.Student, name string) string {
		if i := slices.IndexFunc(s.Items, func(it result.Item) bool { return it.Name == name }); i >= 0 {
			return s.Items[i].Shown()
		}
		return "none"
	}
	for _, it := range now.Items {
		if old := find(was, it.Name); old != it.Shown() && it.Name != result.CommentItem {
			line := fmt.Sprintf("%s %s → %s", it.Name, old, it.Shown())
			if it.ByPerson {
				line += strings.TrimSuffix(" by a person: "+strings.Join(strings.Fields(it.Comment), " "), ": ")
			}
			changed = append(changed, line)
		}
	}
	for _, it := range was.Items {
		if find(now, it.Name) == "none" && it.Name != result.CommentItem {
			changed = append(changed, fmt.Sprintf("%s %s → none", it.Name, it.Shown()))
		}
	}
	return changed
}
