package profile

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// WriteCallgrind writes the profile in callgrind's format, with true call counts. Readers add up repeated entries.
func (p *Profile) WriteCallgrind(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "# callgrind format\nversion: 1\ncreator: perf\npositions: line\nevents: Cycles Instructions\n")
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
		for _, sample := range context.samples {
			fmt.Fprintf(out, "%d %d %d\n", lineOf(sample.Instruction), sample.Cycles, sample.Count)
		}
		for _, call := range context.Calls {
			// A recursive call's cost is already in that of the call that it was folded into.
			var cycles, instructions uint64
			if call.To.Parent == context && call.To.calledAt == call.From {
				cycles, instructions = call.To.Total, call.To.instructions
			}
			line, callee := lineOf(call.From), call.To.Function
			fmt.Fprintf(out, "cfi=%s\ncfn=%s\ncalls=%d %d\n%d %d %d\n",
				callgrindName(callee.File), callgrindName(callee.Name), call.Count, callee.Line, line, cycles, instructions)
		}
	})
	return out.Flush()
}

// callgrindName keeps a name on one line, and from being read as the format's "(number)" abbreviation.
func callgrindName(name string) string {
	if len(name) > 1 && name[0] == '(' && unicode.IsDigit(rune(name[1])) {
		name = "./" + name
	}
	return cmp.Or(strings.NewReplacer("\n", " ", "\r", " ").Replace(name), "???")
}
