package lecture

import (
	"path"
	"regexp"
	"strings"

	"perf/internal/source"
)

// In each pattern the first group is a literal, which stays, and all else is a comment.
const literal = `("(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])')`

var comments = map[string]*regexp.Regexp{
	"c":    regexp.MustCompile(literal + `|/\*(?s:.*?)\*/|//.*`),
	"m68k": regexp.MustCompile(`(?m)` + literal + `|/\*(?s:.*?)\*/|\|.*|^[ \t]*[#*].*`),
	"mips": regexp.MustCompile(literal + `|#.*`),
	"lc3":  regexp.MustCompile(literal + `|;.*`),
	"x86":  regexp.MustCompile(`(?im)("[^"\n]*"|'[^'\n]*')|;.*|^[ \t]*(?:title|subtitle|subttl)\b.*`),
}

var (
	cFunction    = regexp.MustCompile(`\)\s*\{`)
	lastLine     = regexp.MustCompile(`(?im)^[ \t]*\.END\b|^[ \t]*END[ \t]+\w+[ \t]*(;|$)`)
	commentBlock = regexp.MustCompile(`(?im)^[ \t]*comment[ \t]+(\S)`)
)

// withoutComments keeps every line in its place.
func withoutComments(isa string, src *source.File) string {
	blank := func(comment string) string { return strings.Repeat("\n", strings.Count(comment, "\n")) }
	text, pattern := src.Text, comments[isa]
	if name := strings.TrimSuffix(strings.ToLower(src.Name), ".txt"); path.Ext(name) == ".c" || path.Ext(name) == ".h" ||
		isa == "m68k" && cFunction.MatchString(pattern.ReplaceAllString(text, "")) {
		pattern = comments["c"]
	}
	for at := commentBlock.FindStringSubmatchIndex(text); isa == "x86" && at != nil; at = commentBlock.FindStringSubmatchIndex(text) {
		inside, after, _ := strings.Cut(text[at[1]:], text[at[2]:at[3]])
		text = text[:at[0]] + blank(inside) + ";" + after
	}
	if ends := lastLine.FindAllStringIndex(text, -1); len(ends) > 0 && (isa == "lc3" || isa == "x86") {
		text = text[:ends[len(ends)-1][1]] // assemblers read no further, so people write notes there
	}
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		if strings.ContainsAny(match[:1], `"'`) {
			return match
		}
		return " " + blank(match)
	})
}
