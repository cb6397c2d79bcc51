package assembler

import (
	"math"
	"slices"

	"perf/internal/core/timing"
	"perf/internal/guest/mars"
	"perf/internal/guest/riscv/isa"
)

const (
	leastImmediate, mostImmediate = -2048, 2047
	largerImmediate               = "li puts any number in a register"
)

// The operands that forms take.
var (
	general   = mars.RegisterClass("register", mars.General)
	float     = mars.RegisterClass("f-register", mars.Float)
	rounding  = mars.RegisterClass("rounding mode", mars.Rounding)
	small     = mars.NumberClass(0, 31, "")
	immediate = mars.NumberClass(leastImmediate, mostImmediate, largerImmediate)
	upper     = mars.NumberClass(leastImmediate, 1<<20-1, largerImmediate)
	anyNumber = mars.NumberClass(math.MinInt32, math.MaxInt32, "")
	label     = &mars.Class{Name: "label", Shape: mars.Operand.IsLabel}

	control = &mars.Class{Name: "CSR", Least: leastImmediate, Most: 1<<12 - 1, Shape: func(o mars.Operand) bool {
		return o.Bank() == mars.Control || o.IsNumber()
	}}

	// offset is a number and a base register, of which the number may be left out.
	offset = &mars.Class{
		Name: "offset(register)", Least: leastImmediate, Most: mostImmediate, Hint: "add the offset to the register first",
		Shape: func(o mars.Operand) bool { return o.HasBase && !o.HasLabel() && o.Part == "" },
	}
	fullOffset = &mars.Class{
		Name: offset.Name, Least: offset.Least, Most: offset.Most, Hint: offset.Hint,
		Shape: func(o mars.Operand) bool { return offset.Shape(o) && o.HasNumber },
	}

	hiLabel  = partClass("%hi(label)", false, hiPart, relativeHiPart)
	loLabel  = partClass("%lo(label)", false, loPart, relativeLoPart)
	loOffset = partClass("%lo(label)(register)", true, loPart, relativeLoPart)
)

// The words that take a part of an address.
const (
	hiPart, loPart                 = "%hi", "%lo"
	relativeHiPart, relativeLoPart = "%pcrel_hi", "%pcrel_lo"
)

func partClass(name string, hasBase bool, parts ...string) *mars.Class {
	return &mars.Class{Name: name, Shape: func(o mars.Operand) bool { return slices.Contains(parts, o.Part) && o.HasBase == hasBase }}
}

// hi returns the upper 20 bits of a value, given that the lower 12 will count as signed.
func hi(value uint32) uint32 { return (value + 0x800) >> 12 }

// partOf returns an operand's value. Encoding keeps only the low 12 bits of a %lo.
func partOf(o mars.Operand, address uint32) uint32 {
	switch o.Part {
	case hiPart:
		return hi(o.Value)
	case relativeHiPart:
		return hi(o.Value - address)
	case relativeLoPart:
		return o.Value - address
	}
	return o.Value
}

type formTable map[string][]mars.Form[recipe]

func (t formTable) add(mnemonic string, expand recipe, operands ...*mars.Class) {
	t[mnemonic] = append(t[mnemonic], mars.Form[recipe]{Operands: operands, Expand: expand})
}

// recipe turns a statement's operands into basic instructions.
type recipe func(x *expansion)

// The registers that recipes name.
const zero, ra, t1 = uint32(isa.Zero), uint32(isa.RA), uint32(isa.T1)

// expansion is one statement on its way to basic instructions.
type expansion struct {
	a, b, c, d, e uint32 // the operands' values, in the order written
	operands      []mars.Operand
	address       uint32

	code []isa.Instruction
}

func (x *expansion) op(mnemonic string, operands ...uint32) {
	in := isa.Instruction{Op: isa.Named(mnemonic)}
	copy(in.Operands[:], operands)
	x.code = append(x.code, in)
}

// base is the register in the last operand's parentheses.
func (x *expansion) base() uint32 { return x.operands[len(x.operands)-1].Base }

// same passes the operands to a basic instruction as they are.
func same(mnemonic string) recipe {
	return func(x *expansion) { x.op(mnemonic, x.a, x.b, x.c, x.d, x.e) }
}

// based is a load or a store whose last operand has a base register.
func based(mnemonic string) recipe {
	return func(x *expansion) { x.op(mnemonic, x.a, x.b, x.base()) }
}

var fieldClasses = map[isa.Kind]*mars.Class{
	isa.General: general, isa.Single: float, isa.Double: float, isa.Immediate: immediate, isa.Upper: upper,
	isa.Small: small, isa.CSR: control, isa.Rounding: rounding, isa.Target: label,
}

func isAccess(op *isa.Op) bool { return op.Class == timing.Load || op.Class == timing.Store }

// accessed returns the class of the register that an access loads or stores.
func accessed(op *isa.Op) *mars.Class { return fieldClasses[op.Fields[0].Kind] }

// addBasic adds an instruction as the manual writes it. Its rounding mode may be left out for dyn.
func (t formTable) addBasic(op *isa.Op) {
	if isAccess(op) {
		t.add(op.Name, based(op.Name), accessed(op), fullOffset)
		return
	}
	operands := make([]*mars.Class, len(op.Fields))
	for i, field := range op.Fields {
		operands[i] = fieldClasses[field.Kind]
	}
	if op.Has(isa.Rounding) {
		last := len(operands) - 1
		t.add(op.Name, func(x *expansion) {
			same(op.Name)(x)
			x.code[0].Operands[last] = isa.Dynamic
		}, operands[:last]...)
	}
	t.add(op.Name, same(op.Name), operands...)
}
