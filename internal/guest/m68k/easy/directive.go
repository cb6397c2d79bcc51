package easy

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/m68k/encode"
	"perf/internal/limits"
)

var directives map[string]func(*assembler, line)

func init() {
	directives = map[string]func(*assembler, line){
		"org": (*assembler).origin, "section": (*assembler).switchSection, "offset": (*assembler).offset, "end": (*assembler).end,
		"equ": (*assembler).equate, "set": (*assembler).equate, "reg": (*assembler).nameRegisters,
		"dc": (*assembler).constants, "dcb": (*assembler).repeated, "ds": (*assembler).storage, "simhalt": (*assembler).halt,
		"include": (*assembler).include, "incbin": (*assembler).includeBytes, "fail": (*assembler).fail,
		"macro": (*assembler).beginMacro, "mexit": (*assembler).exitMacro, "endm": (*assembler).exitMacro,
	}
	for _, name := range strings.Fields("opt list nolist page memory") {
		directives[name] = func(a *assembler, l line) { a.defineLabel(l.label) }
	}
	for opener, closer := range closers {
		directives[strings.ToLower(opener)], directives[strings.ToLower(closer)] = (*assembler).open, (*assembler).close
	}
	directives["else"] = (*assembler).otherwise
}

func (a *assembler) statement(text string) {
	l := parseLine(text)
	switch {
	case a.defining != nil:
		a.record(l, text)
	case a.conditional(l):
	case l.operation == "":
		a.defineLabel(l.label)
	case l.label == "" && !isBlank(text[0]) && mnemonics[l.operation] != "":
		a.errorf("whatever starts in column 1 is a label").WithHint("indent the instruction")
	case directives[l.operation] != nil:
		directives[l.operation](a, l)
	case mnemonics[l.operation] != "":
		a.instruction(l)
	case a.macros[l.operation] != nil:
		a.expand(l)
	default:
		a.unknown(l)
	}
}

func (a *assembler) unknown(l line) {
	a.defineLabel(l.label)
	for _, r := range l.operation {
		if message, hint := asm.Lookalike(r); message != "" {
			a.errorf("%s", message).WithHint("%s", hint)
			return
		}
	}
	d := a.errorf("%s is no instruction, directive or macro", strings.ToUpper(l.operation))
	known := slices.Concat(slices.Collect(maps.Keys(mnemonics)), slices.Collect(maps.Keys(directives)), slices.Collect(maps.Keys(a.macros)))
	switch near := asm.Closest(l.operation, slices.Values(known)); {
	case slices.Contains(known, strings.ToLower(l.label)):
		d.WithHint("whatever starts in column 1 is a label: indent %s", l.label)
	case l.label == "" && (isComment(l.rest) || slices.Contains(known, parseLine(" "+l.rest).operation)):
		d.WithHint("a label must start in column 1, or end in a colon")
	case near != "":
		d.WithHint("did you mean %s?", strings.ToUpper(near))
	}
}

// operands returns exactly count operands, or reports that there are not.
func (a *assembler) operands(l line, count int) []string {
	operands := cutOperands(l.rest)
	if len(operands) != count {
		a.errorf("%s takes %s", strings.ToUpper(l.operation), []string{1: "one operand", 2: "two operands"}[count])
		return slices.Repeat([]string{"0"}, count)
	}
	return operands
}

func (a *assembler) knownOperand(l line) int32 {
	return a.known(a.operands(l, 1)[0])
}

func (a *assembler) leaveOffset() {
	if a.beforeOffset != nil {
		a.location, a.beforeOffset = *a.beforeOffset, nil
	}
}

func (a *assembler) origin(l line) {
	a.leaveOffset()
	a.location = uint32(a.knownOperand(l))
	a.align()
	a.defineLabel(l.label)
}

func (a *assembler) switchSection(l line) {
	if !isComment(l.rest) {
		n := a.knownOperand(l)
		if n < 0 || int(n) >= len(a.sections) {
			a.errorf("sections are numbered from 0 to %d", len(a.sections)-1)
			return
		}
		a.leaveOffset()
		a.sections[a.section] = a.location
		a.section, a.location = n, a.sections[n]
	}
	a.define(l.label, variable, a.section)
}

func (a *assembler) offset(l line) {
	a.leaveOffset()
	a.beforeOffset = new(a.location)
	a.location = uint32(a.knownOperand(l))
}

