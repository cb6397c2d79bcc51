package rules

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"perf/internal/analysis/flow"
	"perf/internal/analysis/rewrite"
	"perf/internal/guest/m68k/encode"
)

// EASy68K is the 68000's rules, for sources in EASy68K's syntax.
var EASy68K = func() *rewrite.Rules {
	g := *GNU
	g.Disassembly = GNU.Layout
	g.IsInstruction = isEasyInstruction
	g.Service = easyService
	g.Layout = &flow.Layout{
		Margin:   regexp.MustCompile(`^(\s*[\w.][\w$]*:|[\w.][\w$]*(\s|$))?\s*`).FindString,
		Comments: []string{";", "*"}, Colon: ":", Hex: "$", Local: ".", Fields: easyFields, Spell: easySpelling,
	}
	return &g
}()

var (
	easyMnemonic = regexp.MustCompile(`^([a-z]+)(\.[bwls])?$`)
	easyAlias    = regexp.MustCompile(`^(dbra|(b|db|s)(hs|lo))$`)
	mnemonics    = slices.Collect(encode.Mnemonics())

	// A blank ends the operands, unless it is quoted or beside a comma.
	easyInstruction = regexp.MustCompile(`^(?i:(illegal|nop|reset|rte|rtr|rts|trapv)\b|[^\s;]*\s*('[^']*'|\s*,\s*|[^\s;])*)`)

	gnuSpelling = regexp.MustCompile(`%([ad][0-7]|sp)\b|#0x[0-9a-f]+|#'[^']*'`)
)

func isEasyInstruction(mnemonic string) bool {
	parts := easyMnemonic.FindStringSubmatch(mnemonic)
	return parts != nil && (slices.Contains(mnemonics, parts[1]) || easyAlias.MatchString(parts[1]))
}

func easyFields(text string) int { return len(easyInstruction.FindString(text)) }

func easySpelling(text string, capitals bool) string {
	return gnuSpelling.ReplaceAllStringFunc(text, func(word string) string {
		if strings.HasPrefix(word, "#'") {
			return word
		}
		word = strings.Replace(strings.TrimPrefix(word, "%"), "0x", "$", 1)
		if capitals {
			return strings.ToUpper(word)
		}
		return word
	})
}

// easyService goes by the machine code, since tasks are often called in macros.
// A halt reads every register: the simulator shows them, and many programs leave their answer there.
func easyService(s *flow.Statement) (flow.Service, bool) {
	const trapOpcode, stop, simhalt = 0x4e40, 0x4e72, 0xffff
	service, _ := trap(s)
	service.Among = s.Size > 1
	return service, slices.ContainsFunc(s.Encodings(), func(bytes []byte) bool {
		opcode := binary.BigEndian.Uint16(bytes)
		return opcode&^15 == trapOpcode || opcode == stop || opcode == simhalt
	})
}
