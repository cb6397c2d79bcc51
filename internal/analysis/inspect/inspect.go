// Package inspect shows a machine's code and data as its programmer wrote them: by label, and in the declared type.
package inspect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/source"
)

// Inspector looks at one machine. Addresses are in the guest's unit, and sizes in bytes.
type Inspector struct {
	system    *guest.System
	guest     guest.Guest
	program   *asm.Program
	unit      uint32
	notation  guest.Notation
	addresses *regexp.Regexp
	labels    []asm.Symbol // by address, with the best name for each
	variables []Variable   // made on demand
}

// New makes an inspector.
func New(g guest.Guest, system *guest.System) *Inspector {
	config := system.Config()
	i := &Inspector{system: system, guest: g, program: config.Program, unit: config.Unit, notation: g.Info().Notation}
	i.addresses = regexp.MustCompile(cmp.Or(i.notation.Address, `\b0x([0-9a-f]+)\b`))
	i.labels = slices.Clone(i.program.Symbols)
	slices.SortStableFunc(i.labels, func(x, y asm.Symbol) int {
		return cmp.Or(cmp.Compare(x.Address, y.Address), cmp.Compare(rank(x), rank(y)))
	})
	i.labels = slices.CompactFunc(i.labels, func(x, y asm.Symbol) bool { return x.Address == y.Address })
	if i.notation.CodeBytes == 0 {
		i.notation.CodeBytes = i.usualCodeBytes()
	}
	return i
}

// rank puts the better of two names for an address first.
func rank(symbol asm.Symbol) int {
	switch {
	case symbol.Global:
		return 0
	case !symbol.Library:
		return 1
	}
	return 2
}

func (i *Inspector) usualCodeBytes() int {
	word := uint32(i.system.Convention.WordBytes)
	if slices.ContainsFunc(i.program.Spans, func(s asm.Span) bool { return s.Code && s.Size*i.unit%word != 0 }) {
		return 1
	}
	return int(word)
}

// Bytes returns some memory, or nil if there is none. They are the guest's own.
func (i *Inspector) Bytes(address uint32, size int) []byte {
	return i.system.Peek(i.system.OnBus(address*i.unit), uint32(size))
}

// Hex writes a number of so many bytes as the guest's tools do.
func (i *Inspector) Hex(value uint64, size int) string {
	return fmt.Sprintf(cmp.Or(i.notation.Hex, "0x%0*x"), 2*size, value)
}

// Address writes an address as a number.
func (i *Inspector) Address(address uint32) string {
	return i.Hex(uint64(address), int(i.system.Convention.WordBytes))
}

// labelBefore returns the position of the last label at or before an address, or -1.
func (i *Inspector) labelBefore(address uint32) int {
	return sort.Search(len(i.labels), func(n int) bool { return i.labels[n].Address > address }) - 1
}

// Label returns the label of exactly this address, or "".
func (i *Inspector) Label(address uint32) string {
	if n := i.labelBefore(address); n >= 0 && i.labels[n].Address == address {
		return source.Printable(i.labels[n].Name)
	}
	return ""
}

// Name returns an address as a label and an offset, such as board+8, or "" if it is no part of the program.
func (i *Inspector) Name(address uint32) string {
	n := i.labelBefore(address)
	if n < 0 {
		return ""
	}
	label := i.labels[n]
	if label.Address == address {
		return source.Printable(label.Name)
	}
	if section, ok := i.sectionAt(label.Address); !ok || address >= i.end(section) {
		return ""
	}
	return fmt.Sprintf("%s+%d", source.Printable(label.Name), address-label.Address)
}

func (i *Inspector) end(section asm.Section) uint32 {
	return section.Address + uint32(len(section.Bytes))/i.unit
}

func (i *Inspector) sectionAt(address uint32) (asm.Section, bool) {
	for _, section := range slices.Backward(i.program.Sections) {
		if section.Address <= address && address < i.end(section) {
			return section, true
		}
	}
	return asm.Section{}, false
}

// leastPointer keeps small numbers from being shown as the labels of a program that starts at 0.
const leastPointer = 0x100

// Instruction disassembles the code from one address up to another, with labels in place of addresses.
func (i *Inspector) Instruction(address, next uint32) string {
	code := i.Bytes(address, int((next-address)*i.unit))
	if len(code) == 0 {
		return ""
	}
	return i.addresses.ReplaceAllStringFunc(i.guest.Disassemble(code, address), func(match string) string {
		number, err := strconv.ParseUint(i.addresses.FindStringSubmatch(match)[1], 16, 32)
		if err != nil || number < leastPointer {
			return match
		}
		return cmp.Or(i.Label(uint32(number)), match)
	})
}

// Code writes the machine code from one address up to another in hexadecimal, in words if the guest has them.
func (i *Inspector) Code(address, next uint32) string {
	var text strings.Builder
	for word := range slices.Chunk(i.Bytes(address, int((next-address)*i.unit)), i.notation.CodeBytes) {
		fmt.Fprintf(&text, "%0*x", 2*len(word), i.system.Decode(word))
	}
	return text.String()
}
