package mars

import (
	"perf/internal/asm"
	"perf/internal/guest/mips/isa"
	"perf/internal/sys/limits"
)

type directive func(u *unit, l *line, name token, operands []token)

func commonDirectives() map[string]directive {
	directives := map[string]directive{
		".text":   switchTo(text),
		".ktext":  switchTo(kernelText),
		".data":   switchTo(data),
		".kdata":  switchTo(kernelData),
		".align":  (*unit).align,
		".space":  onlyInData((*unit).space),
		".globl":  (*unit).declareGlobal,
		".extern": (*unit).declareExtern,
		".set": func(u *unit, l *line, name token, _ []token) {
			u.warnf(l, name, "MARS ignores .set")
		},
	}
	for list := range itemSizes {
		directives[list] = onlyInData(func(u *unit, l *line, _ token, items []token) {
			u.list = list
			u.storeList(l, items)
		})
	}
	return directives
}

func ignore(*unit, *line, token, []token) {}

func switchTo(s segment) directive {
	return func(u *unit, _ *line, _ token, operands []token) {
		u.segment = s
		u.autoAlign = u.autoAlign || u.inData()
		if len(operands) > 0 && operands[0].kind == integerToken {
			u.next[s] = operands[0].value
		}
	}
}

func onlyInData(do directive) directive {
	return func(u *unit, l *line, name token, operands []token) {
		if u.inData() || u.spim && name.text == ".word" {
			do(u, l, name, operands)
		} else {
			u.reportDataInText(l, name)
		}
	}
}

func (u *unit) reportDataInText(l *line, name token) {
	u.errorf(l, name, "%s cannot be used among instructions", name.text).WithHint("put .data above it, and .text above the code")
}

func isCount(t token) bool { return t.kind == integerToken && int32(t.value) >= 0 }

func (u *unit) align(l *line, name token, operands []token) {
	const largest = 30
	switch {
	case !u.inData() && u.spim: // instructions are always aligned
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

// pad advances to a multiple of size, and takes along the labels that wait for their data.
func (u *unit) pad(size uint32) {
	from := u.next[u.segment]
	to := (from + size - 1) &^ (size - 1)
	if to == from {
		return
	}
	for _, waiting := range u.labelsAt[from] {
		waiting.Address = to
	}
	u.labelsAt[to] = append(u.labelsAt[to], u.labelsAt[from]...)
	delete(u.labelsAt, from)
	u.next[u.segment] = to
}

func (u *unit) space(l *line, name token, operands []token) {
	if len(operands) != 1 || !isCount(operands[0]) {
		u.errorf(l, name, ".space needs one number: how many bytes to reserve")
		return
	}
	address, size := u.next[u.segment], operands[0].value
	switch {
	case size > limits.ExpandedBytes:
		u.errorf(l, operands[0], "%d bytes are over the limit of %d MiB that the data segment holds", size, isa.SegmentSize>>20)
		return
	case size == 0:
		return
	case !u.fits(address, size):
		u.warnf(l, operands[0], "this reaches past the end of the data segment, at 0x%08x", u.memory.Data.End()-1)
	default:
		u.program.Spans = append(u.program.Spans, asm.Span{Address: address, Size: size, Pos: l.origin()})
	}
	u.next[u.segment] += size
}
