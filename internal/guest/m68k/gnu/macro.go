package gnu

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"perf/internal/source"
)

type macro struct {
	name       string
	pos        source.Pos
	parameters []parameter
	body       []statement
}

type parameter struct {
	name, preset     string
	required, vararg bool
}

// cutBlock takes the statements up to the closer that matches the directive in hand.
func (u *unit) cutBlock(closer string, openers ...string) ([]statement, *source.Diagnostic) {
	f := u.frame
	start, depth := f.next, 1
	for ; f.next < len(f.statements); f.next++ {
		s := f.statements[f.next]
		word, _ := skipLabels(s.phrase).cutName()
		if name := strings.ToLower(word.text); slices.Contains(openers, name) {
			depth++
		} else if name == closer {
			depth--
		}
		if depth == 0 {
			body := f.statements[start:f.next:f.next]
			f.next++
			s.phrase = s.slice(0, word.column-s.column)
			if s.text != "" {
				body = append(body, s) // labels before the closer belong to the block
			}
			return body, nil
		}
	}
	return nil, errorf("this %s has no %s", openers[0], closer).AsFatal()
}

func skipLabels(p phrase) phrase {
	for {
		_, rest, ok := cutLabel(p)
		if !ok {
			return p
		}
		p = rest
	}
}

func (u *unit) defineMacro(arguments phrase) *source.Diagnostic {
	body, err := u.cutBlock(".endm", ".macro")
	if err != nil {
		return err
	}
	name, rest := arguments.cutName()
	if !name.isName() {
		return arguments.errorf("the macro's name is missing").WithHint("as in .macro push register")
	}
	m := &macro{name: name.text, pos: u.site.pos, body: body}
	key := strings.ToLower(name.text)
	if first := u.macros[key]; first != nil {
		return name.errorf("the macro %s is already defined", name.text).WithNote(first.pos, "the first definition")
	}
	rest, _ = rest.cutPrefix(",")
	for item := range splitArguments(rest) {
		declaration, preset, _ := strings.Cut(item.text, "=")
		name, qualifier, _ := strings.Cut(declaration, ":")
		p := parameter{strings.TrimSpace(name), argumentText(preset), qualifier == "req", qualifier == "vararg"}
		if !(phrase{text: p.name}).isName() {
			return item.errorf("%q cannot be a parameter's name", p.name)
		}
		m.parameters = append(m.parameters, p)
	}
	u.macros[key] = m
	u.grammar[key] = true
	u.reader.DefineMacro(m.name, m.pos)
	return nil
}

// bind gives each parameter its text.
func (m *macro) bind(arguments phrase) (map[string]string, *source.Diagnostic) {
	bound := make(map[string]string, len(m.parameters))
	for _, p := range m.parameters {
		bound[p.name] = ""
	}
	next := 0
	for item := range splitArguments(arguments) {
		name, rest := item.cutName()
		if text, ok := rest.cutPrefix("="); ok && name.isName() && !strings.HasPrefix(text.text, "=") {
			if _, ok := bound[name.text]; !ok {
				return nil, item.errorf("the macro %s has no parameter %s", m.name, name.text)
			}
			bound[name.text] = argumentText(text.text)
			continue
		}
		if next == len(m.parameters) {
			return nil, item.errorf("the macro %s takes no more than %d arguments", m.name, next).
				WithHint(`an argument with a comma or a blank in it needs double quotes: "4(%%a0,%%d0)"`)
		}
		p := m.parameters[next]
		if p.vararg {
			bound[p.name] = arguments.text[item.column-arguments.column:]
			break
		}
		bound[p.name] = argumentText(item.text)
		next++
	}
	for _, p := range m.parameters {
		if bound[p.name] == "" {
			if p.required {
				return nil, errorf("the macro %s needs a value for %s", m.name, p.name)
			}
			bound[p.name] = p.preset
		}
	}
	return bound, nil
}

