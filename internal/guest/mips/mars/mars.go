// Package mars assembles MIPS source as MARS 4.5 does, or with the syntax of SPIM.
package mars

import (
	"cmp"
	"slices"

	"perf/internal/asm"
	"perf/internal/guest/mips/isa"
	"perf/internal/source"
)

// Options are the settings that change what a source means.
type Options struct {
	SPIM          bool // SPIM's syntax and start-up code
	DelayedBranch bool // branches have a delay slot, which pseudo-instructions must fill
	StartAtMain   bool // enter at a global main, if there is one

	Map *isa.MemoryMap // nil for the default
}

// FarTargets holds, by a branch's address, the targets that its 16 bits do not reach. MARS gets there all the same.
// It is the Private field of the programs that Assemble returns.
type FarTargets map[uint32]uint32

// Assemble lays out and links sources in the order given. It returns nil after reporting errors.
func Assemble(sources []*source.File, options Options, log *source.Log) *asm.Program {
	a := assemble(sources, options, log)
	if log.Failed() {
		if !log.HasFatal() {
			pointToOtherDialect(sources, options, log)
		}
		return nil
	}
	return a.program
}

// assembler holds what the files of a program share.
type assembler struct {
	*dialect
	options Options
	memory  *isa.MemoryMap
	far     FarTargets
	log     *source.Log
	program *asm.Program

	globals      map[string]*label
	labels       []*label
	instructions []pendingInstruction
	references   []dataReference
	next         [segments]uint32 // the address that each segment has reached
	nextExtern   uint32

	reader      asm.Reader
	noBreakSeen *source.File // the last one warned of
}

func assemble(sources []*source.File, options Options, log *source.Log) *assembler {
	memory := cmp.Or(options.Map, isa.DefaultMap)
	a := &assembler{
		memory:     memory,
		dialect:    marsDialect(),
		options:    options,
		far:        FarTargets{},
		log:        log,
		globals:    map[string]*label{},
		next:       [segments]uint32{memory.Text.Base, memory.KernelText.Base, memory.DataBase, memory.KernelData.Base},
		nextExtern: memory.ExternBase,
	}
	// The user's first instruction is the entry, so a lab's code comes after it.
	sources = slices.Clone(sources)
	slices.SortStableFunc(sources, func(x, y *source.File) int { return cmp.Compare(rank(x), rank(y)) })
	if options.SPIM {
		a.dialect = spimDialect()
		sources = append([]*source.File{spimStartUp}, sources...)
	}
	a.program = &asm.Program{Dialect: a.name, Private: a.far}

	// The phases are MARS's, so that the first error is the same; but one that fails does not hide the errors of the next.
	units := make([]*unit, len(sources))
	for i, src := range sources {
		units[i] = newUnit(a, src)
		units[i].read(src)
	}
	for i, u := range units {
		if i > 0 && u.library && !units[i-1].library {
			a.next[text] += instructionBytes // a program that drops off the bottom must not land in it
		}
		u.layOut()
	}
	a.link()
	a.reader.AddTo(a.program)
	return a
}

func rank(src *source.File) int {
	if src.Library {
		return 1
	}
	return 0
}

func (a *assembler) errorf(l *line, t token, format string, args ...any) *source.Diagnostic {
	return locate(a.log.Errorf(l.at(t), format, args...), l)
}

// report places an error of the reader, if there is one.
func (a *assembler) report(l *line, t token, d *source.Diagnostic) {
	if d != nil {
		d.Pos = l.at(t)
		a.log.Add(locate(d, l))
	}
}

func (a *assembler) warnf(l *line, t token, format string, args ...any) *source.Diagnostic {
	return locate(a.log.Warnf(l.at(t), format, args...), l)
}

// locate moves a diagnostic about a macro's body to the macro's use, and keeps the body as a note.
func locate(d *source.Diagnostic, l *line) *source.Diagnostic {
	if l.call != nil {
		d.Notes = append(d.Notes, asm.InMacro(l.macro.name.text, d.Pos))
		d.Pos = l.origin()
	}
	return d
}
