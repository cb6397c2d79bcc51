package mips

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/guest/mips/isa"
)

type operation func(b *ir.Builder, x, y ir.Value) ir.Value

var integerMeanings = map[string]meaning{
	"add":   {ir.Arithmetic, checkedAdd},
	"addi":  {ir.Arithmetic, checkedAdd},
	"sub":   {ir.Arithmetic, checkedSubtract},
	"addu":  {ir.Arithmetic, compute((*ir.Builder).Add)},
	"addiu": {ir.Arithmetic, compute((*ir.Builder).Add)},
	"subu":  {ir.Arithmetic, compute((*ir.Builder).Sub)},
	"slt":   {ir.Arithmetic, compute(comparison(ir.Less))},
	"slti":  {ir.Arithmetic, compute(comparison(ir.Less))},
	"sltu":  {ir.Arithmetic, compute(comparison(ir.Below))},
	"sltiu": {ir.Arithmetic, compute(comparison(ir.Below))},

	"and":  {ir.Logic, compute((*ir.Builder).And)},
	"andi": {ir.Logic, compute((*ir.Builder).And)},
	"or":   {ir.Logic, compute((*ir.Builder).Or)},
	"ori":  {ir.Logic, compute((*ir.Builder).Or)},
	"xor":  {ir.Logic, compute((*ir.Builder).Xor)},
	"xori": {ir.Logic, compute((*ir.Builder).Xor)},
	"nor":  {ir.Logic, func(l *lifter) { l.result(l.Complement(l.Or(l.operand(1), l.operand(2)))) }},
	"sll":  {ir.Logic, compute((*ir.Builder).Shl)},
	"sllv": {ir.Logic, compute((*ir.Builder).Shl)},
	"srl":  {ir.Logic, compute((*ir.Builder).Shr)},
	"srlv": {ir.Logic, compute((*ir.Builder).Shr)},
	"sra":  {ir.Logic, compute((*ir.Builder).Sar)},
	"srav": {ir.Logic, compute((*ir.Builder).Sar)},
	"clz":  {ir.Logic, func(l *lifter) { l.result(l.LeadingZeros(l.operand(1))) }},
	"clo":  {ir.Logic, func(l *lifter) { l.result(l.LeadingZeros(l.Complement(l.operand(1)))) }},

	"lui":  {ir.Move, func(l *lifter) { l.result(l.Const(l.in.Last() << 16)) }},
	"movz": {ir.Move, moveIf(ir.Equal)},
	"movn": {ir.Move, moveIf(ir.NotEqual)},
	"movf": {ir.Move, moveIf(ir.Equal)},
	"movt": {ir.Move, moveIf(ir.NotEqual)},
	"mfhi": {ir.Collect, func(l *lifter) { l.result(l.read(isa.HI)) }},
	"mflo": {ir.Collect, func(l *lifter) { l.result(l.read(isa.LO)) }},
	"mthi": {ir.Move, func(l *lifter) { l.write(isa.HI, l.operand(0)) }},
	"mtlo": {ir.Move, func(l *lifter) { l.write(isa.LO, l.operand(0)) }},

	"mult":  {ir.Multiply, multiply((*ir.Builder).MulHighSigned, nil)},
	"multu": {ir.Multiply, multiply((*ir.Builder).MulHigh, nil)},
	"madd":  {ir.Multiply, multiply((*ir.Builder).MulHighSigned, addToHILO)},
	"maddu": {ir.Multiply, multiply((*ir.Builder).MulHigh, addToHILO)},
	"msub":  {ir.Multiply, multiply((*ir.Builder).MulHighSigned, subtractFromHILO)},
	"msubu": {ir.Multiply, multiply((*ir.Builder).MulHigh, subtractFromHILO)},
	"mul": {ir.Multiply, func(l *lifter) {
		multiply((*ir.Builder).MulHighSigned, nil)(l)
		l.result(l.read(isa.LO))
	}},
	"div":  {ir.Divide, divide((*ir.Builder).DivSigned)},
	"divu": {ir.Divide, divide((*ir.Builder).Div)},
}

func compute(do operation) func(*lifter) {
	return func(l *lifter) { l.result(do(l.Builder, l.operand(1), l.operand(2))) }
}

func comparison(cond ir.Cond) operation {
	return func(b *ir.Builder, x, y ir.Value) ir.Value { return b.Compare(cond, 4, x, y) }
}

func checkedAdd(l *lifter) {
	x, y := l.operand(1), l.operand(2)
	sum := l.Add(x, y)
	if addsZero := l.in.Operands[1] == 0 || l.in.Operands[2] == 0; !addsZero {
		l.InvokeIf(l.Compare(ir.Overflow, 4, sum, y), sumOverflows, x, y)
	}
	l.result(sum)
}

func checkedSubtract(l *lifter) {
	x, y := l.operand(1), l.operand(2)
	l.InvokeIf(l.Compare(ir.Overflow, 4, x, y), differenceOverflows, x, y)
	l.result(l.Sub(x, y))
}

var sumOverflows, differenceOverflows = overflow("+", "addu and addiu"), overflow("-", "subu and subiu")

func overflow(sign, unchecked string) *ir.Helper {
	return &ir.Helper{Name: "overflow", Run: func(x, y, _ uint32) (uint32, error) {
		return 0, &exception{cause: overflowCause, message: fmt.Sprintf(
			"arithmetic overflow: %d %s %d does not fit in 32 bits (%s wrap around instead)", int32(x), sign, int32(y), unchecked)}
	}}
}

// moveIf copies the second operand to the first if the third compares so with zero.
func moveIf(cond ir.Cond) func(*lifter) {
	return func(l *lifter) {
		moves := l.CompareConst(cond, 4, l.operand(2), 0)
		to, from := l.in.Register(0), l.in.Register(1)
		for i := range l.words(0) {
			l.write(to+i, l.Select(moves, l.read(from+i), l.read(to+i)))
		}
	}
}

// accumulation combines a product with HI and LO.
type accumulation func(l *lifter, high, low ir.Value) (newHigh, newLow ir.Value)

func multiply(upperHalf operation, accumulate accumulation) func(*lifter) {
	return func(l *lifter) {
		last := len(l.in.Fields) - 1
		x, y := l.operand(last-1), l.operand(last)
		high, low := upperHalf(l.Builder, x, y), l.Mul(x, y)
		if accumulate != nil {
			high, low = accumulate(l, high, low)
		}
		l.write(isa.HI, high)
		l.write(isa.LO, low)
	}
}

func addToHILO(l *lifter, high, low ir.Value) (newHigh, newLow ir.Value) {
	newLow = l.Add(l.read(isa.LO), low)
	return l.Add(l.Add(l.read(isa.HI), high), l.Compare(ir.Below, 4, newLow, low)), newLow
}

func subtractFromHILO(l *lifter, high, low ir.Value) (newHigh, newLow ir.Value) {
	borrow := l.Compare(ir.Below, 4, l.read(isa.LO), low)
	return l.Sub(l.Sub(l.read(isa.HI), high), borrow), l.Sub(l.read(isa.LO), low)
}

// divide leaves HI and LO as they are when the divisor is zero.
func divide(do func(b *ir.Builder, x, y ir.Value) (quotient, remainder ir.Value)) func(*lifter) {
	return func(l *lifter) {
		divisor := l.operand(1)
		quotient, remainder := do(l.Builder, l.operand(0), divisor)
		l.write(isa.HI, l.Select(divisor, remainder, l.read(isa.HI)))
		l.write(isa.LO, l.Select(divisor, quotient, l.read(isa.LO)))
	}
}
