package jit

import (
	"errors"
	"os"
	"unsafe"

	"perf/internal/limits"
	"perf/internal/machine"
	"perf/internal/pages"
)

// codeMemory holds native code. No page of it is ever writable and executable at once.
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
	start, page := m.used, os.Getpagesize()
	if start+len(text) > len(m.pages) {
		return 0, machine.ErrFull
	}
	m.used = roundUp(start+len(text), alignment)
	touched := m.pages[start/page*page : roundUp(m.used, page)]
	err = pages.Protect(touched, false)
	if err == nil {
		copy(m.pages[start:], text)
	}
	return uintptr(unsafe.Pointer(&m.pages[start])), errors.Join(err, pages.Protect(touched, true))
}

func (m *codeMemory) close() error {
	if m.pages == nil {
		return nil
	}
	return pages.Unmap(m.pages)
}

func roundUp(n, to int) int { return (n + to - 1) / to * to }
