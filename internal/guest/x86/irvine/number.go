package irvine

import (
	"math"
	"strings"

	"perf/internal/guest/x86/reg"
)

// longestNumber is the buffer into which the routines that read a number take their line.
const longestNumber = 80

const blanks = " \t"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func leadingDigits(text string) []byte {
	return []byte(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
}

// numberInMemory returns the text at EDX from its first byte that is not blank, or "" if ECX bytes are all blank.
// The digits may go on past that length.
func (r *Runtime) numberInMemory() string {
	address := r.get(reg.EDX)
	for left := r.get(reg.ECX); left > 0 && r.err == nil; left, address = left-1, address+1 {
		text := []byte{byte(r.load(address, 1))}
		if strings.IndexByte(blanks, text[0]) >= 0 {
			continue
		}
		for len(text) == 1 || isDigit(text[len(text)-1]) {
			text = append(text, byte(r.load(address+uint32(len(text)), 1)))
		}
		return string(text)
	}
	return ""
}

func (r *Runtime) typedNumber() string {
	defer r.m.Console.ExpectNumber()()
	return strings.TrimLeft(r.line(longestNumber), blanks)
}

func (r *Runtime) readInt()        { r.returnSigned(r.typedNumber()) }
func (r *Runtime) readDec()        { r.returnUnsigned(r.typedNumber()) }
func (r *Runtime) parseInteger32() { r.returnSigned(r.numberInMemory()) }
func (r *Runtime) parseDecimal32() { r.returnUnsigned(r.numberInMemory()) }

func (r *Runtime) returnSigned(text string) {
	value, complaint := parseSigned(text)
	if complaint != "" {
		r.write(complaint + crlf)
		r.setStatus(1, math.MaxInt8, math.MaxUint8)
		r.set(reg.CF, 0)
	} else {
		r.setStatus(4, value, 0)
	}
	r.set(reg.EAX, value)
}

func parseSigned(text string) (value uint32, complaint string) {
	if text == "" {
		return 0, ""
	}
	unsigned, negative := strings.CutPrefix(text, "-")
	if !negative {
		unsigned = strings.TrimPrefix(text, "+")
	}
	digits := leadingDigits(unsigned)
	if len(digits) == 0 {
		return 0, " <invalid integer>"
	}
	var magnitude uint64
	for _, digit := range digits {
		magnitude = 10*magnitude + uint64(digit-'0')
		if magnitude > math.MaxInt32 {
			if negative && magnitude == -math.MinInt32 {
				break
			}
			return 0, " <32-bit integer overflow>"
		}
	}
	if negative {
		magnitude = -magnitude
	}
	return uint32(magnitude), ""
}

func (r *Runtime) returnUnsigned(text string) {
	var value uint64
	digits := leadingDigits(text)
	for _, digit := range digits {
		value = min(10*value+uint64(digit-'0'), math.MaxUint32+1)
	}
	if text == "" {
		r.setStatus(4, 0, 0)
	} else { // the original's last comparison is of the byte after the digits
		end := uint32((text + "\x00")[len(digits)])
		r.setStatus(1, end, min(max(end, '0'), '9'))
	}
	if r.set(reg.CF, 0); text == "" || value > math.MaxUint32 {
		r.set(reg.CF, 1)
	}
	r.set(reg.EAX, uint32(value))
}

// readHex does not look for bad digits, any more than the original does.
func (r *Runtime) readHex() {
	text := r.typedNumber()
	var value uint32
	for _, c := range []byte(text) {
		digit := max(strings.IndexByte("0123456789ABCDEF", c), strings.IndexByte("0123456789abcdef", c), 0)
		value = value<<4 + uint32(digit)
	}
	if r.set(reg.CF, 0); text == "" {
		r.set(reg.CF, 1)
	}
	r.set(reg.EAX, value)
}
