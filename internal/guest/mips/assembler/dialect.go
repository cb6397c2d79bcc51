package assembler

import (
	"maps"
	"strconv"
	"strings"
	"sync"

	"perf/internal/guest/mars"
	"perf/internal/guest/mips/isa"
)

// dialect is a tool's language, with the recipes for its forms.
type dialect struct {
	*mars.Dialect
	forms formTable
}

var marsDialect = sync.OnceValue(func() *dialect {
	return newDialect("mars", "MARS", marsForms(), mars.FamilyDirectives(), false)
})

func newDialect(name, tool string, forms formTable, directives map[string]mars.Directive, spim bool) *dialect {
	maps.Copy(directives, map[string]mars.Directive{
		".ktext": mars.SwitchTo(mars.KernelText), ".kdata": mars.SwitchTo(mars.KernelData),
		".asciiz": mars.List(mars.String), ".align": mars.Align, ".set": mars.Unsupported,
	})
	words := lexicon{spim}
	return &dialect{forms: forms, Dialect: &mars.Dialect{
		Name: name, Tool: tool, Marks: "+-:()", Directives: directives, Forms: mars.Shapes(forms),
		Reserved: words.register, Integer: words.integer, Unquote: mars.Unquote,
		Unix: spim, OpenStrings: true, Wording: words.wording(),
	}}
}

// lexicon reads registers and numbers.
type lexicon struct{ spim bool }

var generalRegisters = func() map[string]uint32 {
	numbers := map[string]uint32{}
	for r := range isa.HI {
		numbers[r.String()] = uint32(r)
	}
	return numbers
}()

func (l lexicon) register(word string) (mars.Bank, uint32) {
	if l.spim && word == "$s8" {
		word = "$fp"
	}
	if number, ok := generalRegisters[word]; ok {
		return mars.General, number
	}
	if number, ok := l.numberedRegister(word, "$"); ok {
		return mars.General, number
	}
	if number, ok := l.numberedRegister(word, "$f"); ok {
		return mars.Float, number
	}
	return 0, 0
}

func (l lexicon) numberedRegister(word, prefix string) (uint32, bool) {
	digits, found := strings.CutPrefix(word, prefix)
	if !found || digits == "" {
		return 0, found && !l.spim // to MARS, no digits are 0
	}
	number, ok := l.integer(digits)
	return number, ok && number < 32
}

// integer reads what Java's Integer.decode does and, failing that, unsigned numbers.
func (l lexicon) integer(word string) (uint32, bool) {
	sign, digits := mars.CutSign(word)
	base := 10
	switch {
	case digits == "":
		return 0, false
	case strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X"):
		base, digits = 16, digits[2:]
	case digits[0] == '0' && !l.spim:
		base = 8
	}
	if value, err := strconv.ParseInt(sign+digits, base, 32); err == nil {
		return uint32(value), true
	}
	if sign != "" {
		return 0, false
	}
	if base == 16 {
		value, err := strconv.ParseUint(digits, 16, 32)
		return uint32(value), err == nil && len(digits) == 8
	}
	var value uint32 // wraps around
	for _, digit := range []byte(digits) {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		value = value*10 + uint32(digit-'0')
	}
	return value, true
}
