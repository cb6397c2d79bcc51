package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/result"
	"perf/internal/source"
)

func title(r *result.Result) string { return source.Printable(strings.Join(r.Files, " + ")) }

// setup lists what a result's figures depend on.
func setup(r *result.Result) []string {
	facts := []string{cmp.Or(r.Title, r.ISA), "model " + r.Model}
	if r.Lab != nil {
		facts = append(facts, fmt.Sprintf("lab %s v%d", r.Lab.Name, r.Lab.Version))
	}
	if r.ABI != "" && r.Lab != nil {
		facts = append(facts, r.ABI+" convention")
	}
	if r.Compiler != "" {
		facts = append(facts, r.Compiler)
	}
	if r.DrawnSeed != 0 {
		facts = append(facts, fmt.Sprint("--seed ", r.DrawnSeed))
	}
	return facts
}

// verdict says in a few words how a run went.
func verdict(r *result.Result) string {
	failures := len(r.Failures())
	switch {
	case r.Status == outcome.AsmError:
		return "It does not assemble"
	case onlyFindings(r) && len(r.Cases) > 0 && !r.Undecided():
		return "It works only by luck"
	case onlyFindings(r): // nothing says that its answer is right
		return "Ran to its end, but the check found " + plural(len(r.Findings), "bug")
	case len(r.Cases) > 0 && failures == 0 && r.Error != nil:
		return "Wrong: " + source.Printable(r.Error.Message)
	case r.Undecided():
		return "Undecided: the lab could not judge it, so a person must"
	case failures == 0 && result.Unsure(r.Cases) > 0:
		return fmt.Sprintf("No case fails, but a person must judge %s of the %s", grouped(result.Unsure(r.Cases)), grouped(len(r.Cases)))
	case len(r.Cases) == 1 && failures == 0:
		return "Correct: the case " + r.Cases[0].Name + " passes"
	case len(r.Cases) > 0 && failures == 0:
		return "Correct: all " + plural(len(r.Cases), "case") + " pass"
	case len(r.Cases) == 1:
		return "Wrong: the case " + r.Cases[0].Name + " fails"
	case len(r.Cases) > 0:
		return fmt.Sprintf("Wrong: %s of %s did not pass", grouped(failures), plural(len(r.Cases), "case"))
	case r.Status == outcome.Fault:
		return "Stopped by a fault"
	case r.Status == outcome.Limit:
		return "Stopped at a limit"
	case r.Status == outcome.NoInput:
		return "Stopped for want of input"
	case r.Returned != nil:
		return fmt.Sprintf("Returned %d (%#x)", *r.Returned, *r.Returned)
	case r.ExitCode != 0:
		return fmt.Sprintf("Ran to its end, with exit code %d", r.ExitCode)
	default:
		return "Ran to its end"
	}
}

// shownFailures are the failing cases that ran and that a student may see.
func shownFailures(r *result.Result) []*result.Case {
	return slices.DeleteFunc(r.Failures(), func(c *result.Case) bool { return c.Unrun || c.Hidden })
}

// score sums a rubric: what was earned, out of what a machine could judge, and what is left for a person or for the class.
func score(marks []result.Mark) (earned, judged, left, later result.Points) {
	for _, mark := range marks {
		switch {
		case mark.ForPerson:
			left += mark.MaxPoints
		case mark.Later:
			later += mark.MaxPoints
		default:
			earned, judged = earned+mark.Points, judged+mark.MaxPoints
		}
	}
	return earned, judged, left, later
}

func scoreLine(marks []result.Mark) string {
	earned, judged, left, later := score(marks)
	line := fmt.Sprintf("%s of %s points", earned, judged)
	if left > 0 {
		line += fmt.Sprintf(", and %s more for a person to judge", left)
	}
	if later > 0 {
		line += fmt.Sprintf(", and %s more when the class is graded", later)
	}
	return line
}

func replay(r *result.Result, c *result.Case) string {
	return r.Replay + " --case " + result.Quote(c.Name)
}

func debug(r *result.Result, c *result.Case) string {
	return r.Debug() + " --case " + result.Quote(c.Name)
}
