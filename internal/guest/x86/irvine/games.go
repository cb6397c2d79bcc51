package irvine

import (
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// otherCalls are those that a program declares for itself, mostly games. Sound is silent, and the window has no looks.
var otherCalls = []windowsCall{
	{"Beep", 2, func(r *Runtime, a []uint32) uint32 { r.sleep(a[1]); return 1 }},
	{"PlaySoundA", 3, giving(1)},
	{"PlaySound", 3, giving(1)},
	{"SetConsoleOutputCP", 1, giving(1)},
	{"PlaySoundW", 3, giving(1)},
	{"sndPlaySoundA", 2, giving(1)},
	{"sndPlaySound", 2, giving(1)},
	{"MessageBeep", 1, giving(1)},
	{"mciSendStringA", 4, (*Runtime).commandPlayer},
	{"mciSendStringW", 4, (*Runtime).commandPlayer},
	{"mciSendString", 4, (*Runtime).commandPlayer},
	{"waveOutSetVolume", 2, giving(0)},

	{"GetAsyncKeyState", 1, keyState(0x8000)},
	{"GetCursorPos", 1, (*Runtime).getCursorPos},
	{"ScreenToClient", 2, giving(1)},
	{"ShowCursor", 1, giving(0)},

	{"timeGetTime", 0, func(r *Runtime, _ []uint32) uint32 { return r.milliseconds() }},
	{"timeBeginPeriod", 1, giving(0)},
	{"timeEndPeriod", 1, giving(0)},
	{"QueryPerformanceFrequency", 1, func(r *Runtime, a []uint32) uint32 { r.store(a[0], 4, 1000*ticksPerMillisecond, 0); return 1 }},
	{"QueryPerformanceCounter", 1, (*Runtime).readCounter},

	{"WriteConsoleW", 5, (*Runtime).writeWide},
	{"WriteConsoleOutputCharacterW", 5, func(r *Runtime, a []uint32) uint32 { return r.paint(r.wideText(a[1], a[2]), a) }},
	{"FillConsoleOutputCharacterA", 5, (*Runtime).fillPlace},
	{"FillConsoleOutputAttribute", 5, func(r *Runtime, a []uint32) uint32 { r.storeCount(a[4], int(a[2])); return 1 }},
	{"SetConsoleCP", 1, giving(1)},
	{"GetConsoleOutputCP", 0, giving(437)},
	{"SetConsoleTitleW", 1, giving(1)},
	{"SetCurrentConsoleFontEx", 3, giving(1)},
	{"SetConsoleDisplayMode", 3, giving(1)},
	{"GetConsoleWindow", 0, giving(consoleWindow)},
	{"GetForegroundWindow", 0, giving(consoleWindow)},
	{"ShowWindow", 2, giving(1)},
	{"MoveWindow", 6, giving(1)},
	{"SetWindowPos", 7, giving(1)},
}

const consoleWindow = 0x10010

// keyState is a call that gives a value while a key is down, and otherwise 0.
func keyState(down uint32) func(*Runtime, []uint32) uint32 {
	return func(r *Runtime, a []uint32) uint32 {
		key := machine.Key(a[0])
		return down * ir.Bit(r.look(key).Down[key])
	}
}

func (r *Runtime) look(key machine.Key) *machine.Controls {
	if r.err == nil {
		_, err := r.m.Console.Look(key)
		r.fail(err)
	}
	return r.m.Console.Controls()
}

func (r *Runtime) getCursorPos(a []uint32) uint32 {
	controls := r.look(machine.Pointer)
	r.store(a[0], 4, uint32(controls.X), uint32(controls.Y))
	return 1
}

// commandPlayer succeeds, with an empty answer.
func (r *Runtime) commandPlayer(a []uint32) uint32 {
	if a[1] != 0 && a[2] != 0 {
		r.store(a[1], 1, 0)
	}
	return 0
}

func (r *Runtime) readCounter(a []uint32) uint32 {
	r.storeFileTime(a[0], r.now())
	return 1
}

// wideText reads UTF-16, and gives it in the console's code page like all other output. What that lacks becomes a ?.
func (r *Runtime) wideText(address, count uint32) string {
	data := r.loadBytes(address, 2*count)
	var units []uint16
	for i := 0; i+1 < len(data); i += 2 {
		units = append(units, uint16(data[i])|uint16(data[i+1])<<8)
	}
	var text []byte
	for _, character := range utf16.Decode(units) {
		b, ok := charmap.CodePage437.EncodeRune(character)
		if !ok {
			b = '?'
		}
		text = append(text, b)
	}
	return string(text)
}

func (r *Runtime) writeWide(a []uint32) uint32 {
	if !isScreen(a[0]) {
		return 0
	}
	r.print(r.wideText(a[1], a[2]))
	r.storeCount(a[3], int(a[2]))
	return 1
}

func (r *Runtime) fillPlace(a []uint32) uint32 {
	return r.paint(strings.Repeat(string([]byte{byte(a[1])}), int(min(a[2], columns*rows-1))), a)
}
