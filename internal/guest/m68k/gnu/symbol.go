package gnu

import (
	"strconv"
	"strings"

	"perf/internal/source"
)

type symbolKind uint8

const (
	undefined symbolKind = iota
	label
	equate
	common // space that the linker allots, unless some file defines the name
)

type symbol struct {
	name                string
	kind                symbolKind
	global, local, weak bool
	excused             bool // its definition was an error, which has been reported
	pos                 source.Pos
	unit                *unit

	location        // of a label
	solid    int    // of a label: what its section's counter read
	value    value  // of an equate
	space    extent // of a common

	binding *symbol // the definition that the linker found in another file

	// An equate is worked out once for each layout.
	memo       result
	memoErr    *source.Diagnostic
	memoEpoch  int
	evaluating bool
}

type extent struct{ size, alignment int64 }

// numeric is a label such as 1: that may be defined many times.
type numeric struct{ last, next *symbol }

// hidden reports whether a label is only the compiler's or the assembler's business.
func (s *symbol) hidden() bool {
	return strings.HasPrefix(s.name, ".L") || s.name == palmMark || s.name == "__gnu_compiled_c"
}

func (u *unit) symbol(name string) *symbol {
	if s := u.symbols[name]; s != nil {
		return s
	}
	return u.declare(&symbol{name: name, unit: u})
}

func (u *unit) declare(s *symbol) *symbol {
	u.symbols[s.name] = s
	u.declared = append(u.declared, s)
	return s
}

// definable returns the symbol to define under a name. Earlier uses of an equate keep its earlier value.
func (u *unit) definable(name phrase, redefine bool) (*symbol, *source.Diagnostic) {
	if !name.isName() {
		return nil, name.errorf("%q cannot be a name", name.text).
			WithHint("a name has letters, digits, _ and . and does not start with a digit")
	}
	s := u.symbol(name.text)
	switch {
	case s.kind == equate && redefine:
		s = u.declare(&symbol{name: s.name, unit: u, global: s.global, weak: s.weak})
	case s.kind != undefined:
		return nil, name.errorf("%s is already defined", s.name).WithNote(s.pos, "the first definition")
	}
	s.pos = u.site.at(name.column).pos
	return s, nil
}

func (u *unit) defineLabel(name phrase) *source.Diagnostic {
	if isDigit(name.text[0]) {
		if n, err := strconv.ParseInt(name.text, 10, 64); err == nil {
			labels := u.numeric(n)
			labels.last, labels.next = u.mark(u.forward(n)), nil
			return nil
		}
		if strings.HasSuffix(name.text, "$") {
			return name.errorf("GNU as has no labels like %s", name.text).WithHint("write 1: and refer to it as 1b (back) or 1f (forward)")
		}
	}
	if s := u.symbols[name.text]; s != nil && s.kind == label && s.location == u.here() {
		return nil // saying it twice in one place is allowed
	}
	s, err := u.definable(name, true)
	if err != nil {
		return err
	}
	u.noteLabelOfC(u.mark(s))
	return nil
}

// mark makes s a label of the current place.
func (u *unit) mark(s *symbol) *symbol {
	s.kind = label
	s.location = u.here()
	s.solid = u.current.section.solid
	return s
}

func (u *unit) numeric(n int64) *numeric {
	if u.numbered[n] == nil {
		u.numbered[n] = &numeric{}
	}
	return u.numbered[n]
}

// forward returns the next label of a number.
func (u *unit) forward(n int64) *symbol {
	labels := u.numeric(n)
	if labels.next == nil {
		labels.next = &symbol{name: strconv.FormatInt(n, 10) + "f", unit: u}
	}
	return labels.next
}

func (u *unit) assign(name, expression phrase, redefine bool) *source.Diagnostic {
	if name.text == "." {
		return u.org(expression)
	}
	v, err := u.expression(expression)
	if err != nil {
		v = value{number: 1} // so that its uses are not errors too
	}
	s, nameErr := u.definable(name, redefine)
	if nameErr != nil {
		return nameErr
	}
	if direct := anchor(v); direct.symbol != nil {
		v = direct // so that x = x+2, repeated, makes no chain
	}
	s.kind, s.value = equate, v
	return err
}

func setSymbol(redefine bool) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		name, expression, found := arguments.cutComma()
		if !found {
			return arguments.errorf("expected a name, a comma and a value").WithHint("as in .equ SIZE, 4")
		}
		return u.assign(name, expression, redefine)
	}
}

// eachSymbol makes a directive that changes every symbol it lists.
func eachSymbol(change func(*symbol)) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		for name := range arguments.items {
			if !name.isName() {
				return name.errorf("expected a name, not %q", name.text)
			}
			change(u.symbol(name.text))
		}
		return nil
	}
}

// reserve is .comm and .lcomm: a name, a size and perhaps an alignment.
func reserve(local bool) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		name, rest, _ := arguments.cutComma()
		var space extent
		if err := u.constants(rest, 1, &space.size, &space.alignment); err != nil {
			return err
		}
		if space.size < 0 {
			return rest.errorf("a size cannot be negative")
		}
		if s := u.symbols[name.text]; s != nil && s.kind == common {
			return nil
		}
		s, err := u.definable(name, false)
		if err != nil {
			return err
		}
		if space.alignment == 0 {
			space.alignment = naturalAlignment(space.size)
		}
		if err := checkAlignment(space.alignment, rest); err != nil {
			return err
		}
		u.noteLabelOfC(s)
		if local || s.local {
			return u.allot(cursor{u.named[".bss"], 1}, s, space) // after what the file itself puts there
		}
		s.kind = common
		s.global = true
		s.space = space
		return nil
	}
}

func naturalAlignment(size int64) int64 {
	alignment := int64(8)
	for alignment > max(size, 1) {
		alignment /= 2
	}
	return alignment
}

// allot gives a symbol zeroed space.
func (u *unit) allot(in cursor, s *symbol, space extent) *source.Diagnostic {
	defer func(before cursor) { u.current = before }(u.current)
	u.current, u.site = in, site{pos: s.pos}
	u.align(&padding{boundary: space.alignment})
	u.mark(s)
	return u.repeatBytes([]byte{0}, space.size)
}
