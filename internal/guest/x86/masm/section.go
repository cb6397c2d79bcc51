package masm

import (
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/sys/limits"
)

// Where Microsoft's linker puts a small program.
const (
	codeBase = 0x00401010
	dataBase = 0x00406000
	pageSize = 0x1000

	moduleAlignment = 16
)

type sectionKind int

// The sections, in order of address.
const (
	codeSection sectionKind = iota
	constSection
	dataSection
	blankSection
	sectionKinds
)

// ConstSection names the sections of data that a program may not change.
const ConstSection = ".const"

var sectionNames = [...]string{codeSection: ".code", constSection: ConstSection, dataSection: ".data", blankSection: ".data?"}

// section collects what all modules put in one of .code, .const, .data and .data?.
type section struct {
	kind  sectionKind
	base  uint32
	bytes []byte

	labelled int // the offset of the latest label
}

func (s *section) end() uint32 { return s.base + uint32(len(s.bytes)) }

func alignUp[T int | uint32](n, alignment T) T { return (n + alignment - 1) / alignment * alignment }

func (a *assembler) startModule() (starts [sectionKinds]int) {
	for kind := range a.sections {
		s := &a.sections[kind]
		if s.kind != codeSection {
			s.bytes = append(s.bytes, make([]byte, alignUp(len(s.bytes), moduleAlignment)-len(s.bytes))...)
		}
		starts[kind] = len(s.bytes)
	}
	return starts
}

func (a *assembler) endModule(starts [sectionKinds]int) {
	for kind, s := range a.sections {
		if bytes := slices.Clip(s.bytes[starts[kind]:]); len(bytes) > 0 {
			a.program.Sections = append(a.program.Sections, asm.Section{
				Name: sectionNames[kind], Address: s.base + uint32(starts[kind]), Bytes: bytes,
				Code: s.kind == codeSection, Library: a.module.source.Library,
			})
		}
	}
}

// placeSections lays the sections out for the next pass, in which the code will be longer by growth.
func (a *assembler) placeSections(growth int) (moved bool) {
	size := func(kind sectionKind) uint32 { return uint32(len(a.sections[kind].bytes)) }
	bases := a.bases
	bases[constSection] = alignUp(a.sections[codeSection].end()+uint32(growth)+1, pageSize)
	bases[dataSection] = max(dataBase, alignUp(bases[constSection]+size(constSection), pageSize))
	bases[blankSection] = alignUp(bases[dataSection]+size(dataSection), moduleAlignment)
	for _, s := range a.labels {
		s.value.n += int64(bases[s.section]) - int64(a.bases[s.section])
	}
	moved, a.bases = bases != a.bases, bases
	return moved
}

// current returns the section that the statement at a token goes into.
func (a *assembler) current(at token) *section {
	if a.section == nil {
		a.section = &a.sections[codeSection] // so that this is said once
		panic(a.errorf(at, "this is outside any section").WithHint("put .data before variables and .code before instructions"))
	}
	if a.section.kind == codeSection {
		a.enterBody()
	}
	return a.section
}

// emit adds one instruction, or one statement's data, to the current section.
func (a *assembler) emit(bytes []byte, instruction bool) {
	if len(bytes) == 0 {
		return
	}
	total := len(bytes)
	for _, s := range a.sections {
		total += len(s.bytes)
	}
	a.checkSize(int64(total))
	span := asm.Span{Address: a.section.end(), Size: uint32(len(bytes)), Pos: a.place(), Code: instruction}
	a.program.Spans = append(a.program.Spans, span)
	a.section.bytes = append(a.section.bytes, bytes...)
}

// here is the value of $.
func (a *assembler) here(at token) value {
	if len(a.structures) > 0 {
		return constant(int64(a.structures[len(a.structures)-1].next))
	}
	return value{n: int64(a.current(at).end()) + int64(a.ahead), addresses: 1}
}

func switchTo(kind sectionKind) directive {
	return func(a *assembler, p *parser) {
		if !a.flat {
			a.demandModel(p.previous())
		}
		a.closeStructures()
		a.section = &a.sections[kind]
		if kind == codeSection && p.peek().kind == nameToken {
			p.take() // a segment's name means nothing in the flat model
		}
	}
}

func (a *assembler) demandModel(at token) {
	for _, text := range a.module.source.Lines() {
		tokens, _ := tokenize(text[:min(len(text), limits.StatementBytes)])
		if slices.ContainsFunc(tokens, func(t token) bool { return is64BitRegister(t.key) }) {
			a.refuse64Bits(at)
		}
	}
	a.abortAt(at, "start the file with INCLUDE Irvine32.inc, or with .386 and .model flat,stdcall; 64-bit programs do not run here",
		"%s comes before any .model", at.text)
}

// segment opens an old-style segment, which joins the section that its name or class suggests.
func (a *assembler) segment(name token, p *parser) {
	description := name.key + " " + strings.ToLower(p.rest())
	if !a.wide && !a.flat || strings.Contains(description, "use16") {
		a.refuse16Bits(name)
	}
	a.segments = append(a.segments, a.section)
	a.section = &a.sections[dataSection]
	if strings.Contains(description, "code") || strings.Contains(description, "text") {
		a.section = &a.sections[codeSection]
	}
}

// fillers are the instructions that do nothing with which MASM pads code, longest first.
var fillers = [][]byte{
	{0x8D, 0xA4, 0x24, 0, 0, 0, 0}, {0x8D, 0x80, 0, 0, 0, 0}, {0x2E, 0x8D, 0x44, 0x20, 0},
	{0x8D, 0x44, 0x20, 0}, {0x8D, 0x40, 0}, {0x8B, 0xFF}, {0x90},
}

func (a *assembler) align(p *parser) {
	at, alignment := p.previous(), int64(2)
	if at.key == "align" {
		alignment = 4
		if !p.done() {
			alignment = p.constant()
		}
	}
	if alignment < 1 || alignment > pageSize || alignment&(alignment-1) != 0 {
		panic(a.errorf(at, "ALIGN takes a power of two up to %d, not %d", pageSize, alignment))
	}
	offset := int(a.here(at).n)
	before := len(a.program.Spans)
	a.pad(alignUp(offset, int(alignment)) - offset)
	for i := before; i < len(a.program.Spans); i++ {
		a.program.Spans[i].Padding = true
	}
}

func (a *assembler) org(p *parser) {
	at := p.previous()
	if !a.wide && !a.flat {
		a.refuse16Bits(at)
	}
	target, here := p.expression(), a.here(at)
	if target.addresses < here.addresses {
		target.n += int64(a.section.base)
	}
	if target.n < here.n {
		panic(a.errorf(at, "an ORG that goes backwards is not supported"))
	}
	a.checkSize(target.n - here.n)
	a.pad(int(target.n - here.n))
}

func (a *assembler) pad(size int) {
	switch {
	case len(a.structures) > 0:
		a.structures[len(a.structures)-1].skip(size)
	case a.section.kind != codeSection:
		a.emit(make([]byte, size), false)
	default:
		for _, filler := range fillers {
			for ; size >= len(filler); size -= len(filler) {
				a.emit(filler, true)
			}
		}
	}
}
