package irvine

import (
	"strings"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/x86/reg"
)

// windowsCall is a function of Windows. One without a body is declared but not supported, and faults when it is called.
type windowsCall struct {
	name      string
	arguments int
	run       func(r *Runtime, a []uint32) uint32
}

// declaredCalls are those that SmallWin.inc declares.
var declaredCalls = []windowsCall{
	{"ExitProcess", 1, func(r *Runtime, a []uint32) uint32 { r.exit(a[0]); return 0 }},
	{"GetLastError", 0, func(r *Runtime, _ []uint32) uint32 { return r.lastError }},
	{"GetStdHandle", 1, (*Runtime).getStdHandle},

	{"ReadConsoleA", 5, transfer((*Runtime).readHandle)},
	{"WriteConsoleA", 5, transfer((*Runtime).writeHandle)},
	{"ReadConsoleInputA", 4, (*Runtime).readConsoleInput},
	{"PeekConsoleInputA", 4, (*Runtime).peekConsoleInput},
	{"GetNumberOfConsoleInputEvents", 2, func(r *Runtime, a []uint32) uint32 { r.store(a[1], 4, ir.Bit(r.keyReady())); return 1 }},
	{"FlushConsoleInputBuffer", 1, giving(1)},
	{"GetKeyState", 1, keyState(0xff80)},
	{"GetConsoleCP", 0, giving(437)},
	{"GetConsoleMode", 2, func(r *Runtime, a []uint32) uint32 { r.store(a[1], 4, r.mode); return 1 }},
	{"SetConsoleMode", 2, (*Runtime).setConsoleMode},
	{"SetConsoleTextAttribute", 2, func(r *Runtime, a []uint32) uint32 { r.setAttribute(a[1]); return 1 }},
	{"SetConsoleCursorPosition", 2, func(r *Runtime, a []uint32) uint32 { r.moveTo(a[1]&0xFFFF, a[1]>>16); return 1 }},
	{"GetConsoleCursorInfo", 2, func(r *Runtime, a []uint32) uint32 { r.store(a[1], 4, 25, 1); return 1 }},
	{"SetConsoleCursorInfo", 2, giving(1)},
	{"GetConsoleScreenBufferInfo", 2, (*Runtime).getScreenInfo},
	{"SetConsoleScreenBufferSize", 2, giving(1)},
	{"SetConsoleWindowInfo", 3, giving(1)},
	{"SetConsoleTitleA", 1, giving(1)},
	{"WriteConsoleOutputCharacterA", 5, (*Runtime).writeAtPlace},
	{"WriteConsoleOutputAttribute", 5, func(r *Runtime, a []uint32) uint32 { r.storeCount(a[4], int(a[2])); return 1 }},
	{"MessageBoxA", 4, func(r *Runtime, a []uint32) uint32 { return r.messageBox(a[1], a[2], a[3]) }},
	{"wsprintfA", 2, (*Runtime).wsprintf},

	{"CreateFileA", 7, func(r *Runtime, a []uint32) uint32 { return r.open(r.text(a[0]), a[1], a[4]) }},
	{"CloseHandle", 1, func(r *Runtime, a []uint32) uint32 { return ir.Bit(r.closeHandle(a[0])) }},
	{"ReadFile", 5, transfer((*Runtime).readHandle)},
	{"WriteFile", 5, transfer((*Runtime).writeHandle)},
	{"SetFilePointer", 4, func(r *Runtime, a []uint32) uint32 { return r.seek(a[0], int32(a[1]), a[3]) }},

	{"Sleep", 1, func(r *Runtime, a []uint32) uint32 { r.sleep(a[0]); return 0 }},
	{"GetTickCount", 0, func(r *Runtime, _ []uint32) uint32 { return r.milliseconds() }},
	{"GetLocalTime", 1, (*Runtime).getTime},
	{"GetSystemTime", 1, (*Runtime).getTime},
	{"SystemTimeToFileTime", 2, func(r *Runtime, a []uint32) uint32 { r.storeFileTime(a[1], r.loadSystemTime(a[0])); return 1 }},
	{"FileTimeToSystemTime", 2, func(r *Runtime, a []uint32) uint32 { r.storeSystemTime(a[1], r.loadFileTime(a[0])); return 1 }},

	{"GetProcessHeap", 0, giving(processHeap)},
	{"HeapCreate", 3, giving(processHeap)},
	{"HeapDestroy", 1, giving(1)},
	{"HeapAlloc", 3, func(r *Runtime, a []uint32) uint32 { return r.allocate(a[1], a[2]) }},
	{"HeapFree", 3, func(r *Runtime, a []uint32) uint32 { return ir.Bit(r.free(a[2])) }},
	{"HeapSize", 3, func(r *Runtime, a []uint32) uint32 { return r.sizeOf(a[2]) }},

	{"FileTimeToDosDateTime", 3, nil}, {"FormatMessageA", 7, nil}, {"GetCommandLineA", 0, nil}, {"GetFileTime", 4, nil},
	{"LocalFree", 1, nil}, {"SetLocalTime", 1, nil}, {"printf", 1, nil}, {"scanf", 1, nil},
}

