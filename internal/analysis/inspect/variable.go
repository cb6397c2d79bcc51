package inspect

import (
	"cmp"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/source"
)

// Variable is labelled data.
type Variable struct {
	Name    string
	Address uint32
	Type    guest.DataType
	Count   int // of its elements, up to the next label
}

// Variables returns the user's, by address.
func (i *Inspector) Variables() []Variable {
	if i.variables != nil {
		return i.variables
	}
	i.variables = []Variable{}
	for _, symbol := range i.program.Symbols {
		if variable, isData := i.variable(symbol); isData && !symbol.Library {
			i.variables = append(i.variables, variable)
		}
	}
	slices.SortStableFunc(i.variables, func(x, y Variable) int { return cmp.Compare(x.Address, y.Address) })
	return i.variables
}

// Variable returns what lies at any label. If that is not data, it is one word.
func (i *Inspector) Variable(label string) (Variable, bool) {
	symbol, ok := i.program.Lookup(label, false)
	if !ok {
		symbol, ok = i.program.Lookup(label, true)
	}
	variable, _ := i.variable(symbol)
	return variable, ok
}

func (i *Inspector) variable(symbol asm.Symbol) (v Variable, isData bool) {
	word := int(i.system.Convention.WordBytes)
	v = Variable{source.Printable(symbol.Name), symbol.Address, guest.DataType{Size: word, Form: guest.Hex}, 1}
	if span, ok := i.program.SpanAt(symbol.Address); ok && span.Code {
		return v, false
	}
	declared, isDeclared := i.declaredType(symbol.Pos)
	size := int(i.extent(symbol.Address, isDeclared) * i.unit)
	if size == 0 && !isDeclared || i.Bytes(symbol.Address, 1) == nil {
		return v, false
	}
	v.Type = guest.DataType{Size: declared.Size, Form: cmp.Or(declared.Form, guest.Signed)}
	if declared.Size == 0 {
		v.Type.Size = i.guessSize(symbol.Address, size, isDeclared)
	}
	v.Count = max(size/v.Type.Size, 1)
	return v, true
}

// guessSize is for room that is only reserved, which most often holds words, and for C, whose types we are not told.
// A compiler writes each element that has a value by itself.
func (i *Inspector) guessSize(address uint32, size int, reserved bool) int {
	element := int(i.system.Convention.WordBytes)
	if span, ok := i.program.SpanAt(address); ok && !reserved && int(span.Size*i.unit) < element {
		element = int(span.Size * i.unit)
	}
	for element > int(i.unit) && (size%element != 0 || int(address*i.unit)%min(element, 2) != 0) {
		element /= 2
	}
	return element
}

// extent returns the addresses from a label to the next label, the next instruction or the end of its section.
func (i *Inspector) extent(address uint32, isDeclared bool) uint32 {
	section, loaded := i.sectionAt(address)
	next := i.labelBefore(address) + 1
	var end uint32
	switch {
	case loaded && next < len(i.labels):
		end = min(i.end(section), i.labels[next].Address)
	case loaded:
		end = i.end(section)
	case isDeclared && next < len(i.labels): // some assemblers load nothing where room is reserved
		end = i.labels[next].Address
	case isDeclared:
		span, _ := i.program.SpanAt(address)
		end = max(span.End(), address)
	default:
		return 0
	}
	first, _ := slices.BinarySearchFunc(i.program.Spans, address, func(s asm.Span, at uint32) int { return cmp.Compare(s.Address, at) })
	dataEnd := end
	for _, span := range i.program.Spans[first:] {
		if span.Address >= end || span.Code || span.Padding {
			return min(dataEnd, span.Address, end) - address
		}
		dataEnd = span.End()
	}
	return min(dataEnd, end) - address
}

// declaredType finds the directive that follows a label, past such as only align or export it.
func (i *Inspector) declaredType(label source.Pos) (guest.DataType, bool) {
	const farthest = 20 // lines
	listing := i.program.Listing(label.Source)
	if listing == nil {
		return guest.DataType{}, false
	}
	for line := label.Line; line < label.Line+farthest; line++ {
		for _, statement := range listing.StatementsOn(line) {
			if statement.Kind == asm.Instruction || statement.Kind == asm.MacroUse {
				return guest.DataType{}, false
			}
			if t, ok := i.typeOf(statement); ok {
				return t, true
			}
			if len(statement.Labels) > 0 && statement.Mnemonic.Text != "" { // a structure, say
				return guest.DataType{}, false
			}
		}
	}
	return guest.DataType{}, false
}

func (i *Inspector) typeOf(statement asm.Statement) (guest.DataType, bool) {
	name := strings.ToLower(statement.Mnemonic.Text)
	t, ok := i.notation.Directives[name]
	if !ok {
		t, ok = guest.UsualDirectives[name]
	}
	isQuoted := func(operand asm.Field) bool { return strings.IndexAny(operand.Text, `"'`) == 0 }
	if t.Size == 1 && slices.ContainsFunc(statement.Operands, isQuoted) {
		t.Form = guest.Character
	}
	return t, ok
}
