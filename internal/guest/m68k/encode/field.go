package encode

import (
	"fmt"
	"math"
)

// Field is a place for a number in an instruction, or in data.
type Field struct {
	name     string
	min, max int64
	hint     string
	bytes    int   // that hold it
	bits     uint8 // that it takes of them, or 0 for all
	shift    uint8
	relative bool
}

// The fields. Where the sign is the programmer's business, either reading may fit.
var (
	ByteValue = &Field{name: "a byte", min: -255, max: 255, bytes: 1}
	WordValue = &Field{name: "a word", min: -65535, max: 65535, bytes: 2}
	LongValue = &Field{name: "a long", min: math.MinInt64, max: math.MaxInt64, bytes: 4}

	Displacement = &Field{name: "a displacement", min: -32768, max: 32767, bytes: 2}
	Quick        = &Field{name: "a quick constant", min: 1, max: 8, bytes: 2, bits: 3, shift: 9,
		hint: "add and sub take any constant"}
	ShiftCount = &Field{name: "a shift count", min: 1, max: 8, bytes: 2, bits: 3, shift: 9,
		hint: "shift twice, or put the count in a data register"}
	TrapNumber = &Field{name: "a trap number", min: 0, max: 15, bytes: 2, bits: 4}

	moveqValue = &Field{name: "the constant of moveq", min: -128, max: 127, bytes: 1,
		hint: "move.l takes any constant"}
	shortAddress = &Field{name: "a short address", min: -32768, max: 65535, bytes: 2,
		hint: "leave out the .w"}
	indexOffset = &Field{name: "a displacement beside an index", min: -128, max: 127, bytes: 1,
		hint: "load the address into an address register with lea first"}
	pcOffset = &Field{name: "a distance from the PC", min: -32768, max: 32767, bytes: 2, relative: true,
		hint: "use the address alone, without the PC"}
	pcIndexOffset = &Field{name: "a distance from the PC beside an index", min: -128, max: 127, bytes: 1, relative: true,
		hint: indexOffset.hint}
	shortBranch = &Field{name: "the distance of a short branch", min: -128, max: 127, bytes: 1, relative: true,
		hint: "use the word form of the branch, .w"}
	wordBranch = &Field{name: "the distance of a branch", min: -32768, max: 32767, bytes: 2, relative: true,
		hint: "jmp and jsr reach any address"}
)

// Relative reports whether the field holds a distance from the PC.
func (f *Field) Relative() bool { return f.relative }

// Put stores value in the field, which starts at code[0].
func (f *Field) Put(code []byte, value int64) error {
	if value < f.min || value > f.max {
		return &Error{
			Message: fmt.Sprintf("%d is out of range: %s must be from %d to %d", value, f.name, f.min, f.max),
			Hint:    f.hint,
		}
	}
	if f == shortBranch && value == 0 { // that encoding announces the word form
		return &Error{Message: "a short branch cannot go to the very next instruction", Hint: "remove the branch, or use its word form, .w"}
	}
	if f.bits != 0 {
		value = value & (1<<f.bits - 1) << f.shift
	}
	for i := range f.bytes {
		code[i] |= byte(value >> (8 * (f.bytes - 1 - i)))
	}
	return nil
}

// Fixup is a field that waits for the value of a Late operand.
type Fixup struct {
	Field   *Field
	Operand int // which, from 0
	Offset  int // of the field in the instruction
	PC      int // the offset in the instruction that a relative field counts from
}

// Error says why there is no such instruction.
type Error struct {
	Message, Hint string
	Operand       int // the one at fault, from 1, or 0 for the instruction as a whole
}

func (e *Error) Error() string { return e.Message }
