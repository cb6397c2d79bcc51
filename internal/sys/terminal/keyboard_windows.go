package terminal

import (
	"bytes"
	"errors"
	"io"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"perf/internal/core/machine"
)

// keyboard takes lines from a console as text, and keys as events, which are neither echoed nor held until Enter.
// So the console's mode never changes, and Ctrl-C stays a signal. It never reads ahead: a read for a line would swallow the next keys.
type keyboard struct {
	console *Console
	units   []uint16 // of UTF-16, taken but not yet returned
}

func (k *keyboard) restore() error { return nil }

// patience is how often a wait looks for Ctrl-C.
const patience = 50 * time.Millisecond

func (k *keyboard) more(want machine.Want) ([]byte, error) {
	if want == machine.WantLine {
		return k.line()
	}
	for {
		typed, err := k.pressed()
		if len(typed) > 0 || err != nil || want == machine.WantPoll {
			return typed, err
		}
		if _, err := windows.WaitForSingleObject(windows.Handle(k.console.in.Fd()), uint32(patience.Milliseconds())); err != nil {
			return nil, err
		}
		select {
		case <-k.console.interrupted:
			return nil, machine.ErrInterrupted
		default:
		}
	}
}

func (k *keyboard) line() ([]byte, error) {
	line, err := k.console.read()
	if errors.Is(err, io.EOF) { // Ctrl-C ends a read in the same way, just before its signal comes
		select {
		case <-k.console.interrupted:
			return nil, machine.ErrInterrupted
		case <-time.After(4 * patience):
		}
	}
	return line, err
}

// inputRecord is Windows's INPUT_RECORD, as it is for a key.
type inputRecord struct {
	kind, _                              uint16
	down                                 int32
	repeats, virtualKey, scanCode, typed uint16
	modifiers                            uint32
}

// escapes are what a terminal sends for the keys that type no character.
var escapes = map[uint16]string{
	windows.VK_UP: "\x1b[A", windows.VK_DOWN: "\x1b[B", windows.VK_RIGHT: "\x1b[C", windows.VK_LEFT: "\x1b[D",
	windows.VK_HOME: "\x1b[H", windows.VK_END: "\x1b[F",
	windows.VK_ESCAPE: "\x1b", // it types none under Wine
}

var readConsoleInput = windows.NewLazySystemDLL("kernel32.dll").NewProc("ReadConsoleInputW")

// pressed returns the next key that has been pressed, if any. Those after it stay with the console, where a line can be made of them.
func (k *keyboard) pressed() ([]byte, error) {
	const ctrlD, ctrlZ = 4, 26
	handle := windows.Handle(k.console.in.Fd())
	for {
		var count uint32
		if err := windows.GetNumberOfConsoleInputEvents(handle, &count); count == 0 {
			return nil, err
		}
		var event inputRecord
		if ok, _, err := readConsoleInput.Call(uintptr(handle), uintptr(unsafe.Pointer(&event)), 1, uintptr(unsafe.Pointer(&count))); ok == 0 {
			return nil, err
		}
		text := escapes[event.virtualKey]
		switch {
		case event.kind != windows.KEY_EVENT, event.down == 0:
			continue
		case event.typed == ctrlD, event.typed == ctrlZ:
			return nil, io.EOF
		case event.typed != 0:
			text = k.decode(event.typed)
		}
		if text != "" {
			return bytes.Repeat([]byte(text), int(max(event.repeats, 1))), nil
		}
	}
}

// decode returns nothing for the first half of a surrogate pair.
func (k *keyboard) decode(unit uint16) string {
	if k.units = append(k.units, unit); len(k.units) == 1 && utf16.IsSurrogate(rune(unit)) {
		return ""
	}
	text := string(utf16.Decode(k.units))
	k.units = nil
	return text
}
