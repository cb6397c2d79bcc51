package jit

import (
	"unsafe"

	"perf/internal/core/machine"
	"perf/internal/core/pages"
	"perf/internal/sys/limits"
)

// codeMemory holds native code.
type codeMemory struct {
	pages []byte
	used  int
}

func (m *codeMemory) add(text []byte) (address uintptr, err error) {
	const alignment = 32
	if m.pages == nil {
		if m.pages, err = pages.Map(limits.NativeBytes); err != nil {
			return 0, err
		}
	}
	start := m.used
	if start+len(text) > len(m.pages) {
		return 0, machine.ErrFull
	}
	m.used = (start + len(text) + alignment - 1) / alignment * alignment
	return uintptr(unsafe.Pointer(&m.pages[start])), pages.WriteCode(m.pages, start, text)
}

func (m *codeMemory) close() error {
	if m.pages == nil {
		return nil
	}
	return pages.Unmap(m.pages)
}
