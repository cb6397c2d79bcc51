package masm

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"perf/internal/guest/x86/isa"
	"perf/internal/source"
)

const only32Bits = "only 32-bit programs run here: start with INCLUDE Irvine32.inc"

func (a *assembler) refuse16Bits(at token) {
	a.abortAt(at, only32Bits, "this is a 16-bit DOS program")
}

func (a *assembler) refuse64Bits(at token) {
	a.abortAt(at, only32Bits, "this is a 64-bit program")
}

func is64BitRegister(key string) bool {
	rest, ok := strings.CutPrefix(key, "r")
	if _, narrower := registers["e"+rest]; ok && narrower {
		return true
	}
	switch strings.TrimRight(rest, "bwd") {
	case "8", "9", "10", "11", "12", "13", "14", "15":
		return ok
	}
	return false
}

// unexpected reports a token that does not fit, where wanted would.
func (a *assembler) unexpected(t token, wanted string) *source.Diagnostic {
	switch {
	case t.kind == endToken:
		return a.errorf(t, "the line ends where %s should follow", wanted)
	case t.kind == strayToken && isQuote(t.text[0]):
		return a.errorf(t, "this string has no closing %s", t.text[:1])
	case t.kind == strayToken:
		character, _ := utf8.DecodeRuneInString(source.Printable(t.text))
		if message, hint := source.Lookalike(character); message != "" {
			return a.errorf(t, "%s", message).WithHint("%s", hint)
		}
		return a.errorf(t, "the character %#U may appear only in strings and comments", character)
	}
	d := a.errorf(t, "expected %s, not %.40s", wanted, t.text)
	if t.key == "#" || t.key == "/" && strings.Contains(a.line.text, "//") {
		d.Hint = "a comment starts with a semicolon"
	}
	return d
}

// suggest adds the candidate that a name is likely a slip for.
func (a *assembler) suggest(d *source.Diagnostic, name string, candidates ...iter.Seq[string]) *source.Diagnostic {
	if a.log.Stopped() || a.passNumber == 1 && a.unsettled {
		return d // nobody will see it
	}
	return d.Suggest(name, candidates...)
}

func (a *assembler) unknownStatement(first, second token) *source.Diagnostic {
	switch s := a.find(first); {
	case first.kind != nameToken:
		d := a.unexpected(first, "an instruction, a directive or a label")
		if first.kind == stringToken || first.kind == numberToken {
			d.Hint = "to continue a list of data, end the line before with a comma or start this one with its type"
		}
		return d
	case absentMnemonics[first.key] || usesVectors(a.line):
		return a.errorf(first, "the instruction %s is not supported", first.text)
	case first.key == "section" || first.key == "global" || first.key == "bits":
		return a.errorf(first, "%s belongs to NASM, and this assembler reads MASM", first.text)
	case first.key == "proc" || first.key == "endp":
		return a.errorf(first, "%s needs the procedure's name before it", first.text).WithHint("write main %s", first.text)
	case s != nil && s.kind == macroSymbol:
		return a.errorf(first, "the macro %s is used before its definition", first.text).WithNote(s.pos, "move this above its first use")
	case s != nil && s.prototype != nil, a.externals[first.key] != nil:
		return a.errorf(first, "%s is a procedure, not an instruction", first.text).WithHint("write call %s", first.text)
	case a.section != nil && a.section.kind != codeSection && second.kind == nameToken && first.text[0] != '.':
		return a.suggest(a.errorf(second, "%s is not a type such as BYTE or DWORD", second.text), second.key, maps.Keys(primitiveTypes))
	}
	d := a.errorf(first, "%s is not an instruction, a directive or a macro", first.text)
	if include := a.includeDefining(first); include != "" {
		return d.WithHint("put INCLUDE %s at the top of the file", include)
	}
	if second.kind == endToken || isMnemonic(second.key) {
		d.Hint = "if it is a label, put a colon after it"
	}
	return a.suggest(d, first.key, isa.Mnemonics(), maps.Keys(directives), a.macroNames)
}

// usesVectors notices MMX, SSE and AVX by their registers.
func usesVectors(l line) bool {
	return slices.ContainsFunc(l.tokens, func(t token) bool {
		name := strings.TrimLeft(t.key, "xy")
		return len(name) == 3 && name[:2] == "mm" && isDigit(name[2])
	})
}

// includeDefining returns the built-in include that has a line starting with a name.
func (a *assembler) includeDefining(name token) string {
	found := ""
	for _, src := range a.library.Includes {
		if !a.log.Stopped() && strings.Contains(fold(src.Text), "\n"+name.key+" ") && (found == "" || src.Name < found) {
			found = src.Name
		}
	}
	return strings.Replace(found, "SmallWin", "Irvine32", 1)
}

func (a *assembler) macroNames(yield func(string) bool) {
	for _, s := range a.module.names {
		if (s.kind == macroSymbol || s.kind == textSymbol) && !yield(s.name) {
			return
		}
	}
}

func (a *assembler) reportUndefined(name token) {
	switch {
	case a.log.Stopped():
	case is64BitRegister(name.key):
		a.refuse64Bits(name)
	case name.key == "@data":
		a.errorf(name, "@data belongs to 16-bit DOS programs").WithHint("a 32-bit program does not set up DS: remove this line and the mov to ds")
	case name.key == "@b" || name.key == "@f":
		a.errorf(name, "there is no @@ label for %s to go to", name.text)
	case a.reportOutOfScope(name):
	case a.supplied[name.key] != nil:
		a.errorf(name, "%s is not declared", name.text).WithHint("put INCLUDE Irvine32.inc at the top of the file")
	case a.publics[name.key] != nil:
		a.errorf(name, "%s belongs to another file", name.text).WithHint("declare it in this one with PROTO or EXTERN")
	case strings.HasSuffix(name.key, "h") && len(name.key) > 1 && strings.Trim(name.key[:len(name.key)-1], "0123456789abcdef") == "":
		a.errorf(name, "%s is not defined", name.text).WithHint("a hexadecimal number starts with a digit: write 0%s", name.text)
	default:
		a.suggest(a.errorf(name, "%s is not defined", name.text), name.text, a.visibleNames, maps.Keys(registers))
	}
}

func (a *assembler) reportOutOfScope(name token) bool {
	var found *symbol
	for _, procedure := range slices.Sorted(maps.Keys(a.module.procs)) { // so that a tie goes the same way each time
		if s := a.module.procs[procedure][a.keyOf(name)]; s != nil && (found == nil || s.pos.Line < found.pos.Line) {
			found = s
		}
	}
	if found == nil {
		return false
	}
	d := a.errorf(name, "%s is known only inside another procedure", name.text).WithNote(found.pos, "it is defined here")
	if found.kind == labelSymbol {
		d.Hint = "to reach a label from outside its PROC, define it with two colons: " + found.name + "::"
	}
	return true
}

func (a *assembler) visibleNames(yield func(string) bool) {
	scopes := []scope{a.module.names}
	if a.proc != nil {
		scopes = append(scopes, a.proc.names)
	}
	for _, names := range scopes {
		for _, s := range names {
			if !strings.Contains(s.name, " ") && !yield(s.name) {
				return
			}
		}
	}
	for _, declared := range a.externals {
		if !yield(declared.name) {
			return
		}
	}
}
