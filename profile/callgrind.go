package profile

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"perf/internal/core/outcome"
)

// WriteCallgrind writes the profile in callgrind's format, with true call counts. Readers add up repeated entries.
func (p *Profile) WriteCallgrind(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "# callgrind format\nversion: 1\ncreator: perf\npositions: line\nevents: Cycles Instructions")
	for _, level := range p.levels {
		fmt.Fprint(out, " ", callgrindEvents[level])
	}
	// Without the whole, a reader takes the sum of inclusive costs for it, and gives main a half.
	var whole sample
	for _, root := range p.Roots {
		whole.Count += root.instructions
		whole.Cycles += root.Total
		whole.Misses.Add(root.misses)
	}
	fmt.Fprintf(out, "\nsummary: %s\n", p.callgrindCosts(whole))
	walk(p.Roots, func(context *Context) {
		file := context.Function.File
		fmt.Fprintf(out, "\nfl=%s\nfn=%s\n", callgrindName(file), callgrindName(context.Function.Name))
		lineOf := func(in *Instruction) int {
			if in.Library {
				return 0
			}
			if in.File != file {
				file = in.File
				fmt.Fprintf(out, "fi=%s\n", callgrindName(file))
			}
			return in.Line
		}
		for _, sample := range p.samplesOf(context) {
			fmt.Fprintf(out, "%d %s\n", lineOf(sample.Instruction), p.callgrindCosts(sample))
		}
		for _, call := range context.Calls {
			// A recursive call's cost is already in that of the call that it was folded into.
			var cost sample
			if call.To.Parent == context && call.To.calledAt == call.From {
				cost = sample{Count: call.To.instructions, Cycles: call.To.Total, Misses: call.To.misses}
			}
			line, callee := lineOf(call.From), call.To.Function
			fmt.Fprintf(out, "cfi=%s\ncfn=%s\ncalls=%d %d\n%d %s\n",
				callgrindName(callee.File), callgrindName(callee.Name), call.Count, callee.Line, line, p.callgrindCosts(cost))
		}
	})
	fmt.Fprintf(out, "\ntotals: %s\n", p.callgrindCosts(whole))
	return out.Flush()
}

var callgrindEvents = [outcome.Levels]string{outcome.DCache: "DataMisses", outcome.ICache: "InstructionMisses", outcome.L2: "L2Misses"}

func (p *Profile) callgrindCosts(s sample) string {
	costs := fmt.Sprint(s.Cycles, s.Count)
	for _, level := range p.levels {
		costs += fmt.Sprint(" ", *s.Misses.At(level))
	}
	return costs
}

// callgrindName keeps a name on one line, and from being read as the format's "(number)" abbreviation.
func callgrindName(name string) string {
	if len(name) > 1 && name[0] == '(' && unicode.IsDigit(rune(name[1])) {
		name = "./" + name
	}
	return cmp.Or(strings.NewReplacer("\n", " ", "\r", " ").Replace(name), "???")
}
