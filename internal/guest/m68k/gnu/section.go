package gnu

import (
	"bytes"
	"slices"
	"strings"

	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

// class is the part of the program that a section goes into, in the order of their addresses.
type class uint8

const (
	text class = iota
	rodata
	data
	bss
	discarded // debugging information and notes
)

var classNames = [...]string{".text", ".rodata", ".data", ".bss"}

func classify(name, flags string) class {
	for c, known := range classNames {
		if name == known || strings.HasPrefix(name, known+".") {
			return class(c)
		}
	}
	for _, prefix := range []string{".debug", ".note", ".comment", ".stab", ".eh_frame", ".gnu"} {
		if strings.HasPrefix(name, prefix) {
			return discarded
		}
	}
	if strings.Contains(flags, "x") {
		return text
	}
	return data
}

// section is one file's share of a section.
type section struct {
	class     class
	alignment int64
	fragments []*fragment
	open      map[int64]*fragment // the last fragment of each subsection
	solid     int                 // counts what was emitted, padding and reserved space apart
	size      int64
	base      int64 // 0 until it is linked
	hasCode   bool
}

// fragment is bytes whose distances are fixed, then perhaps a tail whose size waits for addresses.
type fragment struct {
	section    *section
	subsection int64
	bytes      []byte
	tail       tail
	site       site // of the tail

	// Relaxation sets these.
	index    int
	region   int // counts the padding before it
	start    int64
	tailSize int64
}

func (f *fragment) tailStart() int64 { return f.start + int64(len(f.bytes)) }

// cursor says where statements go.
type cursor struct {
	section    *section
	subsection int64
}

type location struct {
	fragment *fragment
	offset   int
}

func (l location) address() int64 {
	return l.fragment.section.base + l.fragment.start + int64(l.offset)
}

// fixup is a field to fill when the program is linked.
type fixup struct {
	location
	field *encode.Field
	pc    int // the offset in the fragment that a relative field counts from
	value value
	site  site
}

// span is what a statement produced.
type span struct {
	location
	size    int
	pos     source.Pos
	code    bool
	padding bool
}

func (u *unit) section(name, flags string) *section {
	s := u.named[name]
	if s == nil {
		s = &section{class: classify(name, flags), alignment: 1, open: map[int64]*fragment{}}
		u.named[name] = s
		u.sections = append(u.sections, s)
	}
	return s
}

func (u *unit) here() location {
	s := u.current.section
	f := s.open[u.current.subsection]
	if f == nil || f.tail != nil {
		f = &fragment{section: s, subsection: u.current.subsection}
		s.fragments, s.open[f.subsection] = append(s.fragments, f), f
	}
	return location{f, len(f.bytes)}
}

// endFragment closes the current fragment with a tail.
func (u *unit) endFragment(t tail) {
	f := u.here().fragment
	f.tail, f.site = t, u.site
}

// emitData adds bytes. A statement's items share one span.
func (u *unit) emitData(content []byte) *source.Diagnostic {
	if err := u.reader.Emit(int64(len(content))); err != nil {
		return err
	}
	if len(content) > 0 {
		u.current.section.solid++
	}
	return u.appendData(u.here().fragment, content, u.site.pos)
}

// hugeCount is past every limit, and yet can be multiplied by a size without overflow.
const hugeCount = 1 << 40

// repeatBytes reserves space, filled with copies of a pattern.
func (u *unit) repeatBytes(pattern []byte, count int64) *source.Diagnostic {
	if err := u.reader.Emit(min(count, hugeCount) * int64(len(pattern))); err != nil || len(pattern) == 0 {
		return err
	}
	return u.appendData(u.here().fragment, bytes.Repeat(pattern, int(count)), u.site.pos)
}

func (u *unit) appendData(f *fragment, content []byte, pos source.Pos) *source.Diagnostic {
	if f.section.class == bss && slices.ContainsFunc(content, func(b byte) bool { return b != 0 }) {
		return notInBSS()
	}
	at := location{f, len(f.bytes)}
	f.bytes = append(f.bytes, content...)
	if n := len(u.spans) - 1; n >= 0 && !u.spans[n].code && u.spans[n].pos == pos && u.spans[n].end() == at {
		u.spans[n].size += len(content)
	} else if len(content) > 0 {
		u.spans = append(u.spans, span{location: at, size: len(content), pos: pos})
	}
	return nil
}

func (s *span) end() location { return location{s.fragment, s.offset + s.size} }

func notInBSS() *source.Diagnostic {
	return errorf(".bss can hold only zeros").WithHint("put .data before values, and .text before code")
}

func (u *unit) switchTo(next cursor) { u.previous, u.current = u.current, next }

// standardSection is .text, .data or .bss, with an optional subsection.
func standardSection(name string) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		next := cursor{section: u.named[name]}
		err := u.constants(arguments, 0, &next.subsection)
		u.switchTo(next)
		return err
	}
}

func (u *unit) namedSection(arguments phrase) *source.Diagnostic {
	name, rest, _ := arguments.cutComma()
	if name.text == "" {
		return name.errorf("the section's name is missing").WithHint("as in .section .rodata")
	}
	flags, _, _ := rest.cutComma()
	u.switchTo(cursor{section: u.section(strings.Trim(name.text, `"`), flags.text)})
	return nil
}

func (u *unit) pushSection(arguments phrase) *source.Diagnostic {
	u.pushed = append(u.pushed, u.current)
	return u.namedSection(arguments)
}

func (u *unit) popSection(phrase) *source.Diagnostic {
	if len(u.pushed) == 0 {
		return errorf("this .popsection has no .pushsection")
	}
	u.switchTo(u.pushed[len(u.pushed)-1])
	u.pushed = u.pushed[:len(u.pushed)-1]
	return nil
}
