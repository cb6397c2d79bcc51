package assembler

import (
	"fmt"
	"math"
	"slices"

	"perf/internal/core/timing"
	"perf/internal/guest/mars"
	"perf/internal/guest/mips/isa"
)

// The operands that forms take.
var (
	general     = mars.RegisterClass("register", mars.General)
	float       = mars.RegisterClass("$f-register", mars.Float)
	control     = mars.RegisterClass("$0-$31", mars.General)
	flag        = &mars.Class{Name: "flag", Shape: mars.Operand.IsNumber, Most: 31}
	shiftAmount = mars.NumberClass(0, 31, "")
	signed16    = mars.NumberClass(math.MinInt16, math.MaxInt16, "li puts any number in a register")
	unsigned16  = mars.NumberClass(0, math.MaxUint16, signed16.Hint)
	anyNumber   = mars.NumberClass(math.MinInt32, math.MaxInt32, "")
	codeLabel   = &mars.Class{Name: "label", Shape: mars.Operand.IsLabel}
	address     = &mars.Class{Name: "address", Shape: func(o mars.Operand) bool { return o.HasLabel() || o.HasNumber || o.HasBase }}
	realNumber  = &mars.Class{Name: "number", Shape: func(o mars.Operand) bool {
		_, isReal := o.Real()
		return o.IsNumber() || isReal && !o.HasBase
	}}
)

type formTable map[string][]mars.Form[recipe]

func (t formTable) add(mnemonic string, expand recipe, operands ...*mars.Class) {
	t[mnemonic] = append(t[mnemonic], mars.Form[recipe]{Operands: operands, Expand: expand})
}

func marsForms() formTable {
	t := formTable{}
	for _, op := range isa.Table {
		t.addBasic(op)
	}
	t.addArithmetic()
	t.addComparisons()
	t.addBranches()
	t.addProducts()
	t.addAccesses()
	return t
}

var fieldClasses = map[isa.Kind]*mars.Class{
	isa.General: general, isa.Single: float, isa.Double: float, isa.Flag: flag, isa.Control: control, isa.Amount: shiftAmount,
	isa.Signed: signed16, isa.Unsigned: unsigned16, isa.Code: unsigned16, isa.Offset: codeLabel, isa.Target: codeLabel,
}

func (t formTable) addBasic(op *isa.Op) {
	if op.Class == timing.Load || op.Class == timing.Store {
		t.add(op.Name, access(op.Name), fieldClasses[op.Fields[0].Kind], address)
		return
	}
	operands := make([]*mars.Class, len(op.Fields))
	for i, field := range op.Fields {
		operands[i] = fieldClasses[field.Kind]
	}
	// A flag, or the code of a break, may be left out for 0.
	if i := slices.IndexFunc(op.Fields, func(f isa.Field) bool { return f.Kind == isa.Flag || f.Kind == isa.Code }); i >= 0 {
		t.add(op.Name, func(x *expansion) {
			x.op(op.Name, slices.Insert([]uint32{x.a, x.b}, i, 0)...)
		}, slices.Delete(slices.Clone(operands), i, i+1)...)
	}
	t.add(op.Name, same(op.Name), operands...)
}

// recipe turns a statement's operands into basic instructions.
type recipe func(x *expansion)

// The registers that recipes name.
const zero, at, ra = uint32(isa.Zero), uint32(isa.AT), uint32(isa.RA)

// expansion is one statement on its way to basic instructions.
type expansion struct {
	a, b, c       uint32 // the operands' values, in the order written
	last          mars.Operand
	address       uint32
	delayed, spim bool
	compact       bool // every label fits in 16 bits

	code    []isa.Instruction
	problem string
}

func (x *expansion) op(mnemonic string, operands ...uint32) {
	in := isa.Instruction{Op: isa.Named(mnemonic)}
	copy(in.Operands[:], operands)
	x.code = append(x.code, in)
}

// next returns the second register of a pair.
func (x *expansion) next(register uint32) uint32 {
	if register == 31 {
		x.problem = fmt.Sprintf("this needs a pair of registers, and none follows number %d", register)
	}
	return register + 1
}

// loadWord puts any value in a register, always in two instructions.
func (x *expansion) loadWord(register, value uint32) {
	x.op("lui", at, value>>16)
	x.op("ori", register, at, value&0xffff)
}

// same passes the operands to a basic instruction as they are.
func same(mnemonic string) recipe {
	return func(x *expansion) { x.op(mnemonic, x.a, x.b, x.c) }
}

// inPlace makes "op r, n" of "op r, r, n".
func inPlace(then recipe) recipe {
	return func(x *expansion) {
		x.b, x.c = x.a, x.b
		then(x)
	}
}

// throughHalf puts the third operand, a signed 16-bit number, in $at for a recipe that wants a register.
func throughHalf(then recipe) recipe {
	return func(x *expansion) {
		x.op("addi", at, zero, x.c)
		x.c = at
		then(x)
	}
}

// throughWord is throughHalf for any number.
func throughWord(then recipe) recipe {
	return func(x *expansion) {
		x.loadWord(at, x.c)
		x.c = at
		then(x)
	}
}

// addWithNumber lets the third operand of a recipe be a number.
func (t formTable) addWithNumber(mnemonic string, onRegisters recipe) {
	t.add(mnemonic, throughHalf(onRegisters), general, general, signed16)
	t.add(mnemonic, throughWord(onRegisters), general, general, anyNumber)
}
