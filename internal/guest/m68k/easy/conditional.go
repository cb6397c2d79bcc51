package easy

import (
	"strings"
)

var comparisons = map[string]func(int32) bool{
	"ifeq": func(n int32) bool { return n == 0 }, "ifne": func(n int32) bool { return n != 0 },
	"iflt": func(n int32) bool { return n < 0 }, "ifle": func(n int32) bool { return n <= 0 },
	"ifgt": func(n int32) bool { return n > 0 }, "ifge": func(n int32) bool { return n >= 0 },
}

func opensConditional(operation string) bool {
	return comparisons[operation] != nil || operation == "ifc" || operation == "ifnc" || operation == "ifarg"
}

// conditional deals with conditional assembly, and reports whether that leaves nothing of the line to do.
func (a *assembler) conditional(l line) bool {
	open := len(a.conditions)
	on := open == 0 || a.conditions[open-1]
	switch {
	case a.motorola && a.motorolaConditional(l, on):
	case l.operation == "endc" && open == 0:
		a.errorf("this ENDC closes nothing")
	case l.operation == "endc":
		a.conditions = a.conditions[:open-1]
	case opensConditional(l.operation):
		a.conditions = append(a.conditions, on && a.holds(l))
	default:
		return !on
	}
	return true
}

func (a *assembler) holds(l line) bool {
	switch l.operation {
	case "ifc", "ifnc":
		texts := append(macroArguments(l.rest), "", "")
		return strings.EqualFold(texts[0], texts[1]) == (l.operation == "ifc")
	case "ifarg":
		if len(a.expansions) == 0 {
			a.errorf("IFARG is outside any macro")
			return false
		}
		n, arguments := int(a.knownOperand(l)), a.expansions[len(a.expansions)-1].arguments
		return 1 <= n && n <= len(arguments) && arguments[n-1] != ""
	}
	return comparisons[l.operation](a.knownOperand(l))
}
