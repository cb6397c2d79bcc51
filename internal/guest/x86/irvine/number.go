package irvine

import (
	"math"
	"strings"

	"perf/internal/guest/x86/reg"
	"perf/internal/guest/x86/x87"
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

func (r *Runtime) typedNumber() string { return strings.TrimLeft(r.line(longestNumber), blanks) }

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
		if magnitude = 10*magnitude + uint64(digit-'0'); magnitude > math.MaxInt32 {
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
	for _, c := range []byte(strings.ToUpper(text)) {
		value = value<<4 + uint32(max(strings.IndexByte("0123456789ABCDEF", c), 0))
	}
	if r.set(reg.CF, 0); text == "" {
		r.set(reg.CF, 1)
	}
	r.set(reg.EAX, value)
}

// floatReader takes a number key by key, echoing each.
type floatReader struct {
	r    *Runtime
	fpu  x87.FPU
	next byte
}

const floatComplaint = crlf + "Floating point error" + crlf

var ten = x87.FromInteger(10)

func (r *Runtime) readFloat() {
	const truncatingTo53Bits = 0x0E7F // as the original computes, so that 0.1 comes out the same
	f := floatReader{r: r, fpu: x87.FPU{Control: truncatingTo53Bits}}
	f.advance()
	value := f.number()
	if r.err == nil {
		r.fpu.Push(value)
	}
}

func (f *floatReader) advance() {
	if f.next = f.r.awaitKey().character; f.next == '\r' {
		f.r.write(crlf)
	} else {
		f.r.print(string([]byte{f.next}))
	}
}

func (f *floatReader) accept(c byte) bool {
	found := f.next == c
	if found {
		f.advance()
	}
	return found
}

func (f *floatReader) negative() bool { return !f.accept('+') && f.accept('-') }

func (f *floatReader) digits(yield func(int64) bool) {
	for isDigit(f.next) && yield(int64(f.next-'0')) {
		f.advance()
	}
}

func (f *floatReader) number() x87.Float {
	var whole, fraction x87.Float
	negative := f.negative()
	if !isDigit(f.next) && f.next != '.' {
		f.r.write(floatComplaint)
		return whole
	}
	for digit := range f.digits {
		whole = f.fpu.Add(f.fpu.Multiply(whole, ten), x87.FromInteger(digit))
	}
	if power := ten; f.accept('.') {
		for digit := range f.digits {
			fraction = f.fpu.Add(fraction, f.fpu.Divide(x87.FromInteger(digit), power))
			power = f.fpu.Multiply(power, ten)
		}
	}
	value := f.fpu.Add(whole, fraction)
	if f.accept('E') || f.accept('e') {
		value = f.fpu.Multiply(value, f.powerOfTen())
	}
	if negative {
		return value.Negated()
	}
	return value
}

func (f *floatReader) powerOfTen() x87.Float {
	const largestExponent = 99
	negative, exponent, one := f.negative(), int64(0), x87.FromInteger(1)
	for digit := range f.digits {
		exponent = min(10*exponent+digit, largestExponent+1)
	}
	if exponent > largestExponent {
		f.r.write(floatComplaint)
		return one
	}
	power := one
	for bit, factor := range []float64{1e1, 1e2, 1e4, 1e8, 1e16, 1e32, 1e64} {
		if exponent>>bit&1 != 0 {
			power = f.fpu.Multiply(power, x87.FromFloat64(factor))
		}
	}
	if negative {
		return f.fpu.Divide(one, power)
	}
	return power
}
