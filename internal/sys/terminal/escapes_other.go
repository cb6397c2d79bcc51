//go:build !windows

package terminal

import "os"

// EnableEscapes does nothing, since a terminal here always obeys escape sequences.
func EnableEscapes(*os.File) (restore func()) { return func() {} }

func obeysEscapes(stream *os.File) bool { return Is(stream) }
