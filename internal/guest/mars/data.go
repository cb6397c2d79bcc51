package mars

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/guest/mars/java"
)

// Item is what a directive makes a list of.
type Item struct {
	kind            itemKind
	size, alignment uint32
}

type itemKind uint8

const (
	integers itemKind = iota
	reals
	characters
	terminated // by a zero
)

// The items.
var (
	Byte       = Item{integers, 1, 1}
	Half       = Item{integers, 2, 2}
	Word       = Item{integers, 4, 4}
	DoubleWord = Item{integers, 8, 4}
	Single     = Item{reals, 4, 4}
	Double     = Item{reals, 8, 8}
	Characters = Item{characters, 1, 1}
	String     = Item{terminated, 1, 1}
)

// dataReference is a place in the data that waits for the address of a label.
type dataReference struct {
	reference
	section, offset int
	size, addend    uint32
}

// dataStatement handles a line of the data segment that has no directive.
func (u *unit) dataStatement(l *line, tokens []token) {
	switch head := tokens[0]; {
	case head.kind == nameToken && (u.macroNames[head.text] != nil || len(tokens) > 1 && tokens[1].kind == directiveToken):
		u.reportUnknown(l, head, tokens[1:])
	case head.kind == nameToken, head.kind == stringToken, head.isNumber(), head.is("+"), head.is("-"):
		u.storeList(l, tokens)
	case head.kind == reservedToken && len(tokens) > 1 && tokens[1].is(":") && !u.Unix:
		u.warnf(l, head, "%s is a reserved word and cannot be a label, so %s leaves this line out", clip(head.text), u.Tool).WithHint("rename it")
	case u.Unix:
		u.errorf(l, head, "an instruction cannot be in the data segment").WithHint("put .text above the code")
	default:
		u.warnf(l, head, "this line is in the data segment, so %s leaves it out", u.Tool).WithHint("put .text above the code")
	}
}

func (u *unit) storeList(l *line, items []token) {
	if len(items) == 3 && items[1].is(":") && items[0].kind != stringToken {
		if count := items[2]; !isCount(count) || count.value == 0 || items[0].kind == nameToken {
			u.errorf(l, count, "a repeated value is a number, a colon and a count of at least 1: 0:100")
		} else if item, ok := u.encodeItem(l, items[0]); ok {
			u.alignTo(u.item.size)
			u.store(l, items[0], item, count.value)
		}
		return
	}
	for len(items) > 0 {
		t, rest := items[0], items[1:]
		var addend uint32
		if u.Unix && t.kind == nameToken {
			addend, rest, _ = u.parseAddend(rest)
		}
		if !u.storeItem(l, t, addend) {
			return
		}
		items = rest
	}
}

func (u *unit) storeItem(l *line, t token, addend uint32) bool {
	if t.kind != nameToken || u.item.kind != integers {
		item, ok := u.encodeItem(l, t)
		return ok && u.store(l, t, item, 1)
	}
	size := u.item.size
	if known := u.lookup(t.text); known != nil && !u.Unix { // MARS takes its address now, though padding may yet move it
		return u.store(l, t, littleEndian(uint64(known.Address), size), 1)
	}
	if !u.store(l, t, make([]byte, size), 1) {
		return false
	}
	section := len(u.program.Sections) - 1
	offset := len(u.program.Sections[section].Bytes) - int(size)
	u.references = append(u.references, dataReference{reference{u, l, t}, section, offset, size, addend})
	return true
}

func littleEndian(value uint64, size uint32) []byte {
	return binary.LittleEndian.AppendUint64(nil, value)[:size]
}

func (u *unit) encodeItem(l *line, t token) ([]byte, bool) {
	switch kind := u.item.kind; {
	case kind == reals:
		return u.encodeReal(l, t)
	case kind == integers:
		return u.encodeInteger(l, t)
	case t.kind != stringToken:
		u.errorf(l, t, "%s takes strings in double quotes, not %s", u.list, clip(t.text))
		return nil, false
	case kind == terminated:
		return append(u.Unquote(t.text), 0), true
	}
	return u.Unquote(t.text), true
}

