package gnu

import (
	"cmp"
	"slices"

	"perf/internal/asm"
	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

// side is the user's files, or the library's.
type side struct {
	units   []*unit
	globals map[string]*symbol
	library bool
}

// link places the units, joins their symbols and fills in the program.
func link(units []*unit, libraryEnd int64, program *asm.Program, log *source.Log) {
	user, library := &side{}, &side{library: true}
	for _, u := range units {
		if u.source.Library {
			library.units = append(library.units, u)
		} else {
			user.units = append(user.units, u)
		}
	}
	user.collectGlobals()
	library.collectGlobals()
	if log.Stopped() {
		return
	}

	size, alignment := library.place(0)
	if size > Origin-libraryFloor {
		log.Errorf(source.Pos{Source: library.units[0].source}, "the library's code and data take %d bytes, over the limit of %d", size, Origin-libraryFloor)
		return
	}
	library.place((libraryEnd - size) &^ (alignment - 1))
	end, _ := user.place(Origin)
	if end-Origin > maxImage {
		user.units[0].report(site{pos: source.Pos{Source: user.units[0].source}}, asm.TooLarge())
		return
	}
	dataEnd := &symbol{name: DataEnd, kind: label, location: location{fragment: &fragment{section: &section{base: alignUp(end, sectionAlignment)}}}}
	user.globals[DataEnd] = dataEnd

	user.bind(library)
	library.bind(library)
	for _, u := range units {
		u.applyFixups(units)
	}
	if log.Failed() {
		return
	}
	library.export(program)
	user.export(program)
	program.Symbols = append(program.Symbols, asm.Symbol{Name: DataEnd, Address: uint32(dataEnd.address())})
	finish(program, units)
}

// sectionAlignment is the least that a section is aligned to.
const sectionAlignment = 4

func alignUp(n, boundary int64) int64 { return (n + boundary - 1) &^ (boundary - 1) }

// strength orders the definitions of one name: the strongest is the one that counts.
type strength uint8

const (
	weakly strength = iota
	tentatively
	firmly
)

func (s *symbol) strength() strength {
	switch {
	case s.weak:
		return weakly
	case s.kind == common:
		return tentatively
	}
	return firmly
}

func (s *side) collectGlobals() {
	s.globals = map[string]*symbol{}
	for _, u := range s.units {
		for _, next := range u.declared {
			if next.global && next.kind != undefined && u.symbols[next.name] == next {
				s.addGlobal(next)
			}
		}
	}
	for _, u := range s.units {
		u.allotCommons(s.globals)
	}
}

func (s *side) addGlobal(next *symbol) {
	switch first := s.globals[next.name]; {
	case first == nil || next.strength() > first.strength():
		s.globals[next.name] = next
	case first.kind == common && next.kind == common:
		first.space = extent{max(first.space.size, next.space.size), max(first.space.alignment, next.space.alignment)}
	case next.strength() == firmly && !s.library: // among libraries the first wins, so a lab can replace a helper
		next.unit.report(site{pos: next.pos}, errorf("%s is already defined in another file", next.name).WithNote(first.pos, "the first definition"))
	}
}

// allotCommons makes a last section of the .comm symbols that nothing else defines.
func (u *unit) allotCommons(globals map[string]*symbol) {
	commons := &section{class: bss, alignment: 1, open: map[int64]*fragment{}}
	for _, s := range u.declared {
		if s.kind == common && globals[s.name] == s && !u.log.Stopped() {
			if err := u.allot(cursor{section: commons}, s, s.space); err != nil {
				u.report(site{pos: s.pos}, err)
			}
		}
	}
	u.sections = append(u.sections, commons)
	u.relax(commons)
}

// sections lists the sections of a class in the order of their addresses.
func (s *side) sections(c class) []*section {
	var list []*section
	for _, u := range s.units {
		for _, section := range u.sections {
			if section.class == c {
				list = append(list, section)
			}
		}
	}
	return list
}

// place gives every section its address, and returns the end and the strictest alignment.
func (s *side) place(address int64) (end, alignment int64) {
	alignment = sectionAlignment
	for c := range discarded {
		address = alignUp(address, sectionAlignment)
		for _, section := range s.sections(c) {
			section.base = alignUp(address, section.alignment)
			address = section.base + section.size
			alignment = max(alignment, section.alignment)
		}
	}
	return address, alignment
}

// bind points each symbol that another file defines to that definition.
func (s *side) bind(fallback *side) {
	for _, u := range s.units {
		u.epoch++
		for _, wanted := range u.declared {
			if wanted.kind == undefined || wanted.kind == common || wanted.weak {
				if found := cmp.Or(s.globals[wanted.name], fallback.globals[wanted.name]); found != wanted {
					wanted.binding = found
				}
			}
		}
	}
}

func (u *unit) applyFixups(program []*unit) {
	var failed []fixup
	for i := range u.fixups {
		if u.fixups[i].apply() != nil {
			failed = append(failed, u.fixups[i])
		}
	}
	// Elastic instructions add their fix-ups last, but errors should come in the order of the text.
	slices.SortStableFunc(failed, func(a, b fixup) int { return cmp.Compare(a.site.order, b.site.order) })
	reported := map[*symbol]bool{}
	for _, f := range failed {
		if u.log.Stopped() {
			return
		}
		err := f.apply()
		if r, _ := evaluate(f.value, 0); r.missing != nil {
			if reported[r.missing] || r.missing.excused {
				continue
			}
			reported[r.missing] = true
			err = u.undefined(r.missing, program)
		}
		u.report(f.site, err)
	}
}

func (f *fixup) apply() *source.Diagnostic {
	r, err := evaluate(f.value, 0)
	if err != nil {
		return err
	}
	// A difference of labels before (%pc) is the displacement itself, as in a compiler's jump tables.
	if f.field.Relative() && (r.section != nil || f.value.operation == nil) {
		r.number -= location{f.fragment, f.pc}.address()
	}
	n := int64(int32(r.number))
	if f.field == encode.Displacement && r.section == nil && n == int64(uint16(n)) && f.value.operation == nil {
		n = int64(int16(n)) // GNU as checks the sign only of a number that it knows in time
	}
	err = encodingError(f.field.Put(f.fragment.bytes[f.offset:], n))
	if err != nil && r.section != nil && !f.field.Relative() {
		return errorf("an address needs 32 bits and does not fit here").
			WithHint("store it with .long, move it with .l, or load it into an address register with lea")
	}
	return err
}
