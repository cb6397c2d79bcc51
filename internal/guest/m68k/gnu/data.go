package gnu

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// dataDirectives lists the directives that take up space.
func dataDirectives() map[string]directive {
	return map[string]directive{
		".byte .dc.b":                          integers(1),
		".word .short .hword .2byte .dc .dc.w": integers(2),
		".long .int .4byte .dc.l":              integers(4),
		".quad .8byte":                         integers(8),
		".float .single .dc.s":                 floats(32),
		".double .dc.d":                        floats(64),
		".ascii":                               characters(""),
		".asciz .string":                       characters("\x00"),
		".base64":                              (*unit).base64,
		".space .skip .zero .ds.b .dcb.b":      block(1),
		".ds .ds.w .dcb .dcb.w":                block(2),
		".ds.l .dcb.l":                         block(4),
		".fill":                                (*unit).fill,
		".incbin":                              (*unit).incbin,
		".org":                                 (*unit).org,
		".even":                                (*unit).even,
		".align .balign":                       alignment(1, false),
		".balignw":                             alignment(2, false),
		".balignl":                             alignment(4, false),
		".p2align":                             alignment(1, true),
		".p2alignw":                            alignment(2, true),
		".p2alignl":                            alignment(4, true),
		".uleb128 .sleb128": func(*unit, phrase) *source.Diagnostic {
			return errorf("LEB128 numbers are supported only in debugging sections")
		},
	}
}

func bigEndian(n int64, width int) []byte {
	return binary.BigEndian.AppendUint64(nil, uint64(n))[8-width:]
}

var dataFields = map[int]*encode.Field{1: encode.ByteValue, 2: encode.WordValue, 4: encode.LongValue}

func integers(width int) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		for item := range arguments.items {
			if err := u.integer(item, width); err != nil {
				return err
			}
		}
		return nil
	}
}

func (u *unit) integer(item phrase, width int) *source.Diagnostic {
	if item.text == "" {
		u.warn(u.site, item.errorf("a value is missing here, so a zero is stored"))
		item.text = "0"
	}
	v, err := u.expression(item)
	switch {
	case err != nil:
		return err
	case v.known():
		if limit := int64(1) << (8 * width); width < 8 && (v.number >= limit || v.number <= -limit) {
			u.warn(u.site, item.errorf("%d does not fit in %d bits, so %d is stored", v.number, 8*width, v.number&(limit-1)))
		}
		return u.emitData(bigEndian(v.number, width))
	case dataFields[width] == nil:
		return notKnownYet(item, v)
	case u.current.section.class == bss:
		return notInBSS()
	}
	u.fixups = append(u.fixups, fixup{location: u.here(), field: dataFields[width], value: v, site: u.site.at(item.column)})
	return u.emitData(make([]byte, width))
}

func floats(width int) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		for item := range arguments.items {
			digits := item.text
			if len(digits) > 2 && digits[0] == '0' && strings.ContainsRune("rRfFdD", rune(digits[1])) {
				digits = digits[2:]
			}
			f, err := strconv.ParseFloat(digits, width)
			if err != nil {
				return item.errorf("%q is not a floating-point number", item.text)
			}
			pattern := math.Float64bits(f)
			if width == 32 {
				pattern = uint64(math.Float32bits(float32(f)))
			}
			if err := u.emitData(bigEndian(int64(pattern), width/8)); err != nil {
				return err
			}
		}
		return nil
	}
}

func characters(terminator string) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		for item := range arguments.items {
			var joined []byte
			for more := true; more; more = item.text != "" {
				text, rest, err := item.cutString()
				if err != nil {
					return err.WithHint(`write text as "text", and numbers on a .byte line of their own`)
				}
				joined, item = append(joined, text...), rest
			}
			if err := u.emitData(append(joined, terminator...)); err != nil {
				return err
			}
		}
		return nil
	}
}

// base64 is how gcc 15 and later write a table of bytes.
func (u *unit) base64(arguments phrase) *source.Diagnostic {
	for item := range arguments.items {
		text, _, err := item.cutString()
		if err != nil {
			return err
		}
		data, malformed := base64.StdEncoding.DecodeString(text)
		if malformed != nil {
			return errorf("this is not base64: that has letters, digits, + and /, and is padded with = to a multiple of four")
		}
		if err := u.emitData(data); err != nil {
			return err
		}
	}
	return nil
}

// block reserves a count of items, with an optional value for them.
func block(width int) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		count, rest, _ := arguments.cutComma()
		var filler int64
		if err := u.constants(rest, 0, &filler); err != nil {
			return err
		}
		return u.reserveCopies(bigEndian(filler, width), count)
	}
}

func (u *unit) fill(arguments phrase) *source.Diagnostic {
	count, rest, _ := arguments.cutComma()
	width, filler := int64(1), int64(0)
	if err := u.constants(rest, 0, &width, &filler); err != nil {
		return err
	}
	pattern := make([]byte, min(max(width, 0), 8))
	copy(pattern, bigEndian(filler, min(len(pattern), 4))) // GNU as gives the value four bytes at most
	return u.reserveCopies(pattern, count)
}

func (u *unit) reserveCopies(pattern []byte, count phrase) *source.Diagnostic {
	v, err := u.expression(count)
	switch {
	case err != nil:
		return err
	case !v.known():
		u.endFragment(&padding{pattern: pattern, count: &v})
		return nil
	case v.number < 0:
		u.warn(u.site, count.errorf("the count is negative, so no space is reserved"))
		return nil
	}
	return u.repeatBytes(pattern, v.number)
}

func (u *unit) org(arguments phrase) *source.Diagnostic {
	offset, rest, _ := arguments.cutComma()
	v, err := u.expression(offset)
	if err != nil {
		return err
	}
	var filler int64
	if err := u.constants(rest, 0, &filler); err != nil {
		return err
	}
	u.endFragment(&padding{pattern: bigEndian(filler, 1), until: &v})
	return nil
}

func (u *unit) even(arguments phrase) *source.Diagnostic {
	u.align(&padding{boundary: 2})
	return u.constants(arguments, 0)
}

// alignment takes a boundary, a filler of the given width and the most bytes to skip.
func alignment(width int, logarithmic bool) directive {
	return func(u *unit, arguments phrase) *source.Diagnostic {
		var p padding
		var filler int64
		if err := u.constants(arguments, 0, &p.boundary, &filler, &p.most); err != nil {
			return err
		}
		if logarithmic {
			p.boundary = 1 << min(uint64(p.boundary), 62)
		}
		if p.boundary == 0 || p.boundary == 1 {
			return nil
		}
		if err := checkAlignment(p.boundary, arguments); err != nil {
			return err
		}
		p.pattern = bigEndian(filler, width)
		u.align(&p)
		return nil
	}
}

func checkAlignment(boundary int64, at phrase) *source.Diagnostic {
	if bits.OnesCount64(uint64(boundary)) != 1 || boundary < 0 {
		return at.errorf("an alignment must be a power of 2, not %d", boundary).WithHint("it counts bytes: .align 2 or .align 4")
	}
	if boundary > limits.ProgramBytes {
		return asm.TooLarge()
	}
	return nil
}

func (u *unit) align(p *padding) {
	u.current.section.alignment = max(u.current.section.alignment, p.boundary)
	u.endFragment(p)
}
