package asm

import (
	"slices"

	"perf/internal/source"
)

// SetSuppliedApart makes library code of all that came from a course's kit. An assembler takes a kit's files
// for the user's, since they share labels, macros and sections with them.
func (p *Program) SetSuppliedApart() {
	found := false
	setApart := func(src *source.File) {
		if src != nil && src.Supplied {
			src.Library = true
			found = true
		}
	}
	for _, listing := range p.Listings {
		setApart(listing.Source)
	}
	for _, span := range p.Spans {
		setApart(span.Pos.Source)
	}
	if !found {
		return
	}
	var sections []Section
	for _, section := range p.Sections {
		sections = append(sections, p.divide(section)...)
	}
	p.Sections = sections
}

// divide cuts a section of the user's wherever its instructions change owner.
// Data stays the user's, who may write to what a driver hands over. No guest with includes has a unit other than the byte.
func (p *Program) divide(section Section) (parts []Section) {
	if section.Library || len(section.Bytes) == 0 {
		return []Section{section}
	}
	take := func(end uint32, library bool) {
		size := end - section.Address
		last := len(parts) - 1
		switch {
		case size == 0:
		case last >= 0 && parts[last].Library == library:
			parts[last].Bytes = append(parts[last].Bytes, section.Bytes[:size]...)
		default:
			part := section
			part.Bytes = slices.Clone(section.Bytes[:size])
			part.Library = library
			parts = append(parts, part)
		}
		section.Address = end
		section.Bytes = section.Bytes[size:]
	}
	end := section.Address + uint32(len(section.Bytes))
	for _, span := range p.Spans {
		inside := span.Address >= section.Address && span.End() <= end
		if inside && span.Code && span.Pos.IsLibrary() {
			take(span.Address, false)
			take(span.End(), true)
		}
	}
	take(end, false)
	return parts
}
