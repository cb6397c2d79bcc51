package m68k

import "perf/internal/core/ir"

func (l *lifter) and()         { l.combine(l.And) }
func (l *lifter) or()          { l.combine(l.Or) }
func (l *lifter) exclusiveOr() { l.combine(l.Xor) }

func (l *lifter) combine(operation func(x, y ir.Value) ir.Value) {
	to, x, y := l.operands()
	l.result(to, operation(x, y))
}

func (l *lifter) not() {
	to := l.locate(l.destination)
	l.result(to, l.Complement(l.read(to)))
}

func (l *lifter) setOnCondition() {
	holds := l.holds()
	if l.destination.inRegister() {
		l.chargeTwoEach(causeTrue, holds, 1)
	}
	l.write(l.locate(l.destination), l.Neg(holds))
}

func (l *lifter) testAndSet() {
	to := l.locate(l.destination)
	v := l.read(to)
	l.setFlags(v, l.Const(0))
	l.write(to, l.Or(v, l.Const(0x80)))
}

// selectBit tests one bit, of a whole register or of a byte of memory.
func (l *lifter) selectBit() (to place, v, number, mask ir.Value) {
	number = l.readSource()
	if l.destination.inRegister() {
		l.size = 4
	}
	to = l.locate(l.destination)
	v, number = l.read(to), l.AndConst(number, l.bits()-1)
	mask = l.Shl(l.Const(1), number)
	l.Put(flagZ, l.CompareConst(ir.Equal, 4, l.And(v, mask), 0))
	return to, v, number, mask
}

func (l *lifter) testBit()   { l.selectBit() }
func (l *lifter) changeBit() { l.alterBit(l.Xor) }
func (l *lifter) setBit()    { l.alterBit(l.Or) }

func (l *lifter) clearBit() {
	l.alterBit(func(v, mask ir.Value) ir.Value { return l.And(v, l.Complement(mask)) })
}

func (l *lifter) alterBit(operation func(v, mask ir.Value) ir.Value) {
	to, v, number, mask := l.selectBit()
	if to.inRegister() {
		l.chargeTwoEach(causeHighBit, l.Bit(number, 4), 1)
	}
	l.write(to, operation(v, mask))
}
