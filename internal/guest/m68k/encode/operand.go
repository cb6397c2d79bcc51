// Package encode turns a 68000 instruction into bytes. It knows no syntax and makes no choices:
// quick forms, branch sizes and the way an address is reached are for the front end to pick.
package encode

// Size is the width of an operation. For a branch, Byte is the short form.
type Size uint8

// The sizes. Unsized means a word where there is a choice.
const (
	Unsized Size = iota
	Byte
	Word
	Long
)

// String returns the suffix, with its dot.
func (s Size) String() string { return [...]string{"", ".b", ".w", ".l"}[s] }

// Mode is a kind of operand.
type Mode uint8

// The addressing modes in the order of their encoding, then the operands that are not effective addresses.
const (
	DataRegister Mode = iota
	AddressRegister
	Indirect
	PostIncrement
	PreDecrement
	Displaced
	Indexed
	AbsoluteWord
	AbsoluteLong
	PCDisplaced
	PCIndexed
	Immediate
	RegisterList
	CCR
	SR
	USP
	Target // where a branch goes
)

// String returns the mode in the notation of Motorola's manual.
func (m Mode) String() string {
	return [...]string{
		"Dn", "An", "(An)", "(An)+", "-(An)", "d(An)", "d(An,Xn)", "address", "address",
		"d(PC)", "d(PC,Xn)", "#n", "registers", "CCR", "SR", "USP", "label",
	}[m]
}

// Operand is one operand of an instruction.
type Operand struct {
	Mode      Mode
	Register  uint8 // 0 to 7
	Index     uint8 // 0 to 7 for D0 to D7, 8 to 15 for A0 to A7
	LongIndex bool

	// Late says that Value is not known yet, and asks for a Fixup.
	Late bool

	// Value is the constant, address or displacement; relative to the PC, it is the displacement too.
	// A RegisterList has D0 in bit 0 and A7 in bit 15, whereas an Immediate mask of MOVEM is used as it is.
	Value int64
}

// effectiveAddress returns the six bits of mode and register.
func (o *Operand) effectiveAddress() uint16 {
	if o.Mode >= AbsoluteWord {
		return 7<<3 | uint16(o.Mode-AbsoluteWord)
	}
	return uint16(o.Mode)<<3 | uint16(o.Register)
}

// Mask returns the registers that a register or a list names, with D0 in bit 0.
func (o *Operand) Mask() uint16 {
	switch o.Mode {
	case DataRegister:
		return 1 << o.Register
	case AddressRegister:
		return 1 << (8 + o.Register)
	default:
		return uint16(o.Value)
	}
}
