package riscv

import "perf/internal/core/ir"

type operation func(b *ir.Builder, x, y ir.Value) ir.Value

func integerMeanings() map[string]meaning {
	table := map[string]meaning{
		"lui":   {ir.Move, func(l *lifter) { l.result(l.Const(l.in.Last() << 12)) }},
		"auipc": {ir.Move, func(l *lifter) { l.result(l.Const(l.pc + l.in.Last()<<12)) }},
	}
	add := func(class ir.Class, do operation, names ...string) {
		for _, name := range names {
			table[name] = meaning{class, func(l *lifter) { l.result(do(l.Builder, l.operand(1), l.operand(2))) }}
		}
	}
	add(ir.Arithmetic, (*ir.Builder).Add, "add", "addi")
	add(ir.Arithmetic, (*ir.Builder).Sub, "sub")
	add(ir.Arithmetic, comparison(ir.Less), "slt", "slti")
	add(ir.Arithmetic, comparison(ir.Below), "sltu", "sltiu")
	add(ir.Logic, (*ir.Builder).And, "and", "andi")
	add(ir.Logic, (*ir.Builder).Or, "or", "ori")
	add(ir.Logic, (*ir.Builder).Xor, "xor", "xori")
	add(ir.Logic, (*ir.Builder).Shl, "sll", "slli")
	add(ir.Logic, (*ir.Builder).Shr, "srl", "srli")
	add(ir.Logic, (*ir.Builder).Sar, "sra", "srai")
	add(ir.Multiply, (*ir.Builder).Mul, "mul")
	add(ir.Multiply, (*ir.Builder).MulHighSigned, "mulh")
	add(ir.Multiply, (*ir.Builder).MulHigh, "mulhu")
	add(ir.Multiply, mulHighMixed, "mulhsu")
	add(ir.Divide, quotient((*ir.Builder).DivSigned), "div")
	add(ir.Divide, quotient((*ir.Builder).Div), "divu")
	add(ir.Divide, remainder((*ir.Builder).DivSigned), "rem")
	add(ir.Divide, remainder((*ir.Builder).Div), "remu")
	return table
}

func comparison(cond ir.Cond) operation {
	return func(b *ir.Builder, x, y ir.Value) ir.Value { return b.Compare(cond, 4, x, y) }
}

// mulHighMixed takes only x as signed. A negative x is 2^32 less than its bits say, which takes y off the upper half.
func mulHighMixed(b *ir.Builder, x, y ir.Value) ir.Value {
	return b.Sub(b.MulHigh(x, y), b.And(b.Sar(x, b.Const(31)), y))
}

type division func(b *ir.Builder, x, y ir.Value) (quotient, remainder ir.Value)

// quotient is all ones when the divisor is zero.
func quotient(divide division) operation {
	return func(b *ir.Builder, x, y ir.Value) ir.Value {
		q, _ := divide(b, x, y)
		return b.Select(y, q, b.Const(ir.Mask(4)))
	}
}

// remainder is then the dividend, as it is in the IR.
func remainder(divide division) operation {
	return func(b *ir.Builder, x, y ir.Value) ir.Value {
		_, r := divide(b, x, y)
		return r
	}
}
