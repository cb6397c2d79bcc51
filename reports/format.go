// Package reports shows results to people: in a terminal, as a web page and as figures.
// It knows only results and profiles.
package reports

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/machine"
	"perf/internal/result"
	"perf/profile"
	"perf/reports/internal/chart"
)

func grouped[N ~int | ~uint64](n N) string { return chart.Grouped(fmt.Sprint(n)) }

var decimal = chart.Number

func ratio(part, whole uint64) float64 { return float64(part) / float64(max(whole, 1)) }

func percent(part, whole uint64) string {
	return strconv.FormatFloat(100*ratio(part, whole), 'f', 1, 64) + "%"
}

func plural[N ~int | ~uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(n) + " " + noun + "s"
}

// tidy puts a line of source on one line of a table.
func tidy(text string) string { return strings.Join(strings.Fields(asm.Printable(text)), " ") }

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Quote makes a word safe to paste into a shell.
func Quote(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func replay(r *result.Result, c *result.Case) string { return r.Replay + " --case " + Quote(c.Name) }

func title(r *result.Result) string { return asm.Printable(strings.Join(r.Files, " + ")) }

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
	return facts
}

// verdict says in a few words how a run went.
func verdict(r *result.Result) string {
	failures := len(r.Failures())
	switch {
	case r.Status == machine.AsmError:
		return "It does not assemble"
	case onlyFindings(r):
		return "It works only by luck"
	case len(r.Cases) > 0 && failures == 0 && r.Error != nil:
		return "Wrong: " + asm.Printable(r.Error.Message)
	case len(r.Cases) == 1 && failures == 0:
		return "Correct: the case " + r.Cases[0].Name + " passes"
	case len(r.Cases) > 0 && failures == 0:
		return "Correct: all " + plural(len(r.Cases), "case") + " pass"
	case len(r.Cases) == 1:
		return "Wrong: the case " + r.Cases[0].Name + " fails"
	case len(r.Cases) > 0:
		return fmt.Sprintf("Wrong: %s of %s did not pass", grouped(failures), plural(len(r.Cases), "case"))
	case r.Status == machine.Fault:
		return "Stopped by a fault"
	case r.Status == machine.Limit:
		return "Stopped at a limit"
	case r.Status == machine.NoInput:
		return "Stopped for want of input"
	case r.Returned != nil:
		return fmt.Sprintf("Returned %d (%#x)", *r.Returned, *r.Returned)
	case r.ExitCode != 0:
		return fmt.Sprintf("Ran to its end, with exit code %d", r.ExitCode)
	default:
		return "Ran to its end"
	}
}

// place names a line briefly: by its number alone, if there is only one file.
func place(r *result.Result, file string, line int) string {
	switch {
	case line == 0:
		return "no source"
	case len(r.Files) == 1 && file == r.Files[0]:
		return strconv.Itoa(line)
	default:
		return fmt.Sprintf("%s:%d", asm.Printable(file), line)
	}
}

func loopPlace(r *result.Result, loop *profile.Loop) string {
	first := place(r, loop.File, loop.FirstLine)
	if loop.LastLine == loop.FirstLine {
		return first
	}
	return fmt.Sprintf("%s-%d", first, loop.LastLine)
}

func hottestLines(r *result.Result, most int) []*profile.Line {
	lines := slices.Clone(r.Lines)
	slices.SortStableFunc(lines, func(x, y *profile.Line) int { return cmp.Compare(y.Cycles, x.Cycles) })
	return first(lines, most)
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }

func allCycles(r *result.Result) uint64 { return r.Cycles + r.Library.Cycles }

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
