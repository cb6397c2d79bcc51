package service

import (
	"encoding/binary"

	"perf/internal/guest/mars"
)

// PassArguments leaves argc in a0 and on top of the stack, and in a1 the address of argv, which lies just above it.
func (h *Host) PassArguments(_ string, arguments []string) error {
	if len(arguments) == 0 {
		return nil
	}
	top, stack := uint32(0x7ffffffc), h.M.Regs[h.Stack]
	if stack != mars.StackPointer {
		top = stack // a compact map has no room above its stack
	}
	argv, free, err := h.PlaceStrings(top, arguments)
	if err != nil {
		return err
	}
	last := stack
	if free < stack {
		last = free&^3 - 4
	}
	return h.PlaceVector(last, len(arguments), append([]uint32{uint32(len(arguments))}, argv...), 1)
}

// PlaceStrings puts strings downwards from the byte at top. It returns their addresses, with a 0 after them, and the next free byte.
func (h *Host) PlaceStrings(top uint32, list []string) (addresses []uint32, free uint32, err error) {
	free = top
	for _, text := range list {
		free -= uint32(len(text)) + 1
		addresses = append(addresses, free+1)
		if err := h.M.Poke(free+1, []byte(text+"\x00")); err != nil {
			return nil, 0, err
		}
	}
	return append(addresses, 0), free, nil
}

// PlaceVector makes words the top of the stack, with the last at an address. It sets a0 to argc, and points a1 at the word of that index.
func (h *Host) PlaceVector(last uint32, argc int, words []uint32, argv uint32) error {
	top := last - 4*uint32(len(words)-1)
	h.M.Give(h.Stack, top)
	h.M.Give(h.Argc, uint32(argc))
	h.M.Give(h.Argc+1, top+4*argv)
	var vector []byte
	for _, word := range words {
		vector = binary.LittleEndian.AppendUint32(vector, word)
	}
	return h.M.Poke(top, vector)
}
