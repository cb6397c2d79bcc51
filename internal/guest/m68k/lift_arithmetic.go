package m68k

import "perf/internal/core/ir"

func (l *lifter) add() {
	to, x, y := l.operands()
	sum := l.Add(x, y)
	if l.write(to, sum); to.mode != addressRegister {
		l.setFlags(sum, l.Const(0))
		l.setOverflowAndCarry(sum, y) // x+y carries or overflows just when sum-y does
		l.Put(flagX, l.Get(flagC))
	}
}

func (l *lifter) subtract() {
	to, x, y := l.operands()
	if l.write(to, l.Sub(x, y)); to.mode != addressRegister {
		l.setFlags(x, y)
		l.Put(flagX, l.Get(flagC))
	}
}

func (l *lifter) compare() {
	_, x, y := l.operands()
	l.setFlags(x, y)
}

func (l *lifter) test() { l.setFlags(l.readSource(), l.Const(0)) }

func (l *lifter) addExtended() {
	to, x, y := l.operands()
	sum := l.Add(l.Add(x, y), l.Get(flagX))
	l.extendedResult(to, sum, l.signOf(l.carries(x, y, sum)), l.signOf(l.And(l.Xor(x, sum), l.Xor(y, sum))))
}

func (l *lifter) subtractExtended() {
	to, x, y := l.operands()
	difference := l.Sub(l.Sub(x, y), l.Get(flagX))
	l.extendedResult(to, difference, l.signOf(l.carries(difference, y, x)), l.signOf(l.And(l.Xor(x, y), l.Xor(x, difference))))
}

// carries has a one in each place that carried when x and y, and perhaps 1, made sum.
// Those are also the places that borrow in sum-y.
func (l *lifter) carries(x, y, sum ir.Value) ir.Value {
	return l.Or(l.And(x, y), l.And(l.Or(x, y), l.Complement(sum)))
}

// extendedResult ends an instruction meant for long numbers, where Z must hold for all the parts.
func (l *lifter) extendedResult(to place, v, carry, overflow ir.Value) {
	l.write(to, v)
	l.Put(flagN, l.signOf(v))
	l.Put(flagZ, l.And(l.Get(flagZ), l.CompareConst(ir.Equal, l.size, v, 0)))
	l.Put(flagV, overflow)
	l.Put(flagC, carry)
	l.Put(flagX, carry)
}

// The chip adds or subtracts in binary, then corrects by 6 each digit that needs it.
// The flags that the manual calls undefined come from that second step.

const digitTops = 0x88

func (l *lifter) sixes(tops ir.Value) ir.Value { return l.Sub(tops, l.Shr(tops, l.Const(2))) }

func (l *lifter) addDecimal() {
	to, x, y := l.operands()
	binary := l.Add(l.Add(x, y), l.Get(flagX))
	carried := l.AndConst(l.carries(x, y, binary), digitTops)
	overNine := l.AndConst(l.Shr(l.Xor(l.AddConst(binary, 0x66), binary), l.Const(1)), digitTops)
	sum := l.Add(binary, l.sixes(l.Or(carried, overNine)))
	carry := l.Or(carried, l.And(binary, l.Complement(sum)))
	l.extendedResult(to, sum, l.signOf(carry), l.signOf(l.And(l.Complement(binary), sum)))
}

func (l *lifter) subtractDecimal() {
	to, x, y := l.operands()
	binary := l.Sub(l.Sub(x, y), l.Get(flagX))
	borrowed := l.AndConst(l.carries(binary, y, x), digitTops)
	difference := l.Sub(binary, l.sixes(borrowed))
	borrow := l.Or(borrowed, l.And(l.Complement(binary), difference))
	l.extendedResult(to, difference, l.signOf(borrow), l.signOf(l.And(binary, l.Complement(difference))))
}
