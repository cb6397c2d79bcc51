package riscv

import (
	"perf/internal/core/ir"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/riscv/fpu"
	"perf/internal/guest/riscv/isa"
)

// The IR's floating point rounds to nearest, has one NaN and raises no flags. That is right for nearly every operand
// of nearly every program, which never names fcsr. So an instruction has a short cut, which also says when it cannot be trusted.

// shortCut returns a result, and a condition under which it may be wrong, or none.
type shortCut func(l *lifter) (result ir.Number, doubt ir.Value)

func floatMeanings() map[string]meaning {
	table := map[string]meaning{
		"fmv.x.w": {ir.Move, func(l *lifter) { l.result(l.operand(1)) }},
		"fmv.w.x": {ir.Move, func(l *lifter) { l.floatResult(ir.Number{Low: l.operand(1)}) }},
	}
	for _, suffix := range []string{".s", ".d"} {
		table["fsgnj"+suffix] = meaning{ir.Move, injectSign(func(_ *ir.Builder, _, y ir.Value) ir.Value { return y })}
		table["fsgnjn"+suffix] = meaning{ir.Float, injectSign(func(b *ir.Builder, _, y ir.Value) ir.Value { return b.Complement(y) })}
		table["fsgnjx"+suffix] = meaning{ir.Float, injectSign((*ir.Builder).Xor)}
	}
	for _, op := range isa.Table() {
		if calculations[family(op.Name)] != nil {
			table[op.Name] = meaning{ir.Float, (*lifter).calculate}
		}
	}
	return table
}

var formats = map[isa.Kind]ir.Format{isa.Single: ir.Single, isa.Double: ir.Double, isa.General: ir.Integer}

func (l *lifter) format(operand int) ir.Format { return formats[l.in.Fields[operand].Kind] }

// source reads an operand. A single that is not boxed is a NaN.
func (l *lifter) source(operand int) ir.Number {
	x := ir.Number{Low: l.operand(operand)}
	switch format, upper := l.format(operand), l.in.Register(operand)+1; {
	case format == ir.Double:
		x.High = l.Get(upper)
	case format == ir.Single && l.host.Boxed:
		x.Low = l.Select(l.CompareConst(ir.Equal, 4, l.Get(upper), service.Box), x.Low, l.Const(ir.SingleNaN))
	}
	return x
}

func (l *lifter) floatResult(x ir.Number) {
	l.result(x.Low)
	switch upper := l.in.Register(0) + 1; l.format(0) {
	case ir.Double:
		l.Put(upper, x.High)
	case ir.Single:
		l.Put(upper, l.Const(service.Box))
	default:
	}
}

// signed returns the word of a number that holds its sign.
func signed(x *ir.Number) *ir.Value {
	if x.High != ir.None {
		return &x.High
	}
	return &x.Low
}

const signBit = 1 << 31

func injectSign(choose operation) func(*lifter) {
	return func(l *lifter) {
		x, y := l.source(1), l.source(2)
		sign := l.AndConst(choose(l.Builder, *signed(&x), *signed(&y)), signBit)
		*signed(&x) = l.Or(l.AndConst(*signed(&x), signBit-1), sign)
		l.floatResult(x)
	}
}

func (l *lifter) calculate() {
	exact := l.calculator(l.in)
	cut := l.shortCut()
	if cut == nil {
		l.Invoke(l.wholeHelper(l.in, exact))
		return
	}
	// A helper that is not called gives 0. So this one gives the bits in which the short cut is wrong.
	result, doubt := cut(l)
	correction := &ir.Helper{Name: l.in.Name, Effort: softEffort, Run: func(guess, shift, _ uint32) (uint32, error) {
		bits, err := exact()
		return guess ^ uint32(bits>>shift), err
	}}
	for i, word := range []*ir.Value{&result.Low, &result.High} {
		if *word != ir.None && doubt != ir.None {
			*word = l.Xor(*word, l.InvokeIf(doubt, correction, *word, l.Const(32*uint32(i))))
		}
	}
	l.floatResult(result)
}

// softEffort is about how many ordinary calls of a helper an operation of package fpu takes as long as, beyond its own.
const softEffort = 2

// wholeHelper does all of an instruction.
func (p *processor) wholeHelper(in isa.Instruction, exact func() (uint64, error)) *ir.Helper {
	to, kind := in.Register(0), in.Fields[0].Kind
	helper := &ir.Helper{Name: in.Name, Effort: softEffort, Run: func(_, _, _ uint32) (uint32, error) {
		bits, err := exact()
		if err != nil || to == isa.Zero {
			return 0, err
		}
		if kind == isa.Single {
			bits |= service.Box << 32
		}
		p.m.Regs[to] = uint32(bits)
		if kind.IsFloat() {
			p.m.Regs[to+1] = uint32(bits >> 32)
		}
		return 0, nil
	}}
	reads, writes := in.Registers()
	helper.Reads, helper.Writes = withUpperHalves(reads), withUpperHalves(writes)
	if p.uses.floatStatus {
		helper.Reads.Add(fcsr, 0, 4)
		helper.Writes.Add(fcsr, 0, 4)
	}
	return helper
}

func withUpperHalves(registers []ir.Reg) ir.RegSet {
	set := ir.Set(registers...)
	for _, r := range registers {
		if r >= isa.F0 {
			set.Add(r+1, 0, 4)
		}
	}
	return set
}

// shortCut returns the instruction's, or nil.
func (l *lifter) shortCut() shortCut {
	name, mode := family(l.in.Name), fpu.NearestEven
	if l.in.Has(isa.Rounding) && l.in.Last() != isa.Dynamic {
		mode = fpu.Mode(l.in.Last())
	}
	switch {
	case l.uses.floatStatus:
		return nil
	case name == "fcvt.w." && mode == fpu.TowardZero:
		return truncate
	case mode != fpu.NearestEven:
		return nil
	case len(l.in.Fields) == len(l.in.Operands) && l.format(0) == ir.Double: // a fused multiply-add
		return nil
	}
	return shortCuts[name]
}
