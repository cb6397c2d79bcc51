package m68k

import "perf/internal/guest"

var notation = guest.Notation{
	Address:    `\b0x([0-9a-f]+)(?:\.[wl])?\b`,
	CodeBytes:  2,
	Directives: directives(),
}

func directives() map[string]guest.DataType {
	types := map[string]guest.DataType{".word": {Size: 2, Form: guest.Signed}}
	for suffix, size := range map[string]int{"": 2, ".b": 1, ".w": 2, ".l": 4} {
		for _, name := range []string{"dc", "ds", "dcb", "blk", ".dc", ".ds", ".dcb"} {
			types[name+suffix] = guest.DataType{Size: size, Form: guest.Signed}
		}
	}
	return types
}