func (a *assembler) end(l line) {
	a.defineLabel(l.label)
	if a.ended = true; !isComment(l.rest) && !a.program.HasEntry {
		start, _ := a.evaluate(a.operands(l, 1)[0])
		a.program.Entry, a.program.HasEntry = uint32(start.number+1)&^1, true // a label on a line of its own may be odd
	}
}

func (a *assembler) named(l line) string {
	if l.label == "" {
		a.errorf("%s needs a name in column 1", strings.ToUpper(l.operation))
	}
	return l.label
}

func (a *assembler) equate(l line) {
	k := constant
	if l.operation == "set" {
		k = variable
	}
	a.define(a.named(l), k, a.knownOperand(l))
}

func (a *assembler) nameRegisters(l line) {
	mask, ok := registerMask(a.operands(l, 1)[0])
	if !ok {
		a.errorf("REG needs a list of registers, such as D0-D3/A0")
	}
	a.define(a.named(l), registerList, mask)
}

// beginData aligns and labels a data directive, and returns the bytes in each of its items.
func (a *assembler) beginData(l line) (width int) {
	if width = 1 << (cmp.Or(a.size(l), encode.Word) - encode.Byte); width > 1 {
		a.align()
	}
	a.defineLabel(l.label)
	return width
}

func (a *assembler) item(text string, width int) []byte {
	field := []*encode.Field{1: encode.ByteValue, 2: encode.WordValue, 4: encode.LongValue}[width]
	data := make([]byte, width)
	if v, ok := a.evaluate(text); ok {
		if err := field.Put(data, int64(v.number)); err != nil {
			a.report(err)
		}
	}
	return data
}

func (a *assembler) constants(l line) {
	width := a.beginData(l)
	operands := cutOperands(l.rest)
	if len(operands) == 0 {
		a.errorf("DC needs a value")
	}
	start := a.location
	var data []byte
	for _, operand := range operands {
		if text, rest, ok := cutString(operand); ok && rest == "" {
			data = append(append(data, text...), make([]byte, -len(text)&(width-1))...)
		} else {
			data = append(data, a.item(operand, width)...)
		}
		a.location = start + uint32(len(data)) // * is the address of each item
	}
	a.location = start
	a.emit(data, false)
}

func (a *assembler) count(text string, width int) int {
	n := a.known(text)
	if n < 0 || int64(n)*int64(width) > memorySize {
		a.errorf("a length of %d does not fit the memory", n)
		return 0
	}
	return int(n)
}

func (a *assembler) repeated(l line) {
	width, operands := a.beginData(l), a.operands(l, 2)
	a.emit(bytes.Repeat(a.item(operands[1], width), a.count(operands[0], width)), false)
}

// storage leaves its memory as it is at the start: all $FF.
func (a *assembler) storage(l line) {
	width := a.beginData(l)
	a.location += uint32(width * a.count(a.operands(l, 1)[0], width))
}

func (a *assembler) halt(l line) {
	a.align()
	a.defineLabel(l.label)
	a.emit([]byte{0xff, 0xff, 0xff, 0xff}, true)
}

func (a *assembler) fail(l line) { a.errorf("%s", cmp.Or(l.rest, "FAIL")) }

// fileName is in either kind of quotes, or ends at a blank.
func fileName(text string) string {
	if text != "" && (text[0] == '\'' || text[0] == '"') {
		name, _, _ := strings.Cut(text[1:], text[:1])
		return name
	}
	return text[:strings.IndexAny(text+" ", blanks)]
}

func (a *assembler) include(l line) {
	a.defineLabel(l.label)
	if a.includes == limits.IncludeDepth {
		a.giveUp("includes are nested more than %d deep: does a file include itself?", limits.IncludeDepth)
		return
	}
	source, err := a.pos.Source.Include(fileName(l.rest))
	if err != nil {
		a.giveUp("%v", err)
		return
	}
	from := a.pos
	a.includes++
	a.readSource(source)
	a.includes--
	a.pos = from
}

func (a *assembler) includeBytes(l line) {
	a.defineLabel(l.label)
	data, err := a.pos.Source.ReadBeside(fileName(l.rest))
	if err != nil {
		a.errorf("%v", err)
	}
	a.emit(data, false)
}
