package cc

import (
	"path"
	"regexp"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/m68k/gnu"
)

var (
	comments = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)

	// A function's definition. A #include proves nothing, since it is a comment in assembly.
	definition = regexp.MustCompile(`(?m)^[ \t]*(?:[A-Za-z_]\w*[\s*]+)*[A-Za-z_]\w*\s*\([\w\s,*\[\]().]*\)\s*\{`)
)

// IsC reports whether a source is C, by its name or else by its text.
func IsC(source *asm.Source) bool {
	if path.Ext(strings.TrimSuffix(strings.ToLower(source.Name), ".txt")) == ".c" {
		return gnu.Marks(source) == ""
	}
	return strings.Contains(source.Text, "{") && definition.MatchString(comments.ReplaceAllString(source.Text, " ")) &&
		!looksLikeAssembly(source)
}

// looksLikeAssembly tells C that is quoted in an assembly file, as under ".if 0", from C itself.
func looksLikeAssembly(source *asm.Source) bool {
	return gnu.Recognize(source) > strings.Count(source.Text, ";")/2
}
