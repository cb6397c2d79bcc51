package assembler

import (
	"math"
	"slices"
	"strings"

	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
	"perf/internal/sys/lazy"
)

// warn points out what assembles in silence, but is hardly what was meant.
func (a *assembly) warn() {
	ended := false
	for _, s := range a.statements {
		if advice := a.strayWord(s); advice != "" && !a.labels[a.key(s.label)].used {
			a.warnf(s, s.label, "%s is not an instruction, so it becomes a label and does nothing", s.label.shown()).Hint = advice
		}
		if ended && s.size() > 0 && a.Dialect == PennSim {
			a.warnf(s, s.mnemonic, "PennSim does not stop at .END: this line and those after it are assembled too")
			ended = false
		}
		ended = ended || s.is(end)
		if len(s.operands) == 1 {
			a.warnOfOperand(s, s.operands[0])
		}
	}
}

var bareMnemonics = []string{"HALT", "RET", "GETC", "OUT", "PUTS", "PUTSP"}

// strayWord returns advice if a label is alone on its line and looks like an attempt at an instruction.
func (a *assembly) strayWord(s *statement) string {
	name := s.label.name
	if s.mnemonic.present() || s.broken || s.label.hasColon() || strings.ContainsAny(name, "0123456789_") {
		return ""
	}
	if slices.Contains([]string{"NOP", "PUTC", "RTS", "GETS", "NEWLN"}, name) {
		return missing[name]
	}
	return source.DidYouMean(source.Closest(name, slices.Values(bareMnemonics)))
}

var otherEscape = lazy.Regexp(`\\[abefrv\\]`)

func (a *assembly) warnOfOperand(s *statement, operand token) {
	decimal := operand.kind == number && isDigits(strings.TrimPrefix(operand.name, "#"), 10)
	switch value := operand.value; {
	case s.is(orig) && decimal && value > 0 && value%1000 == 0:
		a.warnf(s, operand, "%s is decimal, so this loads at x%04X", operand.shown(), uint16(value)).WithHint("write x%d", value)
	case s.form != nil && s.form.Op == isa.Trap && decimal && value >= 20 && value <= 25:
		a.warnf(s, operand, "%s is decimal, so this is trap x%02X, which has no routine", operand.shown(), value).WithHint("write x%d", value)
	case s.is(fill) && (value < math.MinInt16 || value > math.MaxUint16):
		a.warnf(s, operand, "%s does not fit in 16 bits, and becomes x%04X", operand.shown(), uint16(value))
	case s.is(blkw) && value < 0:
		a.warnf(s, operand, "a negative count reserves nothing, and gives every later label a wrong address")
	case s.is(stringz) && a.Dialect == PennSim && otherEscape().MatchString(operand.text):
		a.warnf(s, operand, "%s stays two characters", otherEscape().FindString(operand.text)).WithHint(`PennSim knows only \n, \t, \0 and \"`)
	}
}

// warnOfNoBreakSpace reports whether it did.
func (a *assembly) warnOfNoBreakSpace(s *statement, line string) bool {
	code := line[:strings.IndexAny(line+";", `;"`)]
	column := strings.IndexRune(source.Printable(code), source.NoBreakSpace) + 1
	if column > 0 {
		a.warnf(s, token{column: column}, "this is a no-break space, which %s would refuse", a.Tool).
			WithHint("pasted text often has them: type the line again")
	}
	return column > 0
}
