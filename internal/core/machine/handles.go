package machine

import "maps"

// Handles is a guest's table of open files, by the number that its program knows each by. The zero value is empty.
type Handles struct{ open map[uint32]*Handle }

// Handle is one entry of that table.
type Handle struct {
	Name string // as the program wrote it
	File *File  // nil if the number is taken although the file could not be opened
}

// File returns the file that a number stands for, or nil.
func (h *Handles) File(number uint32) *File {
	if handle := h.open[number]; handle != nil {
		return handle.File
	}
	return nil
}

// Len returns how many numbers are taken.
func (h *Handles) Len() int { return len(h.open) }

// Has reports whether a name has a number.
func (h *Handles) Has(name string) bool {
	for _, handle := range h.open {
		if handle.Name == name {
			return true
		}
	}
	return false
}

// Free returns the lowest number that is not taken, from first up to but not including end.
func (h *Handles) Free(first, end uint32) (number uint32, ok bool) {
	for number := first; number < end; number++ {
		if h.open[number] == nil {
			return number, true
		}
	}
	return 0, false
}

// Add takes a number.
func (h *Handles) Add(number uint32, handle Handle) {
	if h.open == nil {
		h.open = map[uint32]*Handle{}
	}
	h.open[number] = &handle
}

// Close frees a number, if it is taken.
func (h *Handles) Close(number uint32) { delete(h.open, number) }

// Clone returns a copy for a snapshot, whose files have positions of their own.
func (h *Handles) Clone() Handles {
	clone := Handles{maps.Clone(h.open)}
	for number, handle := range h.open {
		if handle.File != nil {
			clone.open[number] = &Handle{handle.Name, new(*handle.File)}
		}
	}
	return clone
}
