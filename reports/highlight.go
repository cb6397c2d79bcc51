package reports

import (
	"fmt"
	"slices"
	"strings"

	"perf/profile"
)

// highlight is the name of a kind of instruction, a cause of stall, a kind of stall, or "stall" for all of them.
type highlight string

const anyStall = "stall"

// highlightOf refuses a name that would leave the whole figure grey.
func highlightOf(options PlotOptions, series []Series) (highlight, error) {
	if options.Highlight == "" {
		return "", nil
	}
	var names []string
	for _, s := range series {
		for _, class := range measuredClasses(s.Result) {
			if class.Cycles > 0 {
				names = append(names, class.Name)
			}
		}
		for _, cause := range measuredCauses(s.Result) {
			if cause.IsStall() {
				names = append(names, cause.Name, cause.Kind, anyStall)
			}
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	asked := squeezed(options.Highlight)
	for _, fits := range []func(string) bool{
		func(name string) bool { return squeezed(name) == asked },
		func(name string) bool { return strings.Contains(squeezed(name), asked) }, // "store" for "load and store"
	} {
		if found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !fits(name) }); len(found) == 1 {
			return highlight(found[0]), nil
		}
	}
	return "", fmt.Errorf("--highlight %q is not one of the things that cycles go to here: %s", options.Highlight, strings.Join(names, ", "))
}

// squeezed makes "Load-use stalls" and "load use stall" alike.
func squeezed(name string) string {
	return strings.TrimSuffix(strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name)), "s")
}

func (h highlight) hasCause(cause profile.Cause) bool {
	return cause.IsStall() && (h == anyStall || string(h) == cause.Name || string(h) == cause.Kind)
}

func (h highlight) hasLine(line *profile.Line) bool {
	return slices.ContainsFunc(line.Stalls, func(s profile.Stall) bool { return h.hasCause(s.Cause) }) ||
		slices.ContainsFunc(line.Code, func(in *profile.Instruction) bool { return in.Class == string(h) })
}
