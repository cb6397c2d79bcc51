package m68k

import "perf/internal/core/ir"

// shifter moves x by n places, up to 63, and sets the flags in its own way.
type shifter func(l *lifter, to place, x, n ir.Value)

func shift(kind shifter) func(*lifter) {
	return func(l *lifter) {
		n := l.Const(max(l.source.value, 1)) // in memory, always one place
		if l.source.inRegister() {
			n = l.AndConst(l.GetPart(l.source.reg, 0, 1), 63)
		}
		if l.destination.inRegister() {
			l.chargeTwoEach(causeShift, n, 63)
		}
		to := l.locate(l.destination)
		kind(l, to, l.read(to), n)
	}
}

// left, right and signedRight take any unsigned count, where the IR's shifts wrap at 32.

func (l *lifter) left(x, n ir.Value) ir.Value {
	return l.Select(l.CompareConst(ir.Below, 4, n, 32), l.Shl(x, n), l.Const(0))
}

func (l *lifter) right(x, n ir.Value) ir.Value {
	return l.Select(l.CompareConst(ir.Below, 4, n, 32), l.Shr(x, n), l.Const(0))
}

func (l *lifter) signedRight(x, n ir.Value) ir.Value {
	return l.Sar(l.SignExtend(l.size, x), l.Select(l.CompareConst(ir.Below, 4, n, 32), n, l.Const(31)))
}

// shiftResult puts the last bit shifted out in C and X. A count of zero clears C and keeps X.
func (l *lifter) shiftResult(to place, v, n, out ir.Value) {
	l.result(to, v)
	if _, fixed := l.Known(n); fixed { // and so not zero
		l.Put(flagC, out)
		l.Put(flagX, out)
		return
	}
	l.Put(flagC, l.Select(n, out, l.Const(0)))
	l.Put(flagX, l.Select(n, out, l.Get(flagX)))
}

func logicalLeft(l *lifter, to place, x, n ir.Value) {
	l.shiftResult(to, l.left(x, n), n, l.Bit(l.right(x, l.Sub(l.Const(l.bits()), n)), 0))
}

// arithmeticLeft overflows if the sign changed at any point, which is when shifting back does not give x.
func arithmeticLeft(l *lifter, to place, x, n ir.Value) {
	logicalLeft(l, to, x, n)
	l.Put(flagV, l.Compare(ir.NotEqual, l.size, l.signedRight(l.left(x, n), n), x))
}

func logicalRight(l *lifter, to place, x, n ir.Value) {
	l.shiftResult(to, l.right(x, n), n, l.Bit(l.right(x, l.AddConst(n, -1)), 0))
}

func arithmeticRight(l *lifter, to place, x, n ir.Value) {
	l.shiftResult(to, l.signedRight(x, n), n, l.Bit(l.signedRight(x, l.AddConst(n, -1)), 0))
}

func (l *lifter) rotated(x, n ir.Value) ir.Value {
	if l.size == 4 {
		return l.RotateLeft(x, n)
	}
	n = l.AndConst(n, l.bits()-1)
	return l.Or(l.Shl(x, n), l.Shr(x, l.Sub(l.Const(l.bits()), n)))
}

func rotateLeft(l *lifter, to place, x, n ir.Value) {
	v := l.rotated(x, n)
	l.result(to, v)
	l.Put(flagC, l.Select(n, l.Bit(v, 0), l.Const(0)))
}

func rotateRight(l *lifter, to place, x, n ir.Value) {
	v := l.rotated(x, l.Neg(n))
	l.result(to, v)
	l.Put(flagC, l.Select(n, l.signOf(v), l.Const(0)))
}

// rotateLeftExtended turns a ring made of x and the X flag.
func rotateLeftExtended(l *lifter, to place, x, n ir.Value) {
	ring, extend := l.Const(l.bits()+1), l.Get(flagX)
	_, n = l.Div(n, ring)
	l.result(to, l.Or(l.Or(l.left(x, n), l.left(extend, l.AddConst(n, -1))), l.right(x, l.Sub(ring, n))))
	out := l.Select(n, l.Bit(l.right(x, l.Sub(l.Const(l.bits()), n)), 0), extend)
	l.Put(flagC, out)
	l.Put(flagX, out)
}

func rotateRightExtended(l *lifter, to place, x, n ir.Value) {
	const wholeTurns = 8 // more than any count, even of the smallest ring
	rotateLeftExtended(l, to, x, l.Sub(l.Const(wholeTurns*(l.bits()+1)), n))
}