func (u *unit) encodeInteger(l *line, t token) ([]byte, bool) {
	value, size := int64(int32(t.value)), u.item.size
	wide, isWide := parseWide(t.text)
	switch {
	case t.kind == wideToken, t.kind == integerToken && size == 8 && isWide && u.Unix:
		value = int64(wide)
	case t.kind != integerToken:
		d := u.errorf(l, t, "%s takes whole numbers and labels, not %s", u.list, clip(t.text))
		d.Hint = u.itemHint(t)
		return nil, false
	}
	if limit := int64(1) << (8 * size); size < 8 && (value >= limit || value < -limit/2) {
		u.warnf(l, t, "%d does not fit in a %s, so only its low bits are kept", value, u.list)
	}
	return littleEndian(uint64(value), size), true
}

func (u *unit) itemHint(t token) string {
	switch {
	case t.kind == stringToken:
		return "a string needs " + u.String
	case t.kind == realToken:
		return "a fraction needs .float or .double"
	case t.kind == mnemonicToken:
		return "a label that is named like an instruction cannot be used in data: rename it"
	case t.is(":"):
		return "a repeated value, such as 0:100, needs a directive of its own"
	case t.is("+") || t.is("-"):
		return "there is no arithmetic in data, and a negative number after a label needs a line of its own"
	}
	return ""
}

func realValue(t token) (float64, bool) {
	switch {
	case t.kind == integerToken && t.text[0] == '\'':
		return java.ParseFloat(strconv.Itoa(int(t.value)), 64)
	case t.kind == realToken && strings.HasSuffix(t.text, infinity):
		return java.ParseFloat(t.text+"inity", 64)
	case t.isNumber():
		return java.ParseFloat(t.text, 64)
	}
	return 0, false
}

func (u *unit) encodeReal(l *line, t token) ([]byte, bool) {
	value, ok := realValue(t)
	switch {
	case !ok:
		u.errorf(l, t, "%s takes decimal numbers such as -0.5 or 1e3, not %s", u.list, clip(t.text))
	case u.item == Double:
		return littleEndian(ir.Double.Encode(value), 8), true
	case math.Abs(value) > math.MaxFloat32 && !strings.HasSuffix(t.text, infinity):
		u.errorf(l, t, "%s is too large for a .float", clip(t.text)).WithHint("use .double")
	default:
		return littleEndian(ir.Single.Encode(value), 4), true
	}
	return nil, false
}

func (u *unit) alignTo(size uint32) {
	if u.autoAlign && !u.Packed {
		u.pad(size)
	}
}

// store puts copies of an item at the next address.
func (u *unit) store(l *line, t token, item []byte, copies uint32) bool {
	u.alignTo(u.item.alignment)
	if len(item) == 0 {
		return true
	}
	if !u.reserve(int64(len(item))*int64(copies), l.origin()) {
		return false
	}
	address, size := u.next[u.segment], uint32(len(item))*copies
	if !u.fits(address, size) {
		u.errorf(l, t, "there is no room for this at 0x%08x", address).
			WithHint("the data segment runs from 0x%08x to 0x%08x%s", u.Memory.Data.Base, u.Memory.Data.End()-1, u.mapHint(address))
		return false
	}
	u.place(asm.Span{Address: address, Size: size, Pos: l.origin()}, bytes.Repeat(item, int(copies)))
	u.next[u.segment] += size
	return true
}

// fits reports whether data may lie at an address. Only a Unix dialect lets any stand among the instructions.
func (u *unit) fits(address, size uint32) bool {
	if !u.inData() {
		return u.Memory.Text.Holds(address, size) || u.Memory.KernelText.Holds(address, size)
	}
	return u.Memory.FitsData(address, size)
}

// mapHint is the end of a hint about an address that only a compact map has.
func (u *unit) mapHint(address uint32) string {
	const compactEnd = 0x8000
	if u.Memory.Compact || u.Unix || address >= compactEnd {
		return ""
	}
	return "; for " + u.Tool + "'s compact configurations, use --memory-map data-at-zero or text-at-zero"
}
