package isa

// Kind says what an operand is.
type Kind uint8

// The kinds of operand.
const (
	General   Kind = iota
	Base           // a general register in parentheses
	Single         // a floating-point register
	Double         // likewise
	Immediate      // 12 bits, signed
	Upper          // the 20 bits above those
	Small          // unsigned, of 5 bits or fewer
	CSR
	Rounding
	Target // of a branch or a jump, which the word holds as a distance
)

// Field is the place of one operand in a word.
type Field struct {
	Kind    Kind
	written bool
	pieces  []piece // the most significant first
}

// piece is some bits of an operand, from bit low of it, that lie at bit at of the word.
type piece struct{ low, width, at uint8 }

// The operand fields, named as in the manual.
var (
	rd  = Field{General, true, []piece{{0, 5, 7}}}
	rs1 = Field{General, false, []piece{{0, 5, 15}}}
	rs2 = Field{General, false, []piece{{0, 5, 20}}}
	rs3 = Field{General, false, []piece{{0, 5, 27}}}

	base  = rs1.as(Base)
	shamt = rs2.as(Small)
	uimm  = rs1.as(Small)
	rm    = Field{Rounding, false, []piece{{0, 3, 12}}}
	pred  = Field{Small, false, []piece{{0, 4, 24}}}
	succ  = Field{Small, false, []piece{{0, 4, 20}}}
	csr   = immI.as(CSR)

	immI = Field{Immediate, false, []piece{{0, 12, 20}}}
	immS = Field{Immediate, false, []piece{{5, 7, 25}, {0, 5, 7}}}
	immU = Field{Upper, false, []piece{{0, 20, 12}}}
	immB = Field{Target, false, []piece{{12, 1, 31}, {11, 1, 7}, {5, 6, 25}, {1, 4, 8}}}
	immJ = Field{Target, false, []piece{{20, 1, 31}, {12, 8, 12}, {11, 1, 20}, {1, 10, 21}}}
)

func (f Field) as(kind Kind) Field {
	f.Kind = kind
	return f
}

// scatter returns a value's bits in their places in a word.
func (f Field) scatter(value uint32) (word uint32) {
	for _, p := range f.pieces {
		word |= value >> p.low & (1<<p.width - 1) << p.at
	}
	return word
}

// gather undoes scatter, and extends the sign where there is one.
func (f Field) gather(word uint32) (value uint32) {
	for _, p := range f.pieces {
		value |= word >> p.at & (1<<p.width - 1) << p.low
	}
	if f.Kind != Immediate && f.Kind != Target {
		return value
	}
	spare := 32 - f.pieces[0].low - f.pieces[0].width
	return uint32(int32(value<<spare) >> spare)
}
