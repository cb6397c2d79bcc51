package masm

import "perf/internal/guest/x86/isa"

// value is the result of an expression: a number, an address, a register or a place in memory.
type value struct {
	n         int64
	addresses int     // how many are summed in n, less those subtracted
	label     *symbol // that n was reckoned from
	typ       *dataType
	extent    extent

	memory  bool
	terms   [2]term // the registers between its brackets
	segment byte    // an override's prefix

	isRegister bool
	register   isa.Operand

	isType   bool
	cast     bool   // typ comes from PTR
	distance int    // of a jump: 1 after SHORT, 4 after NEAR PTR
	real     string // the digits of a number with a point
	overlong bool   // a string too long to be a number

	guessed bool // it depends on a later definition
	unknown bool // and there is none so far
}

// extent is how many items a definition has, for LENGTHOF, and the count of its first DUP, for LENGTH.
type extent struct{ items, first int }

// term is a register in an address. The zero value is none.
type term struct {
	used  bool
	frame bool // the EBP of a parameter or a local variable
	reg   isa.Reg
	scale int64 // 0 unless it is multiplied
}

func constant(n int64) value { return value{n: n} }

func typeValue(typ *dataType) value { return value{n: int64(typ.size), typ: typ, isType: true} }

func truth(holds bool) int64 {
	if holds {
		return -1
	}
	return 0
}

func (v value) size() int {
	if v.typ == nil {
		return 0
	}
	return v.typ.size
}

func (v value) signed() bool { return v.typ != nil && v.typ.signed }

// usesRegisters reports whether the value is known only when the program runs.
func (v value) usesRegisters() bool { return v.isRegister || v.terms[0].used }

func (v value) isConstant() bool {
	return v.unknown || v.addresses == 0 && !v.memory && !v.usesRegisters() && v.real == "" && !v.overlong
}

// derived returns the number n, as uncertain as the values that it was computed from.
func derived(n int64, from ...value) value {
	v := constant(n)
	for _, f := range from {
		v.guessed, v.unknown = v.guessed || f.guessed, v.unknown || f.unknown
	}
	return v
}

// needConstant rejects what an operator other than + and - cannot work on.
func (a *assembler) needConstant(at token, v value) {
	switch {
	case v.isConstant():
	case v.usesRegisters():
		panic(a.errorf(at, "a register has no value until the program runs, so it cannot be used here").
			WithHint("compute with instructions, or put an address's registers in brackets, as in [esi+4]"))
	case v.real != "":
		panic(a.errorf(at, "a whole number is needed here, not %s", v.real))
	case v.overlong:
		panic(a.errorf(at, "this string is too long to be a number").WithHint("define it with BYTE and use its OFFSET"))
	default:
		panic(a.errorf(at, "a constant is needed here, not a variable or an address").
			WithHint("a variable has no value until the program runs; define a constant with = or EQU"))
	}
}

// add adds or subtracts, as sign is 1 or -1. The result keeps the type of the first part that has one.
func (a *assembler) add(at token, x, y value, sign int) value {
	for _, v := range [...]*value{&x, &y} {
		if v.isRegister || v.real != "" || v.overlong {
			a.needConstant(at, *v)
		}
		if v.isType {
			v.typ = nil
		}
	}
	sum := derived(x.n+int64(sign)*y.n, x, y)
	sum.addresses = x.addresses + sign*y.addresses
	sum.terms = a.joinTerms(at, x.terms, y.terms, sign)
	if y.addresses > 0 && sum.addresses == 0 && !sum.terms[0].used {
		return sum // the distance between two labels is a plain number
	}
	if (sum.addresses < 0 || sum.addresses > 1) && !sum.unknown {
		panic(a.errorf(at, "this would compute with addresses, not with what the variables hold").
			WithHint("load one into a register and use add or sub"))
	}
	if x.typ == nil || y.cast && !x.cast || y.addresses > 0 && sign > 0 && y.typ != nil && !x.cast {
		x.typ = y.typ
		x.extent = y.extent
		x.cast = y.cast
	}
	sum.typ = x.typ
	sum.extent = x.extent
	sum.cast = x.cast
	sum.label = x.label
	if sum.label == nil {
		sum.label = y.label
	}
	sum.memory = x.memory || y.memory
	sum.segment = max(x.segment, y.segment)
	sum.distance = max(x.distance, y.distance)
	return sum
}

func (a *assembler) joinTerms(at token, x, y [2]term, sign int) [2]term {
	switch {
	case !y[0].used:
		return x
	case sign < 0:
		panic(a.errorf(at, "an address cannot subtract a register").WithHint("negate it first with neg, or compute the address with sub"))
	case !x[0].used:
		return y
	case x[1].used || y[1].used:
		panic(a.errorf(at, "an address may use two registers at most").WithHint("a parameter or LOCAL variable already uses ebp"))
	}
	return [2]term{x[0], y[0]}
}

// multiply multiplies two numbers, or scales an index register.
func (a *assembler) multiply(at token, x, y value) value {
	if y.terms[0].used {
		x, y = y, x
	}
	a.needConstant(at, y)
	product := derived(x.n*y.n, x, y)
	if index := x.terms[0]; index.used && !index.frame && !x.terms[1].used && x.addresses == 0 {
		index.scale = max(index.scale, 1) * y.n
		if index.scale <= 0 && !y.unknown {
			panic(a.badScale(at, index.scale))
		}
		product.terms[0], product.memory = index, true
	} else {
		a.needConstant(at, x)
	}
	return product
}

// arithmetic are the operators that take only numbers. Division by zero is caught before.
var arithmetic = map[string]func(x, y int64) int64{
	"/":   func(x, y int64) int64 { return x / y },
	"mod": func(x, y int64) int64 { return x % y },
	"shl": func(x, y int64) int64 { return x << uint64(y) },
	"shr": func(x, y int64) int64 { return int64(unsigned(x) >> uint64(y)) },
	"and": func(x, y int64) int64 { return x & y },
	"or":  func(x, y int64) int64 { return x | y },
	"xor": func(x, y int64) int64 { return x ^ y },
	"eq":  func(x, y int64) int64 { return truth(x == y) },
	"ne":  func(x, y int64) int64 { return truth(x != y) },
	"lt":  func(x, y int64) int64 { return truth(x < y) },
	"le":  func(x, y int64) int64 { return truth(x <= y) },
	"gt":  func(x, y int64) int64 { return truth(x > y) },
	"ge":  func(x, y int64) int64 { return truth(x >= y) },
}

// unsigned gives a negative number the 32 bits that it has in a 32-bit assembler.
func unsigned(n int64) uint64 {
	if n == int64(int32(n)) {
		return uint64(uint32(n))
	}
	return uint64(n)
}

func (a *assembler) apply(operator token, x, y value) value {
	switch operator.key {
	case "+":
		return a.add(operator, x, y, 1)
	case "-":
		return a.add(operator, x, y, -1)
	case "*":
		return a.multiply(operator, x, y)
	}
	if precedence[operator.key] != comparing || x.addresses != y.addresses || x.usesRegisters() || y.usesRegisters() {
		a.needConstant(operator, x)
		a.needConstant(operator, y)
	}
	if x.unknown || y.unknown {
		return derived(0, x, y)
	}
	if y.n == 0 && (operator.key == "/" || operator.key == "mod") {
		panic(a.errorf(operator, "this divides by zero"))
	}
	return derived(arithmetic[operator.key](x.n, y.n), x, y)
}
