package easy

import (
	"maps"
	"slices"
	"strings"

	"perf/internal/asm"
)

func (a *assembler) statement(text string) {
	l := parseLine(text)
	switch {
	case a.defining != nil:
		a.record(l, text)
	case a.conditional(l):
	case l.operation == "":
		a.defineLabel(l.label)
	case l.label == "" && !isBlank(text[0]) && mnemonics[l.operation] != "":
		a.errorf("whatever starts in column 1 is a label").WithHint("indent the instruction")
	case directives[l.operation] != nil:
		directives[l.operation](a, l)
	case mnemonics[l.operation] != "":
		a.instruction(l)
	case a.macros[l.operation] != nil:
		a.expand(l)
	default:
		a.unknown(l)
	}
}

func (a *assembler) unknown(l line) {
	a.defineLabel(l.label)
	for _, r := range l.operation {
		if message, hint := asm.Lookalike(r); message != "" {
			a.errorf("%s", message).WithHint("%s", hint)
			return
		}
	}
	d := a.errorf("%s is no instruction, directive or macro", strings.ToUpper(l.operation))
	known := slices.Concat(slices.Collect(maps.Keys(mnemonics)), slices.Collect(maps.Keys(directives)), slices.Collect(maps.Keys(a.macros)))
	switch near := asm.Closest(l.operation, slices.Values(known)); {
	case slices.Contains(known, strings.ToLower(l.label)):
		d.WithHint("whatever starts in column 1 is a label: indent %s", l.label)
	case l.label == "" && (isComment(l.rest) || slices.Contains(known, parseLine(" "+l.rest).operation)):
		d.WithHint("a label must start in column 1, or end in a colon")
	case near != "":
		d.WithHint("did you mean %s?", strings.ToUpper(near))
	}
}
