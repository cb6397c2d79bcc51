package pages

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// Map reserves writable memory.
func Map(size int) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), nil
}

// Unmap gives back all that Map returned.
func Unmap(memory []byte) error { return windows.VirtualFree(start(memory), 0, windows.MEM_RELEASE) }

func protect(memory []byte, executable bool) error {
	wanted, old := uint32(windows.PAGE_READWRITE), uint32(0)
	if executable {
		wanted = windows.PAGE_EXECUTE_READ
	}
	return windows.VirtualProtect(start(memory), uintptr(len(memory)), wanted, &old)
}

var flushInstructionCache = windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushInstructionCache")

func syncInstructions(code []byte) error {
	if ok, _, err := flushInstructionCache.Call(uintptr(windows.CurrentProcess()), start(code), uintptr(len(code))); ok == 0 {
		return err
	}
	return nil
}

func start(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }
