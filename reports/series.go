package reports

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/result"
	"perf/internal/source"
)

// Series is one result among several, under a name.
type Series struct {
	*result.Result
	Label   string
	Variant string // what it shares with those that it is best set against, such as "-O2"
	Varied  Varied
	Saved   string // the file that it was read from, if it was not run
}

// Label names series after their files, without the folders that they all share, and after their variants.
// Those that would then share a name get whatever else differs between them.
func Label(series []Series) {
	defer tellApart(series)
	shared := ""
	if len(series[0].Files) > 0 {
		shared = series[0].Files[0]
	}
	fileOf := func(s Series) string { return strings.Join(first(s.Files, 1), "") }
	for shared != "" && slices.ContainsFunc(series, func(s Series) bool { return !strings.HasPrefix(fileOf(s), shared) || fileOf(s) == shared }) {
		shared, _ = path.Split(strings.TrimSuffix(shared, "/"))
	}
	for i, s := range series {
		file := strings.TrimPrefix(fileOf(s), shared)
		series[i].Label = source.Printable(cmp.Or(s.Label, strings.TrimSpace(file+" "+s.Variant)))
		series[i].Varied.Curve = source.Printable(cmp.Or(s.Label, strings.TrimSpace(file+" "+s.Varied.Curve)))
	}
}

// distinctions are what can differ between runs of files of one name, the most telling first.
var distinctions = []func(Series) string{
	func(s Series) string { return s.ISA },
	func(s Series) string { return s.Model },
	func(s Series) string { return s.Compiler },
	func(s Series) string { return s.Dialect },
	func(s Series) string { return s.ABI },
	func(s Series) string { return path.Base(filepath.ToSlash(cmp.Or(s.Saved, "now"))) },
	func(s Series) string { return s.Saved },
}

func tellApart(series []Series) {
	for _, distinction := range distinctions {
		before := slices.Clone(series)
		for i, s := range before {
			differs := func(other Series) bool { return other.Label == s.Label && distinction(other) != distinction(s) }
			if slices.ContainsFunc(before, differs) && distinction(s) != "" {
				series[i].Label = fmt.Sprintf("%s (%s)", s.Label, source.Printable(distinction(s)))
			}
		}
	}
}

// cost is the one figure by which results are compared: the lab's metric, or else all the cycles.
func cost(r *result.Result) float64 {
	if r.Metric != nil {
		return r.Metric.Value
	}
	return float64(allCycles(r))
}

func costName(series []Series) string {
	for _, s := range series {
		if s.Metric != nil {
			return s.Metric.Title
		}
	}
	if slices.ContainsFunc(series, func(s Series) bool { return s.Library.Cycles > 0 }) {
		return "cycles, library included"
	}
	return "cycles"
}

// flaw says why a result may not be ranked, or is "". With no lab to judge, the first that ran well sets the answer.
func flaw(s Series, among []Series) string {
	if s.Status != outcome.OK {
		return map[outcome.Status]string{
			outcome.Failed: "wrong", outcome.AsmError: "does not assemble", outcome.Fault: "faults",
			outcome.Limit: "does not finish", outcome.NoInput: "runs out of input",
		}[s.Status]
	}
	standard := among[slices.IndexFunc(among, func(other Series) bool { return other.Status == outcome.OK })]
	switch {
	case s.Undecided():
		return "undecided"
	case s.Lab != nil || s.ISA != standard.ISA:
		return ""
	case ownOutputHash(s.Result) != ownOutputHash(standard.Result):
		return "prints something else"
	case s.Returned != nil && standard.Returned != nil && *s.Returned != *standard.Returned:
		return "returns something else"
	case s.ScreenSHA256 != standard.ScreenSHA256:
		return "draws something else"
	default:
		return ""
	}
}

// ownOutputHash leaves out what the system printed as the program halted, since that differs from dialect to dialect.
func ownOutputHash(r *result.Result) string {
	if r.Farewell == "" {
		return r.OutputSHA256
	}
	own := strings.TrimSuffix(r.Output, r.Farewell)
	if own == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(own)))
}

// measuredCycles returns the cycles, with the library's, of each case that the metric covers.
func measuredCycles(r *result.Result) []float64 {
	var cycles []float64
	for _, c := range result.Measured(r.Cases) {
		if !c.Unrun && !c.Hidden {
			cycles = append(cycles, float64(c.AllCycles()))
		}
	}
	return cycles
}

func sameMeasure(series []Series) error {
	measure := func(s Series) string {
		if s.Lab == nil {
			return "without a lab"
		}
		return fmt.Sprintf("on the lab %s v%d", s.Lab.Name, s.Lab.Version)
	}
	for _, s := range series {
		if measure(s) != measure(series[0]) {
			return fmt.Errorf("%s ran %s and %s %s, so their cycles do not compare", series[0].Label, measure(series[0]), s.Label, measure(s))
		}
	}
	return nil
}

// ranked keeps the results that may be compared.
func ranked(series []Series) ([]Series, error) {
	right := slices.DeleteFunc(slices.Clone(series), func(s Series) bool { return flaw(s, series) != "" })
	if len(right) == 0 {
		return nil, errors.New("no program is correct, so there is nothing to draw")
	}
	return right, nil
}
