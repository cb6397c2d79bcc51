package terminal

import (
	"os"

	"golang.org/x/sys/windows"
)

// EnableEscapes asks a console to obey escape sequences. Its code page does not matter, since Go writes to it in UTF-16.
func EnableEscapes(stream *os.File) (restore func()) {
	handle := windows.Handle(stream.Fd())
	var mode uint32
	if windows.GetConsoleMode(handle, &mode) != nil ||
		windows.SetConsoleMode(handle, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) != nil {
		return func() {}
	}
	return func() { _ = windows.SetConsoleMode(handle, mode) } // it fails only if the console is gone
}

func obeysEscapes(stream *os.File) bool {
	var mode uint32
	return windows.GetConsoleMode(windows.Handle(stream.Fd()), &mode) == nil && mode&windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0
}
