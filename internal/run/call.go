package run

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/source"
)

// enter makes the call, and sets the registers, that the input asks for.
func (in Input) enter(s *guest.System) error {
	program := s.Config().Program
	if in.Call != "" {
		symbol, ok := program.Lookup(in.Call, false)
		if !ok {
			return fmt.Errorf("--call %s: the program has no such label%s", in.Call, suggestLabel(program, in.Call))
		}
		if _, err := s.Convention.Call(symbol.Address, nil); err != nil {
			return err
		}
	}
	for _, setting := range in.Set {
		name, text, _ := strings.Cut(setting, "=")
		reg, err := s.Register(name)
		if err != nil {
			return fmt.Errorf("--set %s: %w", setting, err)
		}
		value, ok := ParseValue(program, text)
		if !ok {
			return fmt.Errorf("--set %s: the value must be a label, or a number of 32 bits such as 45, -1 or 0x2d", setting)
		}
		s.Give(reg, s.Fit(reg, value))
	}
	return nil
}

func suggestLabel(program *asm.Program, name string) string {
	var labels []string
	for _, symbol := range program.Symbols {
		if !symbol.Library {
			labels = append(labels, symbol.Name)
		}
	}
	if closest := source.Closest(name, slices.Values(labels)); closest != "" {
		return "; did you mean " + closest + "?"
	}
	return ""
}

// ParseValue takes a label, or a number as any of our guests' assemblers would write it.
func ParseValue(program *asm.Program, text string) (uint32, bool) {
	if symbol, ok := program.Lookup(text, false); ok {
		return symbol.Address, true
	}
	digits, base := strings.TrimPrefix(strings.ToLower(text), "#"), 10
	for _, prefix := range []string{"0x", "x", "$"} {
		if rest, ok := strings.CutPrefix(digits, prefix); ok {
			digits, base = rest, 16
		}
	}
	if rest, ok := strings.CutSuffix(digits, "h"); ok {
		digits, base = rest, 16
	}
	n, err := strconv.ParseInt(digits, base, 64)
	return uint32(n), err == nil && n >= -1<<31 && n < 1<<32
}