func (u *unit) expandMacro(m *macro, arguments phrase) *source.Diagnostic {
	bound, err := m.bind(arguments)
	if err != nil {
		return err.WithNote(m.pos, "the macro's definition")
	}
	body, err := u.substitute(m.body, bound)
	if err != nil {
		return err
	}
	u.expansions++
	f := u.frame.child(body)
	f.macro, f.use = m.name, u.site.pos
	return u.expand(f)
}

func (u *unit) expand(f *frame) *source.Diagnostic {
	size := 0
	for i := range f.statements {
		size += len(f.statements[i].text)
	}
	if err := u.reader.Spend(max(len(f.statements), 1), size); err != nil {
		return err
	}
	open := len(u.conditions)
	if d := u.reader.Expand(func() { u.run(f) }); d != nil {
		return d
	}
	if f.exited {
		u.conditions = u.conditions[:min(open, len(u.conditions))]
	}
	return nil
}

func (u *unit) exitMacro(phrase) *source.Diagnostic {
	if !u.reader.InMacro() {
		return errorf("this .exitm is not inside a macro")
	}
	u.frame.exited = true
	return nil
}

// substitute replaces \name, \@ and \() throughout a body.
func (u *unit) substitute(body []statement, bound map[string]string) ([]statement, *source.Diagnostic) {
	const bytesPerParameter = 16 // binding one costs as much as copying that much text
	if err := u.reader.Spend(0, bytesPerParameter*len(bound)); err != nil {
		return nil, err
	}
	out := splitter{statements: make([]statement, 0, len(body))}
	for _, s := range body {
		if !strings.Contains(s.text, `\`) {
			out.statements = append(out.statements, s)
			continue
		}
		var line strings.Builder
		for rest := s.text; rest != ""; {
			var piece string
			piece, rest = u.nextPiece(rest, bound)
			if err := u.reader.Spend(0, len(piece)); err != nil {
				return nil, err
			}
			line.WriteString(piece)
		}
		out.line(line.String(), s)
	}
	return out.statements, nil
}

// nextPiece returns what the start of text turns into.
func (u *unit) nextPiece(text string, bound map[string]string) (piece, rest string) {
	switch i := strings.IndexByte(text, '\\'); {
	case i < 0:
		return text, ""
	case i > 0:
		return text[:i], text[i:]
	case strings.HasPrefix(text, `\@`):
		return strconv.Itoa(u.expansions), text[2:]
	case strings.HasPrefix(text, `\()`):
		return "", text[3:]
	}
	end := 1 + lengthWhile(text[1:], isNameByte)
	if argument, ok := bound[text[1:end]]; ok {
		return argument, text[end:]
	}
	return text[:end], text[end:]
}

var repeatOpeners = []string{".rept", ".rep", ".irp", ".irpc"}

func (u *unit) rept(arguments phrase) *source.Diagnostic {
	body, err := u.cutBlock(".endr", repeatOpeners...)
	if err != nil {
		return err
	}
	count, err := u.constant(arguments)
	if count < 0 {
		return arguments.errorf("a repeat count cannot be negative")
	}
	for ; count > 0 && err == nil && !u.log.Stopped(); count-- {
		f := u.frame.child(body)
		err = u.expand(f)
		if f.exited {
			break
		}
	}
	return err
}

// iterate is .irp or .irpc.
func iterate(values func(phrase) iter.Seq[phrase]) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		body, err := u.cutBlock(".endr", repeatOpeners...)
		if err != nil {
			return err
		}
		name, list := arguments.cutName()
		if !name.isName() {
			return arguments.errorf("the parameter's name is missing").WithHint("as in .irp n, 1, 2, 3")
		}
		list, _ = list.cutPrefix(",")
		items := values(list)
		if list.text == "" {
			items = slices.Values([]phrase{list}) // once, with nothing
		}
		for item := range items {
			statements, err := u.substitute(body, map[string]string{name.text: argumentText(item.text)})
			if err != nil {
				return err
			}
			f := u.frame.child(statements)
			f.rewritten = true
			if err := u.expand(f); err != nil || f.exited || u.log.Stopped() {
				return err
			}
		}
		return nil
	}
}
