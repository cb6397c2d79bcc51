package assembler

import (
	"encoding/binary"
	"slices"

	"perf/internal/asm"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
)

// Unit is what one file loads. Units share no labels, and nothing changes one once it is made.
type Unit struct {
	Source  *source.File
	blocks  []block
	symbols []asm.Symbol
	listing *asm.Listing // none for an object file
}

type block struct {
	origin uint16
	words  []uint16
	spans  []asm.Span // none in an object file
}

func (b *block) end() uint32 { return uint32(b.origin) + uint32(len(b.words)) }

// next is the address after the unit's last word.
func (u *Unit) next() uint32 { return u.blocks[len(u.blocks)-1].end() }

// Covers reports whether the unit loads a word at an address.
func (u *Unit) Covers(address uint32) bool {
	return slices.ContainsFunc(u.blocks, func(b block) bool { return uint32(b.origin) <= address && address < b.end() })
}

// Link loads units in order, each over those before it. It leaves the entry to the caller.
func Link(units []*Unit) *asm.Program {
	program := &asm.Program{FoldCase: true, Private: units}
	var spans []asm.Span
	owners := make([]int32, isa.DeviceBase) // of each word, as a place in spans plus 1
	for _, unit := range units {
		library := unit.Source.Library
		for _, b := range unit.blocks {
			from, to := min(uint32(b.origin), isa.DeviceBase), min(b.end(), isa.DeviceBase)
			if from == to {
				continue
			}
			program.Sections = append(program.Sections, asm.Section{
				Name: unit.Source.Name, Address: from, Bytes: bigEndian(b.words[:to-from]), Library: library,
				Code: unit.Source.Object || slices.ContainsFunc(b.spans, func(s asm.Span) bool { return s.Code }),
			})
			clear(owners[from:to])
			for _, span := range b.spans {
				spans = append(spans, span)
				for at := span.Address; at < min(span.End(), to); at++ {
					owners[at] = int32(len(spans))
				}
			}
		}
		for _, symbol := range unit.symbols {
			symbol.Library = library
			program.Symbols = append(program.Symbols, symbol)
		}
		if !unit.Source.Object {
			program.Sources = append(program.Sources, unit.Source)
			program.Listings = append(program.Listings, unit.listing)
		}
	}
	program.Spans = survivors(spans, owners)
	return program
}

// survivors returns the parts of spans that nothing was loaded over, in order of address.
func survivors(spans []asm.Span, owners []int32) []asm.Span {
	var left []asm.Span
	var previous int32
	for at, owner := range owners {
		switch owner {
		case 0:
		case previous:
			left[len(left)-1].Size++
		default:
			span := spans[owner-1]
			span.Address, span.Size = uint32(at), 1
			left = append(left, span)
		}
		previous = owner
	}
	return left
}

func bigEndian(words []uint16) []byte {
	data := make([]byte, 0, 2*len(words))
	for _, word := range words {
		data = binary.BigEndian.AppendUint16(data, word)
	}
	return data
}
