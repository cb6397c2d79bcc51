package gnu

import (
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
)

// settings are fixed before a file is read.
type settings struct {
	source *source.File
	lines  LineMap
	palm   bool

	// notRegisters holds names such as d0 that the file defines, and so cannot be registers without their %.
	notRegisters map[string]bool
}

// unit is one file being assembled, with all that it includes.
type unit struct {
	settings
	log    *source.Log
	reader *asm.Reader

	symbols  map[string]*symbol
	declared []*symbol          // every named symbol, in order of first mention
	numbered map[int64]*numeric // 1:, 2:
	bareUsed map[string]bool    // registers written without %
	epoch    int                // changes whenever addresses do

	sections []*section
	named    map[string]*section
	current  cursor
	previous cursor
	pushed   []cursor
	fixups   []fixup
	spans    []span

	macros     map[string]*macro
	expansions int
	conditions []condition
	frame      *frame
	statements int
	site       site // of the statement in hand
	debug      debugLines
	operands   []operand // reused by every instruction

	grammar grammar

	ended bool // by .end
}

// assembleUnit reads a file and sizes its code.
func assembleUnit(s settings, reader *asm.Reader, log *source.Log) *unit {
	logBefore, readerBefore := *log, *reader
	u := readUnit(s, reader, log)
	if clashes := u.registersDefined(); len(clashes) > 0 {
		s.notRegisters = clashes
		*log = logBefore
		*reader = readerBefore
		u = readUnit(s, reader, log)
	}
	u.relax(u.sections...)
	return u
}

func readUnit(s settings, reader *asm.Reader, log *source.Log) *unit {
	u := &unit{
		settings: s, log: log, reader: reader,
		symbols: map[string]*symbol{}, numbered: map[int64]*numeric{}, bareUsed: map[string]bool{},
		named: map[string]*section{}, macros: map[string]*macro{}, grammar: grammar{},
	}
	for _, name := range []string{".text", ".data", ".bss"} {
		u.section(name, "").alignment = sectionAlignment
	}
	u.current = cursor{section: u.sections[0]}
	u.previous = u.current
	u.readFile(&frame{statements: split(s.source, log), source: s.source})
	if len(u.conditions) > 0 && !u.log.Stopped() {
		u.report(u.conditions[len(u.conditions)-1].site, errorf("this .if has no .endif"))
	}
	return u
}

// registersDefined returns the names that look like registers and are symbols, if one was mistaken.
func (u *unit) registersDefined() map[string]bool {
	mistaken := false
	for name := range u.bareUsed {
		mistaken = mistaken || u.defines(name)
	}
	if !mistaken {
		return nil
	}
	names := map[string]bool{}
	for name := range u.symbols {
		if _, ok := findRegister(name); ok && u.defines(name) {
			names[name] = true
		}
	}
	return names
}

func (u *unit) defines(name string) bool {
	s := u.symbols[name]
	return s != nil && (s.kind != undefined || s.global)
}

// frame is a list of statements being read: a file, or one expansion of a macro or a repeat.
type frame struct {
	statements []statement
	next       int
	source     *source.File // that includes are relative to
	macro      string       // the innermost macro being expanded
	use        source.Pos   // of the outermost macro
	rewritten  bool         // columns no longer match the source
	exited     bool         // by .exitm
	parent     *frame
}

// child makes a frame for statements that the one in hand brings in.
func (f *frame) child(statements []statement) *frame {
	child := *f
	child.statements = statements
	child.next = 0
	child.parent = f
	return &child
}

func (u *unit) run(f *frame) {
	u.frame = f
	for f.next < len(f.statements) && !f.exited && !u.ended && !u.log.Stopped() {
		s := &f.statements[f.next]
		f.next++
		here := u.locate(s).at(skipLabels(s.phrase).column)
		u.statements++
		here.order = u.statements
		u.site = here
		if err := u.statement(s); err != nil {
			if s.cutByBar {
				err = err.WithHint("in GNU as, | starts a comment even here: to join separate bits, use +")
			}
			u.report(here, err)
		}
	}
	u.frame = f.parent
}

func (u *unit) statement(s *statement) *source.Diagnostic {
	if u.skipping() {
		return u.skip(s.phrase)
	}
	rest := s.phrase
	for {
		name, after, ok := cutLabel(rest)
		if !ok {
			break
		}
		if err := u.defineLabel(name); err != nil {
			u.report(u.site, err)
		}
		rest = after
	}
	if rest.text == "" {
		return nil
	}
	if s.stray != 0 {
		return strayCharacter(s.stray)
	}
	word, arguments := rest.cutName()
	if value, ok := arguments.cutPrefix("="); ok && word.text != "" {
		value, _ = value.cutPrefix("=")
		return u.assign(word, value, true)
	}
	name := strings.ToLower(word.text)
	if directive, ok := directives[name]; ok {
		return directive(u, arguments)
	}
	if macro, ok := u.macros[name]; ok {
		return u.expandMacro(macro, arguments)
	}
	if spelling, ok := findSpelling(name); ok {
		return u.instruction(spelling, arguments)
	}
	if directive, ok := directives[dotless[name]]; ok {
		return directive(u, arguments)
	}
	if strings.HasPrefix(name, ".cfi_") {
		return nil
	}
	return u.unknownWord(word, arguments)
}
