package assembler

import (
	"slices"

	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
)

// Recognize counts the lines that can only be LC-3 code.
func Recognize(src *source.File) int {
	if src.Object {
		return 1
	}
	count := 0
	for _, line := range src.Lines() {
		tokens := scanPennSim(line)
		if len(tokens) > 0 && !PennSim.isMnemonic(tokens[0]) {
			tokens = tokens[1:]
		}
		if len(tokens) > 0 && PennSim.isMnemonic(tokens[0]) && isOurs(tokens[0].name, tokens[1:]) {
			count++
		}
	}
	return count
}

const registers = 8

// isOurs leaves out what other guests write too: RET, JSR and .END; GNU's .fill; IN and OUT with operands.
func isOurs(name string, operands []token) bool {
	switch name {
	case orig, blkw, stringz:
		return true
	case fill:
		return len(operands) == 1 && operands[0].name != "" && (operands[0].name[0] == 'X' || operands[0].name[0] == '#')
	case end, "BR":
		return false
	}
	form := PennSim.forms[name][0]
	return form.Op == isa.Branch || form.Op == isa.Trap && len(form.Fields)+len(operands) == 0 ||
		slices.ContainsFunc(operands, func(t token) bool { return t.kind == register && t.value < registers })
}
