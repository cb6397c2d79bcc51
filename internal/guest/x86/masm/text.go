package masm

import (
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/sys/limits"
)

// predefinedText is what Microsoft's assembler defines for every module, where that does not vary from run to run.
var predefinedText = map[string]string{"@version": "1400", "@model": "7", "@wordsize": "4"}

func isBlank(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || text[0] == ';'
}

// expandText replaces text macros and calls of macro functions.
func (a *assembler) expandText(text string) string {
	l, _ := a.expandLine(a.line.with(text))
	return l.text
}

func (a *assembler) expandLine(l line) (expanded line, changed bool) {
	var out strings.Builder
	copied := 0
	for _, t := range l.tokens {
		if t.kind != nameToken || int(t.at) < copied {
			continue
		}
		replacement, rest, ok := a.replacement(t, l.text[t.end():])
		if !ok {
			continue
		}
		if !changed {
			copied, changed = int(l.tokens[0].at), true
		}
		out.WriteString(l.text[copied:t.at])
		out.WriteString(a.expandAgain(replacement))
		copied = len(l.text) - len(rest)
		a.checkText(out.Len())
	}
	if !changed {
		return l, false
	}
	a.spend(0, out.Len()+len(l.text))
	return l.with(out.String() + l.text[copied:]), true
}

func (a *assembler) expandAgain(text string) string {
	a.textDepth++
	if a.textDepth > limits.MacroDepth {
		a.abortOn(asm.MacrosTooDeep())
	}
	defer func() { a.textDepth-- }()
	a.spend(1, len(text))
	return a.expandText(text)
}

// replacement returns the text that a name stands for, and what follows its arguments if it takes any.
func (a *assembler) replacement(name token, after string) (text, rest string, ok bool) {
	s := a.find(name)
	if s != nil && s.defined != a.passNumber && !s.usedAbove {
		s = nil
	}
	if s != nil && s.kind == textSymbol {
		return s.text, after, true
	}
	if text, ok := predefinedText[name.key]; ok {
		return text, after, true
	}
	list, called := strings.CutPrefix(strings.TrimSpace(after), "(")
	builtIn := name.key[0] == '@' && name.key != "@textequ" && strings.HasSuffix(name.key, "str") && textDefinitions[name.key[1:]] != nil
	if !called || !builtIn && (s == nil || s.kind != macroSymbol || !s.macro.function) {
		return "", after, false
	}
	args, rest := a.arguments(list, true)
	if builtIn {
		return a.textFunction(name, name.key[1:], args), rest, true
	}
	return a.expand(name, s.macro, args), rest, true
}

// substituteInStrings serves the % that may start a line, which reaches even into strings and <literals>.
func (a *assembler) substituteInStrings(text string) string {
	return a.substitute(text, func(name string) (string, bool) {
		if s := a.known(token{text: name, key: fold(name), kind: nameToken}, textSymbol); s != nil {
			return s.text, true
		}
		return "", false
	})
}

func (a *assembler) literal(text string) (contents, rest string) {
	contents, rest, closed := cutLiteral(text)
	if !closed {
		panic(a.errorf(token{text: "<"}, "this < has no closing >"))
	}
	return contents, rest
}

// cutLiteral reads <text>, in which ! escapes the next character.
func cutLiteral(text string) (contents, rest string, closed bool) {
	var out strings.Builder
	for at, depth := 1, 1; at < len(text); at++ {
		switch c := text[at]; {
		case isQuote(c):
			if end, closed := scanString(text, at); closed && strings.Contains(text[end:], ">") {
				out.WriteString(text[at : end-1])
				at = end - 1
			}
		case c == '!' && at+1 < len(text):
			at++
		case c == '<':
			depth++
		case c == '>':
			depth--
			if depth == 0 {
				return out.String(), text[at+1:], true
			}
		}
		out.WriteByte(text[at])
	}
	return "", "", false
}

