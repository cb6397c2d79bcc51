package easy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"perf/internal/asm"
)

var (
	gnuMark      = regexp.MustCompile(`(?i)%([ad][0-7]|sp|fp|pc)\b|^\s+\.(text|data|globl|global|section|even|equ|ascii|asciz|long|word|byte)\b`)
	bareRegister = regexp.MustCompile(`(?i)(^|[,(])([ad][0-7]|sp)\b`)
)

// Recognize counts the lines of 68000 code in a source that was written for EASy68K, and is 0 for any other.
// One habit, such as a SIMHALT in a file whose registers have %, does not make it so.
func Recognize(source *asm.Source) int {
	code, own, foreign := 0, 0, 0
	if strings.EqualFold(path.Ext(source.Name), ".x68") {
		code, own = 1, 2
	}
	for _, text := range source.Lines() {
		l := parseLine(text)
		switch {
		case isComment(trim(text)):
		case gnuMark.MatchString(text):
			foreign++
		case l.operation == "org" || l.operation == "end" && !isComment(l.rest):
			own += 2
		case l.operation == "simhalt":
			code, own = code+1, own+1
		case l.operation == "equ" && l.label != "" || strings.HasPrefix(l.rest, "#$"):
			own++
		case is68000(l):
			code++
		}
	}
	if own < 2 || own <= foreign {
		return 0
	}
	return code
}

// is68000 leaves out what other guests have too, such as a bare ADD or an add.s.
func is68000(l line) bool {
	if mnemonics[l.operation] == "" {
		return false
	}
	operands := strings.Join(cutOperands(l.rest), ",")
	return sizes[l.suffix] != 0 && l.suffix != "s" || l.operation == "rts" || operands == "#15" || bareRegister.MatchString(operands)
}

// withoutIncluded drops the sources that another includes, since a student hands in those too.
func withoutIncluded(sources []*asm.Source) []*asm.Source {
	base := func(name string) string { return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/"))) }
	included := map[string]bool{}
	for _, source := range sources {
		for _, text := range source.Lines() {
			if l := parseLine(text); l.operation == "include" {
				included[base(fileName(l.rest))] = true
			}
		}
	}
	if kept := slices.DeleteFunc(slices.Clone(sources), func(s *asm.Source) bool { return included[base(s.Name)] }); len(kept) > 0 {
		return kept
	}
	return sources
}
