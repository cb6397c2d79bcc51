package lc3

import (
	"encoding/binary"
	"regexp"
	"slices"

	"perf/internal/asm"
	"perf/internal/guest/lc3/assembler"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
)

// evidence is a program as it bears on the choice of a tool.
type evidence struct {
	*asm.Program
	provenance
	code []isa.Instruction // the user's, in order of address
}

func gather(program *asm.Program, known provenance) evidence {
	e := evidence{Program: program, provenance: known}
	for _, span := range program.Spans {
		if !span.Code || span.Pos.Source.Library {
			continue
		}
		if in, ok := isa.Decode(e.word(span.Address), span.Address, isa.Third); ok {
			e.code = append(e.code, in)
		}
	}
	return e
}

func (e evidence) word(address uint32) uint16 {
	for _, section := range slices.Backward(e.Sections) {
		if offset := address - section.Address; offset < uint32(len(section.Bytes)/wordBytes) {
			return binary.BigEndian.Uint16(section.Bytes[offset*wordBytes:])
		}
	}
	return 0
}

func (e evidence) says(pattern string) bool { return mentions(e.Sources, pattern) }

func mentions(sources []*source.File, pattern string) bool {
	sign := regexp.MustCompile("(?im)" + pattern)
	return slices.ContainsFunc(sources, func(src *source.File) bool { return !src.Library && !src.Object && sign.MatchString(src.Text) })
}

// reaches reports whether the program uses a range of addresses through a constant:
// as the pointer of LDI or STI, or loaded into the base register of a following LDR or STR. R6 is left out, for a stack.
func (e evidence) reaches(first, last uint16) bool {
	for i, in := range e.code {
		pointer, relative := in.Target()
		if address := e.word(uint32(pointer)); !relative || address < first || address > last {
			continue
		}
		if in.Op == isa.LoadIndirect || in.Op == isa.StoreIndirect || in.Op == isa.Load && in.D() != uint8(r6) && e.isBase(in.D(), i+1) {
			return true
		}
	}
	return false
}

// isBase reports whether a register is the base of an access, from some instruction on, before it is next loaded.
func (e evidence) isBase(register uint8, from int) bool {
	const farthest = 16
	for _, in := range e.code[from:min(from+farthest, len(e.code))] {
		_, relative := in.Target()
		switch {
		case (in.Op == isa.Load || in.Op == isa.Store) && !relative && in.S() == register:
			return true
		case (in.Op == isa.Load || in.Op == isa.LoadAddress || in.Op == isa.And) && in.D() == register:
			return false
		}
	}
	return false
}

const complxSigns = `complx|cs ?2110|;@(plugin|version|break|watch)`

// provenance is the tool, other than PennSim, that a program is known to be written for. The zero value is none.
type provenance struct {
	tool   *assembler.Dialect
	reason string
}

func provenanceOf(sources []*source.File) provenance {
	for _, src := range sources {
		if src.Library || src.Object {
			continue
		}
		if tool, file := assembler.LastAssembler(src); tool != nil {
			return provenance{tool, file + " is from " + tool.Tool}
		}
	}
	switch {
	case !mentions(sources, "lc3tools|"+complxSigns), mentions(sources, `penn ?sim`):
		return provenance{}
	case mentions(sources, "lc3tools"):
		return provenance{assembler.LC3Tools, "the file mentions lc3tools"}
	default:
		return provenance{assembler.Complx, "the file mentions complx or its course"}
	}
}