// specialParameters are those that are not all DWORDs.
var specialParameters = map[string]string{
	"SetConsoleTextAttribute": ":DWORD, :WORD",
	"wsprintfA":               "C :PTR, :PTR, :VARARG",
	"printf":                  "C :PTR, :VARARG",
	"scanf":                   "C :PTR, :VARARG",
}

func windowsRoutines(calls []windowsCall) []routine {
	var list []routine
	for _, call := range calls {
		row := routine{name: call.name, parameters: specialParameters[call.name], writes: eax}
		if row.parameters == "" {
			row.parameters = strings.TrimPrefix(strings.Repeat(", :DWORD", call.arguments), ", ")
		}
		if call.run != nil {
			row.run = call.invoke
		}
		list = append(list, row)
	}
	return list
}

func (c windowsCall) invoke(r *Runtime) {
	arguments := make([]uint32, c.arguments)
	for i := range arguments {
		arguments[i] = r.argument(uint32(i))
	}
	r.set(reg.EAX, c.run(r, arguments))
}

// giving is a call that has nothing to do here.
func giving(result uint32) func(*Runtime, []uint32) uint32 {
	return func(*Runtime, []uint32) uint32 { return result }
}

// transfer is a call that takes a handle, a buffer, its size, and a place for the count.
func transfer(move func(r *Runtime, handle, buffer, size uint32) (int, bool)) func(*Runtime, []uint32) uint32 {
	return func(r *Runtime, a []uint32) uint32 {
		count, ok := move(r, a[0], a[1], a[2])
		r.storeCount(a[3], count)
		return ir.Bit(ok)
	}
}

func (r *Runtime) exit(code uint32) {
	if r.attribute != defaultAttribute {
		r.setAttribute(defaultAttribute)
	}
	r.fail(machine.Halt(int(code)))
}

func (r *Runtime) getStdHandle(a []uint32) uint32 {
	if handle, ok := map[int32]uint32{-10: inputHandle, -11: outputHandle, -12: errorHandle}[int32(a[0])]; ok {
		return handle
	}
	return noHandle
}

func (r *Runtime) setConsoleMode(a []uint32) uint32 {
	if a[0] == inputHandle {
		r.mode = a[1]
	}
	return 1
}

func (r *Runtime) readConsoleInput(a []uint32) uint32 { return r.storeKeyEvent(a, r.awaitKey()) }

func (r *Runtime) peekConsoleInput(a []uint32) uint32 {
	if !r.keyReady() {
		r.storeCount(a[3], 0)
		return 1
	}
	k := r.nextKey()
	r.peeked = &k
	return r.storeKeyEvent(a, k)
}

// storeKeyEvent gives one INPUT_RECORD: the press of a key.
func (r *Runtime) storeKeyEvent(a []uint32, k key) uint32 {
	const keyEvent, pressed, times = 1, 1, 1
	r.store(a[1], 4, keyEvent, pressed, uint32(k.virtual)<<16|times, uint32(k.character)<<16|uint32(k.scanCode), k.modifiers)
	r.storeCount(a[3], 1)
	return 1
}

func (r *Runtime) getScreenInfo(a []uint32) uint32 {
	r.store(a[1], 2, columns, rows, r.column, r.row, r.attribute, 0, 0, columns-1, rows-1, columns, rows)
	return 1
}

func (r *Runtime) writeAtPlace(a []uint32) uint32 { return r.paint(r.loadBytes(a[1], a[2]), a) }

// paint puts characters at the place that a call gives, without moving the cursor. They are no part of the stream of output.
func (r *Runtime) paint(text string, a []uint32) uint32 {
	if before := r.screen; r.m.Console.Interactive {
		r.control("\x1b7")
		r.moveTo(a[3]&0xFFFF, a[3]>>16)
		r.print(text)
		r.control("\x1b8")
		r.screen = before
	}
	r.storeCount(a[4], int(a[2]))
	return 1
}

func (r *Runtime) getTime(a []uint32) uint32 {
	r.storeSystemTime(a[0], r.now())
	return 0
}

func (r *Runtime) wsprintf(a []uint32) uint32 {
	text := r.formatted(1)
	r.storeBytes(a[0], text+"\x00")
	return uint32(len(text))
}
