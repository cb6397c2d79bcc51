// Package terminal connects a guest's console to the process's own input and output, alike on every system.
package terminal

import (
	"os"

	"golang.org/x/term"
)

// Is reports whether a stream is a terminal.
func Is(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

// Width returns the columns of a terminal, or 0 for anything else.
func Width(stream *os.File) int {
	width, _, _ := term.GetSize(int(stream.Fd())) // 0 on failure
	return width
}

// WantsColor reports whether a stream is a terminal that shows colours, and whose user has not declined them.
func WantsColor(stream *os.File) bool {
	return obeysEscapes(stream) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
