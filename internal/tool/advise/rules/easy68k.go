package rules

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"perf/internal/guest/m68k/encode"
	"perf/internal/tool/advise/code"
)

// easy68k is the 68000's rules, for sources in EASy68K's syntax.
var easy68k = func() *Guest {
	g := *m68k
	g.Disassembly, g.IsInstruction, g.Service = m68k.Layout, isEasyInstruction, easyService
	g.Layout = &code.Layout{
		Margin:   regexp.MustCompile(`^(\s*[\w.][\w$]*:|[\w.][\w$]*(\s|$))?\s*`).FindString,
		Comments: []string{";", "*"}, Colon: ":", Hex: "$", Local: ".", Fields: easyFields, Spell: easySpelling,
	}
	return &g
}()

var (
	easyMnemonic = regexp.MustCompile(`^([a-z]+)(\.[bwls])?$`)
	easyAlias    = regexp.MustCompile(`^(dbra|(b|db|s)(hs|lo))$`)
	mnemonics68k = slices.Collect(encode.Mnemonics())

	// A blank ends the operands, unless it is quoted or beside a comma.
	easyInstruction = regexp.MustCompile(`^(?i:(illegal|nop|reset|rte|rtr|rts|trapv)\b|[^\s;]*\s*('[^']*'|\s*,\s*|[^\s;])*)`)

	gnuSpelling = regexp.MustCompile(`%([ad][0-7]|sp)\b|#0x[0-9a-f]+|#'[^']*'`)
)

func isEasyInstruction(mnemonic string) bool {
	parts := easyMnemonic.FindStringSubmatch(mnemonic)
	return parts != nil && (slices.Contains(mnemonics68k, parts[1]) || easyAlias.MatchString(parts[1]))
}

func easyFields(text string) int { return len(easyInstruction.FindString(text)) }

func easySpelling(text string, capitals bool) string {
	return gnuSpelling.ReplaceAllStringFunc(text, func(word string) string {
		if strings.HasPrefix(word, "#'") {
			return word
		}
		if word = strings.Replace(strings.TrimPrefix(word, "%"), "0x", "$", 1); capitals {
			return strings.ToUpper(word)
		}
		return word
	})
}

// easyService goes by the machine code, since tasks are often called in macros.
// A halt reads every register: the simulator shows them, and many programs leave their answer there.
func easyService(s *code.Statement) (code.Service, bool) {
	const trap, stop, simhalt = 0x4e40, 0x4e72, 0xffff
	service, _ := trap68k(s)
	service.Among = s.Size > 1
	return service, slices.ContainsFunc(s.Encodings(), func(bytes []byte) bool {
		opcode := binary.BigEndian.Uint16(bytes)
		return opcode&^15 == trap || opcode == stop || opcode == simhalt
	})
}
