package flow

import "perf/internal/core/ir"

// Set is some bytes of some registers.
type Set ir.RegSet

// Whole returns all the bytes of the registers.
func Whole(regs ...ir.Reg) Set { return Set(ir.Set(regs...)) }

// Part returns size bytes of a register, from an offset.
func Part(reg ir.Reg, offset, size uint8) Set {
	var set ir.RegSet
	set.Add(reg, offset, size)
	return Set(set)
}

// With returns the union.
func (s Set) With(other Set) Set {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// Without returns the difference.
func (s Set) Without(other Set) Set {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

// Within returns the intersection.
func (s Set) Within(other Set) Set { return s.Without(s.Without(other)) }

// Meets reports whether the sets share a byte.
func (s Set) Meets(other Set) bool { return s.Without(other) != s }

// Empty reports whether the set has no byte.
func (s Set) Empty() bool { return s == Set{} }

// Has reports whether any byte of a register is in the set.
func (s Set) Has(reg ir.Reg) bool { return (*ir.RegSet)(&s).Touches(reg) }
