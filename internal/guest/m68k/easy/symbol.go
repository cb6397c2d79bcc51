package easy

import (
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
)

type kind uint8

const (
	label        kind = iota
	constant          // of EQU, or the library's
	variable          // of SET
	registerList      // of REG
)

type symbol struct {
	name  string
	kind  kind
	value int32
	pos   source.Pos
	above bool // this pass has met its definition
}

// qualified puts a local label, which starts with a dot, in the scope of the last global one.
func (a *assembler) qualified(name string) string {
	if strings.HasPrefix(name, ".") {
		return a.scope + name
	}
	return name
}

func (a *assembler) key(name string) string {
	const significant = 32
	return strings.ToUpper(a.qualified(name[:min(len(name), significant)]))
}

func (a *assembler) lookup(name string) *symbol { return a.symbols[a.key(name)] }

func (a *assembler) define(name string, k kind, value int32) {
	if name == "" {
		return
	}
	switch old := a.lookup(name); {
	case old != nil && old.above && (k != variable || old.kind != variable) && old.value != value:
		a.errorf("%s is already defined", name).WithNote(old.pos, "here")
	case old != nil && k == label && old.value != value && a.final && !a.log.Failed():
		a.errorf("%s moved between the passes: what lies above it must not depend on a symbol that is defined below", name).
			AsFatal()
	default:
		a.symbols[a.key(name)] = &symbol{a.qualified(name), k, value, a.pos, true}
	}
	if name[0] != '.' && !isGenerated(name) {
		a.scope = name
	}
}

func (a *assembler) defineLabel(name string) {
	k := label
	if a.beforeOffset != nil || isGenerated(name) {
		k = constant
	}
	a.define(name, k, int32(a.location))
}

// borrow defines the library's symbols that the user did not. They count as lying below.
func (a *assembler) borrow(library *asm.Program) {
	if library == nil {
		return
	}
	for _, s := range library.Symbols {
		if s.Global && a.lookup(s.Name) == nil {
			a.symbols[a.key(s.Name)] = &symbol{name: s.Name, kind: constant, value: int32(s.Address)}
		}
	}
}
