package result

import (
	"regexp"
	"strings"
)

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// plainInDoubleQuotes is what sh, PowerShell and cmd.exe all take literally there.
var plainInDoubleQuotes = regexp.MustCompile(`^[\pL\pN\pM _@+=:,./()\[\]{}#&;'*?<>|~^-]+$`)

// Quote makes a word safe to paste into a shell. It prefers double quotes, since cmd.exe has no others.
func Quote(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	if plainInDoubleQuotes.MatchString(word) {
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
