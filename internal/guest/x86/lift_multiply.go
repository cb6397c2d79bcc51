package x86

import (
	"errors"
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
)

func (l *lifter) signed() bool { return l.Op[0] == 'i' }

// extended widens a factor or a divisor to 32 bits.
func (l *lifter) extended(size uint8, v ir.Value) ir.Value {
	if l.signed() {
		return l.SignExtend(size, v)
	}
	return l.ZeroExtend(size, v)
}

// setPair writes the two halves of a product, or a quotient and its remainder.
func (l *lifter) setPair(low, high ir.Value) {
	if l.size == 1 {
		l.set(isa.EAX, 2, l.Or(l.shl(high, 8), l.ZeroExtend(1, low)))
		return
	}
	l.set(isa.EAX, l.size, low)
	l.set(isa.EDX, l.size, high)
}

func (l *lifter) multiply() {
	last, other := len(l.Args)-1, isa.R(isa.EAX, l.Size)
	if last > 0 {
		other = l.Args[last-1]
	}
	x, multiplier := l.extended(l.size, l.read(other)), l.extended(l.size, l.read(l.Args[last]))
	l.chargeMultiplier(l.Args[last], multiplier)
	low := l.Mul(x, multiplier)
	var high ir.Value
	switch {
	case l.size < 4:
		high = l.shr(low, l.bits())
	case l.signed():
		high = l.MulHighSigned(x, multiplier)
	default:
		high = l.MulHigh(x, multiplier)
	}
	if last == 0 {
		l.setPair(low, high)
	} else {
		l.write(l.Args[0], low)
	}
	harmless := l.Const(0)
	if l.signed() {
		harmless = l.signOf(l.size, low)
	}
	overflow := l.Compare(ir.NotEqual, l.size, high, harmless)
	l.describeResult(l.size, low)
	l.clearFlags(reg.AF)
	l.Put(reg.CF, overflow)
	l.Put(reg.OF, overflow)
}

func (l *lifter) divide() {
	divisor := l.extended(l.size, l.read(l.Args[0]))
	l.FailIf(l.isZero(4, divisor), errors.New("division by zero"))
	high, low := l.dividend()
	if !l.signed() {
		quotient, remainder := l.DivWide(high, low, divisor)
		l.checkQuotient(high, divisor, quotient, l.Const(ir.Mask(l.size)))
		l.setPair(quotient, remainder)
		return
	}
	// Divide the magnitudes. Negating 64 bits carries into the high half only if the low half is 0.
	sign, magnitude := l.signOf(4, high), l.Abs(divisor)
	highMagnitude := l.Add(l.Xor(high, sign), l.And(sign, l.isZero(4, low)))
	quotient, remainder := l.DivWide(highMagnitude, l.WithSignOf(low, high), magnitude)
	signs := l.Xor(high, divisor)
	l.checkQuotient(highMagnitude, magnitude, quotient, l.Add(l.Const(ir.Mask(l.size)>>1), l.shr(signs, 31)))
	l.setPair(l.WithSignOf(quotient, signs), l.WithSignOf(remainder, high))
}

// dividend gives AX, DX:AX or EDX:EAX as 64 bits.
func (l *lifter) dividend() (high, low ir.Value) {
	switch l.size {
	case 4:
		return l.get(isa.EDX, 4), l.get(isa.EAX, 4)
	case 2:
		low = l.Or(l.shl(l.get(isa.EDX, 2), 16), l.get(isa.EAX, 2))
	default:
		low = l.extended(2, l.get(isa.EAX, 2))
	}
	if l.signed() {
		return l.signOf(4, low), low
	}
	return l.Const(0), low
}

var dividends = map[uint8]struct{ whole, quotient, upper, extend string }{
	1: {"ax", "al", "ah", "cbw"}, 2: {"dx:ax", "ax", "dx", "cwd"}, 4: {"edx:eax", "eax", "edx", "cdq"},
}

func (l *lifter) checkQuotient(high, divisor, quotient, largest ir.Value) {
	names := dividends[l.size]
	fix := "mov " + names.upper + ",0"
	if l.signed() {
		fix = names.extend
	}
	err := fmt.Errorf("divide overflow: %s divides all of %s, and the quotient does not fit in %s; is %s missing before it?",
		l.Op, names.whole, names.quotient, fix)
	l.FailIf(l.Compare(ir.AboveOrEqual, 4, high, divisor), err)
	if l.signed() || l.size < 4 {
		l.FailIf(l.Compare(ir.Above, 4, quotient, largest), err)
	}
}
