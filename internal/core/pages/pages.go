// Package pages gets memory straight from the operating system. It is zero, costs nothing until touched,
// never moves, and is hidden from the garbage collector, so native code may hold its addresses.
package pages

import (
	"errors"
	"os"
)

// WriteCode copies machine code to an offset in memory from Map, and lets it run. Its pages are executable
// from then on, and never writable at the same time. No code in them may be running meanwhile.
func WriteCode(memory []byte, offset int, code []byte) error {
	page, end := os.Getpagesize(), offset+len(code)
	touched := memory[offset/page*page : (end+page-1)/page*page]
	if err := protect(touched, false); err != nil {
		return err
	}
	copy(memory[offset:], code)
	return errors.Join(protect(touched, true), syncInstructions(memory[offset:end]))
}
