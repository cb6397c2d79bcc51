package judge

import (
	"bytes"
	"fmt"
	"slices"

	"perf/internal/asm"
	"perf/internal/lab"
)

// Changed lists the guest's addresses that the run changed, other than in the program's own sections and its stack.
func (s *Session) Changed() []uint32 {
	const stackBytes = 1 << 20
	unit := s.Config().Unit
	var addresses []uint32
	note := func(address uint32) {
		inSection := func(section asm.Section) bool {
			return address-section.Address*unit < uint32(len(section.Bytes)) && (!section.Library || s.run.usedLibrary)
		}
		inStack := s.Convention.KeepsStack && s.run.stackTop*unit-1-address < stackBytes
		if !inStack && !slices.ContainsFunc(s.Config().Program.Sections, inSection) {
			addresses = append(addresses, address/unit)
		}
	}
	for address := range s.Changes() {
		if !slices.ContainsFunc(s.run.setup, func(w written) bool { return w.covers(address) }) {
			note(address)
		}
	}
	for i, w := range s.run.setup {
		now := s.Peek(w.address, uint32(len(w.bytes)))
		if bytes.Equal(now, w.bytes) {
			continue
		}
		for offset := range now {
			address := w.address + uint32(offset)
			if now[offset] != w.bytes[offset] && !slices.ContainsFunc(s.run.setup[i+1:], func(later written) bool { return later.covers(address) }) {
				note(address)
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

func (w written) covers(address uint32) bool { return address-w.address < uint32(len(w.bytes)) }

func (s *Session) checkStrayWrites(e *lab.Expectation) (string, error) {
	if !e.GuardsMemory {
		return "", nil
	}
	stray := s.Changed()
	for _, allowed := range e.MayWrite {
		start, err := s.resolve(allowed.Key)
		if err != nil {
			return "", err
		}
		stray = slices.DeleteFunc(stray, func(address uint32) bool { return address-start < allowed.Value })
	}
	if len(stray) == 0 {
		return "", nil
	}
	return fmt.Sprintf("it changed memory that is not its own, at %#x (addresses changed: %d)", stray[0], len(stray)), nil
}
