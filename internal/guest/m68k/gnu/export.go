package gnu

import (
	"cmp"
	"slices"

	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// maxImage allows for the gaps that alignment leaves between sections.
const maxImage = limits.ProgramBytes + 1<<16

// export adds the side's bytes, labels and spans to the program.
func (s *side) export(program *asm.Program) {
	for c := range discarded {
		parts := slices.DeleteFunc(s.sections(c), func(part *section) bool { return part.size == 0 })
		if len(parts) == 0 {
			continue
		}
		start, last := parts[0].base, parts[len(parts)-1]
		joined := asm.Section{Name: classNames[c], Address: uint32(start), Bytes: make([]byte, last.base+last.size-start), Library: s.library}
		for _, part := range parts {
			joined.Code = joined.Code || part.hasCode || c == text
			for _, f := range part.fragments {
				copy(joined.Bytes[part.base+f.start-start:], f.bytes)
			}
		}
		program.Sections = append(program.Sections, joined)
	}
	for _, u := range s.units {
		u.exportSymbols(program)
		u.exportSpans(program)
	}
}

func (u *unit) exportSymbols(program *asm.Program) {
	for _, s := range u.declared {
		if s.hidden() || s.binding != nil || u.symbols[s.name] != s {
			continue
		}
		if r, err := s.evaluate(0); err == nil && r.section != nil && r.section.class != discarded {
			program.Symbols = append(program.Symbols,
				asm.Symbol{Name: s.name, Address: uint32(r.number), Pos: s.pos, Global: s.global, Library: u.source.Library})
		}
	}
}

func (u *unit) exportSpans(program *asm.Program) {
	program.Spans = slices.Grow(program.Spans, len(u.spans))
	warned := false
	for _, s := range u.spans {
		if s.fragment.section.class == discarded {
			continue
		}
		if s.code && s.address()%2 != 0 && !warned {
			warned = true
			u.warn(site{pos: s.pos}, errorf("this instruction is at an odd address, where the 68000 cannot run it").
				WithHint("put .even after the bytes or text above it"))
		}
		program.Spans = append(program.Spans, asm.Span{
			Address: uint32(s.address()), Size: uint32(s.size), Pos: s.pos, Code: s.code, Padding: s.padding,
		})
	}
}

// finish orders the spans and lists the files that they point into, the user's first.
func finish(program *asm.Program, units []*unit) {
	asm.SortSpans(program.Spans)
	listed := map[*source.File]bool{nil: true}
	list := func(src *source.File) {
		if !listed[src] {
			listed[src] = true
			program.Sources = append(program.Sources, src)
		}
	}
	for _, u := range units {
		if !u.source.Library {
			list(cmp.Or(u.lines.Main, u.source))
		}
	}
	for _, library := range []bool{false, true} {
		for _, s := range program.Spans {
			if s.Address < Origin == library {
				list(s.Pos.Source)
			}
		}
	}
}
