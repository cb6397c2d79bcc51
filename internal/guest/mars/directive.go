package mars

import (
	"strings"

	"perf/internal/asm"
	"perf/internal/sys/limits"
)

// Directive is what one does. A dialect gives each its names.
type Directive struct {
	run      func(u *unit, l *line, name token, operands []token)
	role     role
	dataOnly bool
}

// role marks the directives that matter before the layout.
type role uint8

const (
	ordinary role = iota
	lists
	includes
	imports
	definesConstant
	beginsMacro
	endsMacro
)

// The directives that need no parameter.
var (
	Ignore   = Directive{run: ignore}
	Include  = Directive{run: ignore, role: includes}
	Import   = Directive{run: ignore, role: imports} // links another file
	Constant = Directive{run: ignore, role: definesConstant}
	Macro    = Directive{run: (*unit).beginMacro, role: beginsMacro}
	EndMacro = Directive{run: (*unit).strayEndMacro, role: endsMacro}
	Global   = Directive{run: (*unit).declareGlobal}
	Extern   = Directive{run: (*unit).declareExtern}
	Section  = Directive{run: (*unit).section}
	Space    = Directive{run: (*unit).space, dataOnly: true}

	// Align takes a power of two, and among instructions is an error or, in a Unix dialect, nothing.
	// AlignData pads the data wherever it stands, and AlignBytes takes the size itself.
	Align      = Directive{run: (*unit).align}
	AlignData  = Directive{run: (*unit).alignData}
	AlignBytes = Directive{run: (*unit).alignBytes}

	// Unsupported is ignored with a warning.
	Unsupported = Directive{run: func(u *unit, l *line, name token, _ []token) {
		u.warnf(l, name, "%s ignores %s", u.Tool, u.fold(name.text))
	}}
)

// Anywhere lets a directive of data stand among instructions.
func (d Directive) Anywhere() Directive {
	d.dataOnly = false
	return d
}

// CommonDirectives returns those that nearly every tool has.
func CommonDirectives() map[string]Directive {
	return map[string]Directive{
		".text": SwitchTo(Text), ".data": SwitchTo(Data), ".globl": Global, ".space": Space,
		".byte": List(Byte), ".half": List(Half), ".word": List(Word), ".float": List(Single), ".double": List(Double),
	}
}

// FamilyDirectives returns those of both MARS and RARS.
func FamilyDirectives() map[string]Directive {
	directives := CommonDirectives()
	directives[".ascii"] = List(Characters)
	directives[".extern"] = Extern
	directives[".eqv"] = Constant
	directives[".include"] = Include
	directives[".macro"] = Macro
	directives[".end_macro"] = EndMacro
	return directives
}

func ignore(*unit, *line, token, []token) {}

// List is the directive that stores items.
func List(item Item) Directive {
	return Directive{role: lists, dataOnly: true, run: func(u *unit, l *line, name token, items []token) {
		u.item, u.list = item, u.fold(name.text)
		u.storeList(l, items)
	}}
}

// SwitchTo is the directive that selects a segment, and perhaps an address in it.
func SwitchTo(s Segment) Directive {
	return Directive{run: func(u *unit, _ *line, _ token, operands []token) {
		u.switchTo(s)
		if len(operands) > 0 && operands[0].kind == integerToken {
			u.next[s] = operands[0].value
		}
	}}
}

func (u *unit) switchTo(s Segment) {
	u.segment = s
	u.autoAlign = u.autoAlign || u.inData()
}

// section is RARS's, which knows only the sections that GCC names.
func (u *unit) section(l *line, directive token, operands []token) {
	if len(operands) == 0 {
		u.errorf(l, directive, ".section needs a name")
		return
	}
	switch name := strings.Trim(operands[0].text, `"`); {
	case operands[0].kind != nameToken && operands[0].kind != stringToken:
		u.errorf(l, operands[0], "%s does not take .section %s", u.Tool, name).WithHint("write .text or .data by itself")
	case strings.HasPrefix(name, ".data"), strings.HasPrefix(name, ".rodata"), strings.HasPrefix(name, ".sdata"):
		u.switchTo(Data)
	case strings.HasPrefix(name, ".text"):
		u.switchTo(Text)
	default:
		u.warnf(l, operands[0], "%s has no section %s, so the line is ignored", u.Tool, clip(operands[0].text))
	}
}

func (u *unit) reportDataInText(l *line, name token) {
	u.errorf(l, name, "%s cannot be used among instructions", name.text).WithHint("put .data above it, and .text above the code")
}

func isCount(t token) bool { return t.kind == integerToken && int32(t.value) >= 0 }

func (u *unit) align(l *line, name token, operands []token) {
	const largest = 30
	switch {
	case !u.inData() && u.Unix: // instructions are always aligned
	case !u.inData():
		u.reportDataInText(l, name)
	case len(operands) != 1 || !isCount(operands[0]):
		u.errorf(l, name, ".align needs one number, a power of two: .align 2 aligns to 4 bytes")
	case operands[0].value > largest:
		u.errorf(l, operands[0], "2 to the power of %d is beyond all memory", operands[0].value).WithHint(".align 2 aligns to 4 bytes")
	case operands[0].value == 0:
		u.autoAlign = false
	default:
		u.pad(1 << operands[0].value)
	}
}

func (u *unit) alignData(l *line, name token, operands []token) {
	current := u.segment
	u.segment = Data
	u.align(l, name, operands)
	u.segment = current
}

func (u *unit) alignBytes(l *line, name token, operands []token) {
	switch {
	case len(operands) == 0 || !isCount(operands[0]) || operands[0].value > SegmentSize:
		u.errorf(l, name, ".align needs a number of bytes: in %s, .align 4 aligns to 4 bytes", u.Tool)
	case u.inData() && operands[0].value > 0:
		u.pad(operands[0].value)
	}
}

// pad advances to a multiple of size, and takes along the labels that wait for their data.
func (u *unit) pad(size uint32) {
	from := u.next[u.segment]
	to := from + (size-from%size)%size
	u.next[u.segment] = to
	if to == from || u.Packed {
		return
	}
	for _, waiting := range u.labelsAt[from] {
		waiting.Address = to
	}
	u.labelsAt[to] = append(u.labelsAt[to], u.labelsAt[from]...)
	delete(u.labelsAt, from)
}

func (u *unit) space(l *line, name token, operands []token) {
	if len(operands) != 1 || !isCount(operands[0]) {
		u.errorf(l, name, "%s needs one number: how many bytes to reserve", name.text)
		return
	}
	address, size := u.next[u.segment], operands[0].value
	switch {
	case size > limits.ExpandedBytes:
		u.errorf(l, operands[0], "%d bytes are over the limit of %d MiB that the data segment holds", size, SegmentSize>>20)
		return
	case size == 0:
		return
	case !u.fits(address, size):
		u.warnf(l, operands[0], "this reaches past the end of the data segment, at 0x%08x", u.Memory.Data.End()-1)
	default:
		u.program.Spans = append(u.program.Spans, asm.Span{Address: address, Size: size, Pos: l.origin()})
	}
	u.next[u.segment] += size
}
