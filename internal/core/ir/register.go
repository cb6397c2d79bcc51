package ir

// Reg numbers a guest's register: its index in the guest's table of [Register].
type Reg uint8

// Fuel is the one register that every guest has: the cycles left before the engine must pause.
// Being an ordinary register, it is folded, allocated and rebuilt at exits like any other.
// Lifters only read it, through [Builder.Clock].
const Fuel Reg = 255

// FirstCarrier starts a few registers that no guest has, in which the optimiser carries values from block to block.
const FirstCarrier Reg = 248

// Carriers is how many of them there are.
const Carriers = 3

// IsCarrier reports whether a register is one of those.
func IsCarrier(reg Reg) bool { return reg-FirstCarrier < Carriers }

// Regs is the number of registers that there can be.
const Regs = 256

// Kind says what a register holds.
type Kind uint8

// The kinds of register.
const (
	Word   Kind = iota // something that a programmer sees
	Flag               // 0 or 1, always written whole
	Hidden             // a lifter's or a cycle model's own state
	Time               // a moment on [Builder.Clock], which the machine keeps in step with that clock
)

// Register describes one register of a guest.
type Register struct {
	Name    string
	Kind    Kind
	Aliases []string
}

// RegSet is a set of registers' bytes.
type RegSet [Regs * 4 / 64]uint64

// Set returns the set of all the bytes of regs.
func Set(regs ...Reg) RegSet {
	var set RegSet
	for _, reg := range regs {
		set.Add(reg, 0, 4)
	}
	return set
}

// Add adds size bytes at offset of a register.
func (s *RegSet) Add(reg Reg, offset, size uint8) { s[reg/16] |= byteBits(reg, offset, size) }

// Remove removes size bytes at offset of a register.
func (s *RegSet) Remove(reg Reg, offset, size uint8) { s[reg/16] &^= byteBits(reg, offset, size) }

// Touches reports whether any byte of the register is in the set.
func (s *RegSet) Touches(reg Reg) bool { return s[reg/16]&byteBits(reg, 0, 4) != 0 }

// Bits has ones in those bytes of a register that are in the set.
func (s *RegSet) Bits(reg Reg) uint32 {
	var bits uint32
	for offset := range uint8(4) {
		if s[reg/16]&byteBits(reg, offset, 1) != 0 {
			bits |= 0xff << (8 * offset)
		}
	}
	return bits
}

// Union adds all of other.
func (s *RegSet) Union(other *RegSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func byteBits(reg Reg, offset, size uint8) uint64 {
	return (1<<size - 1) << (uint8(reg%16)*4 + offset)
}
