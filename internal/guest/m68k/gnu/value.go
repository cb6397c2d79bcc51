package gnu

// value is a number, plus a symbol or an operation that cannot be worked out yet.
type value struct {
	number    int64
	symbol    *symbol
	operation *operation
}

func (v value) known() bool { return v.symbol == nil && v.operation == nil }

type operation struct {
	operator    *operator
	left, right value
}

type operator struct {
	text  string
	rank  int
	apply func(a, b int64) int64
}

// How tightly the operators bind, loosest first. It is not C's order.
const (
	unaryOnly = iota
	logical
	comparing
	adding
	bitwise
	multiplying
)

// truth is -1 for true, as comparisons give it.
func truth(condition bool) int64 {
	if condition {
		return -1
	}
	return 0
}

var (
	plus      = &operator{"+", adding, func(a, b int64) int64 { return a + b }}
	minus     = &operator{"-", adding, func(a, b int64) int64 { return a - b }}
	divide    = &operator{"/", multiplying, func(a, b int64) int64 { return a / b }}
	remainder = &operator{"%", multiplying, func(a, b int64) int64 { return a % b }}
	orNot     = &operator{"!", bitwise, func(a, b int64) int64 { return a | ^b }}
	not       = &operator{"!", unaryOnly, func(_, b int64) int64 { return -truth(b == 0) }}
	fromEnd   = &operator{DataEnd, unaryOnly, minus.apply}
)

// infix lists an operator before any that it starts with.
var infix = []*operator{
	plus, minus, divide, remainder,
	{"*", multiplying, func(a, b int64) int64 { return a * b }},
	{"<<", multiplying, func(a, b int64) int64 { return a << uint64(b) }},
	{">>", multiplying, func(a, b int64) int64 { return int64(uint64(a) >> uint64(b)) }},
	{"&&", logical, func(a, b int64) int64 { return -truth(a != 0 && b != 0) }},
	{"&", bitwise, func(a, b int64) int64 { return a & b }},
	{"^", bitwise, func(a, b int64) int64 { return a ^ b }},
	{"==", comparing, func(a, b int64) int64 { return truth(a == b) }},
	{"!=", comparing, func(a, b int64) int64 { return truth(a != b) }},
	{"<>", comparing, func(a, b int64) int64 { return truth(a != b) }},
	{"<=", comparing, func(a, b int64) int64 { return truth(a <= b) }},
	{">=", comparing, func(a, b int64) int64 { return truth(a >= b) }},
	{"<", comparing, func(a, b int64) int64 { return truth(a < b) }},
	{">", comparing, func(a, b int64) int64 { return truth(a > b) }},
	orNot,
}

// prefix gives each unary operator as a binary one whose left side is 0.
var prefix = map[byte]*operator{'+': plus, '-': minus, '~': orNot, '!': not}

// combine folds what GNU as would: only a value known at once can choose a shorter encoding.
func combine(op *operator, a, b value) value {
	switch {
	case a.known() && b.known() && !op.dividesByZero(b.number):
		return value{number: op.apply(a.number, b.number)}
	case (op == plus || op == minus) && b.known():
		a.number = op.apply(a.number, b.number)
		return a
	case op == plus && a.known():
		b.number += a.number
		return b
	case op == minus:
		if x, y := anchor(a), anchor(b); x.symbol != nil && y.symbol != nil && x.symbol.fragment == y.symbol.fragment {
			return value{number: x.number - y.number + int64(x.symbol.offset-y.symbol.offset)}
		}
	}
	return value{operation: &operation{op, a, b}}
}

func (op *operator) dividesByZero(right int64) bool {
	return right == 0 && (op == divide || op == remainder)
}