// arguments splits the arguments of a macro. Those of a function end at a parenthesis, and rest follows that.
func (a *assembler) arguments(text string, function bool) (args []string, rest string) {
	for {
		var arg string
		arg, text = a.argument(strings.TrimSpace(text), function)
		args = append(args, arg)
		switch {
		case strings.HasPrefix(text, ","):
			text = text[1:]
		case !function:
			return args, ""
		case strings.HasPrefix(text, ")"):
			return args, text[1:]
		default:
			panic(a.errorf(token{text: "("}, "this ( has no closing )"))
		}
	}
}

func (a *assembler) argument(text string, function bool) (arg, rest string) {
	var out []byte
	kept, depth := 0, 0 // blanks are trimmed only after the last literal
	text, computed := strings.CutPrefix(text, "%")
	for text != "" && text[0] != ';' && (depth > 0 || text[0] != ',' && (!function || text[0] != ')')) {
		length := 1
		switch c := text[0]; {
		case c == '<':
			var contents string
			contents, text = a.literal(text)
			out = append(out, contents...)
			kept = len(out)
			continue
		case isQuote(c):
			length, _ = scanString(text, 0)
		case c == '!' && len(text) > 1:
			text = text[1:]
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
		out, text = append(out, text[:length]...), text[length:]
	}
	arg = string(out[:kept]) + strings.TrimRight(string(out[kept:]), " \t")
	if computed {
		arg = a.computed(arg)
	}
	return arg, text
}

// computed is the % operator: a text macro's text, or an expression's digits.
func (a *assembler) computed(text string) string {
	text = strings.TrimSpace(text)
	if s := a.known(token{text: text, key: fold(text), kind: nameToken}, textSymbol); s != nil {
		var v value
		if !a.tryQuietly(func() { v = a.evaluate(text) }) || v.unknown || !v.isConstant() {
			return s.text
		}
	}
	return strconv.FormatInt(a.evaluateConstant(token{text: "%"}, text), a.radix)
}

// textItems reads a list of <literals>, text macros and %expressions.
func (a *assembler) textItems(text string) []string {
	var items []string
	for text = strings.TrimSpace(text); !isBlank(text); text = strings.TrimSpace(strings.TrimPrefix(text, ",")) {
		written := text[0] == '<' || text[0] == '%'
		var item string
		item, text = a.argument(text, false)
		if !written {
			item = a.expandText(item)
		}
		items = append(items, item)
	}
	return items
}

func (a *assembler) defineText(name token, p *parser) {
	function := p.previous()
	text := a.textFunction(function, function.key, a.textItems(p.rest()))
	if function.key == "instr" || function.key == "sizestr" {
		n, _ := strconv.ParseInt(text, 10, 64) // they give digits
		a.define(a.module.names, name, variableSymbol).value = constant(n)
		return
	}
	a.checkText(len(text))
	a.spend(0, len(text))
	a.define(a.module.names, name, textSymbol).text = text
}

func (a *assembler) textFunction(at token, function string, args []string) string {
	position := func(arg, within string) int {
		n := a.evaluateConstant(at, arg)
		if n < 0 || n > int64(len(within))+1 {
			panic(a.errorf(at, "%d lies outside the text", n))
		}
		return int(n)
	}
	switch {
	case function == "textequ" || function == "catstr":
		return strings.Join(args, "")
	case function == "sizestr" && len(args) == 1:
		return strconv.Itoa(len(args[0]))
	case function == "substr" && (len(args) == 2 || len(args) == 3):
		text := args[0][max(position(args[1], args[0]), 1)-1:]
		if len(args) == 3 {
			text = text[:min(position(args[2], text), len(text))]
		}
		return text
	case function == "instr" && (len(args) == 2 || len(args) == 3):
		start := 0
		within := args[len(args)-2]
		sought := args[len(args)-1]
		if len(args) == 3 && args[0] != "" {
			start = max(position(args[0], within), 1) - 1
		}
		if found := strings.Index(within[start:], sought); found >= 0 {
			return strconv.Itoa(start + found + 1)
		}
		return "0"
	}
	panic(a.errorf(at, "%s does not take %d arguments", at.text, len(args)))
}
