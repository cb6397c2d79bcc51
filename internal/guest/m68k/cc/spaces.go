package cc

import (
	"regexp"
	"strings"

	"perf/internal/asm"
)

// quotedOrOddSpace matches comments and literals, and a no-break space outside them, in UTF-8 or Windows-1252.
var quotedOrOddSpace = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|[^\x00-\x7f]`)

// plainSpaces replaces the no-break spaces of text that was pasted from a handout.
func plainSpaces(source *asm.Source, log *asm.Log) string {
	if strings.IndexByte(source.Text, 0xa0) < 0 {
		return source.Text
	}
	text, warned := []byte(source.Text), false
	for _, match := range quotedOrOddSpace.FindAllIndex(text, -1) {
		if found := source.Text[match[0]:match[1]]; found != "\u00a0" && found != "\xa0" {
			continue
		}
		copy(text[match[0]:match[1]], "  ")
		if !warned {
			warned = true
			log.Warnf(asm.Pos{Source: source, Line: 1 + strings.Count(source.Text[:match[0]], "\n")}, "this line has a no-break space, which gcc would refuse").
				WithHint("it comes with text pasted from a document: type an ordinary space")
		}
	}
	return string(text)
}
