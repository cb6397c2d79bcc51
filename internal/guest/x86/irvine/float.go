package irvine

import (
	"fmt"
	"strconv"
	"strings"

	"perf/internal/guest/x86/x87"
)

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
	f.next = f.r.awaitKey().character
	if f.next == '\r' {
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

// scientific has nine digits rounded, and then drops the ninth.
func scientific(f x87.Float) string {
	if f.IsNaN() {
		return "NaN"
	}
	exact, sign := f.Big(), "+"
	if exact.Sign() < 0 {
		sign = "-"
	}
	if exact.IsInf() {
		return sign + "\xec" // the infinity sign of the console's code page
	}
	digits, power, _ := strings.Cut(exact.Abs(exact).Text('e', 8), "e")
	exponent, _ := strconv.Atoi(power) // Text wrote it
	return fmt.Sprintf("%s%sE%+04d", sign, digits[:len(digits)-1], exponent)
}

func (r *Runtime) writeFloat() {
	if f, ok := r.fpu.Peek(0); ok {
		r.write(scientific(f))
	} else {
		r.write("NaN")
	}
	r.fpu.NarrowTop() // the original keeps ST(0) by way of a REAL8
}

func (r *Runtime) showFPUStack() {
	r.write(crlf + "------ FPU Stack ------" + crlf)
	for i := range uint8(x87.Depth) {
		if f, ok := r.fpu.Peek(i); ok && !f.IsNaN() {
			r.print(fmt.Sprintf("ST(%d): %s"+crlf, i, scientific(f)))
		}
	}
}
