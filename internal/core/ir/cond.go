package ir

// Cond is a question about the subtraction a-b. Opposites differ in the lowest bit.
type Cond uint8

// The conditions. Less and Greater are signed; Below and Above are unsigned.
const (
	Equal Cond = iota
	NotEqual
	Below
	AboveOrEqual
	BelowOrEqual
	Above
	Less
	GreaterOrEqual
	LessOrEqual
	Greater
	Overflow
	NoOverflow
	Negative
	NotNegative

	// Only for Leave: whether a&b is 0.
	Disjoint
	Overlapping
)

// Conds is how many conditions a Compare can have.
const Conds = Disjoint

var condNames = [...]string{
	"==", "!=", "<u", ">=u", "<=u", ">u", "<", ">=", "<=", ">", "overflow", "nooverflow", "negative", "notnegative", "disjoint", "overlapping",
}

func (c Cond) String() string { return condNames[c] }

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Holds answers the question for the low size bytes of a and b.
func (c Cond) Holds(size uint8, a, b uint32) bool {
	// With the operands at the top of the word, every size behaves like 32 bits.
	shift := (32 - 8*size) & 31
	a, b = a<<shift, b<<shift
	var holds bool
	switch c &^ 1 {
	case Equal:
		holds = a == b
	case Below:
		holds = a < b
	case BelowOrEqual:
		holds = a <= b
	case Less:
		holds = int32(a) < int32(b)
	case LessOrEqual:
		holds = int32(a) <= int32(b)
	case Overflow:
		holds = int32((a^b)&(a^(a-b))) < 0
	case Negative:
		holds = int32(a-b) < 0
	default:
		holds = a&b == 0
	}
	return holds != (c&1 != 0)
}
