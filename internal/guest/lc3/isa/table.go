// Package isa is the LC-3's instruction set as one table, which assembles, decodes and disassembles.
package isa

import "strings"

// Edition is a version of the machine, named for the edition of Patt and Patel that describes it.
type Edition uint8

// The editions.
const (
	Second   Edition = 1 << iota // with PennSim's additions
	Third                        // as lc3tools has it
	Book                         // the second, without PennSim's additions
	Colorado                     // what Colorado State adds to Book

	all = Second | Third | Book
)

// Op is what an instruction does.
type Op uint8

// The operations.
const (
	Add Op = iota
	Subtract
	Multiply
	And
	Not
	LoadAddress
	Load
	LoadIndirect
	Store
	StoreIndirect
	Push
	Pop
	Branch
	Jump
	JumpToUser
	Call
	Trap
	ReturnFromInterrupt

	// Ops is how many there are.
	Ops
)

// The memory map, in words.
const (
	ResetAddress = 0x0200
	UserBase     = 0x3000
	VideoBase    = 0xc000
	DeviceBase   = 0xfe00
	MemoryWords  = 0x10000
)

// Forms lists every way to write an instruction. A word decodes as the first form that it matches.
//
// In a pattern d, s and t are registers, i is a signed number, u an unsigned one, and p an offset from the PC.
// D is register d again.
var Forms = []*Form{
	form("ADD", "0001 ddd sss 000 ttt", Add, all),
	form("ADD", "0001 ddd sss 1 iiiii", Add, all),
	form("SUB", "0001 ddd sss 010 ttt", Subtract, Second),
	form("MUL", "1101 ddd sss 000 ttt", Multiply, Second),
	form("MUL", "1101 ddd sss 1 iiiii", Multiply, Second),
	form("AND", "0101 ddd sss 000 ttt", And, all),
	form("AND", "0101 ddd sss 1 iiiii", And, all),
	form("NOT", "1001 ddd sss 111111", Not, all),
	form(".COPY", "0001 ddd sss 1 00000", Add, Colorado),
	form(".SETCC", "0001 ddd DDD 1 00000", Add, Colorado),
	form(".ZERO", "0101 ddd DDD 1 00000", And, Colorado),

	form("LEA", "1110 ddd ppppppppp", LoadAddress, all),
	form("LD", "0010 ddd ppppppppp", Load, all),
	form("LDR", "0110 ddd sss iiiiii", Load, all),
	form("LDI", "1010 ddd ppppppppp", LoadIndirect, all),
	form("ST", "0011 ddd ppppppppp", Store, all),
	form("STR", "0111 ddd sss iiiiii", Store, all),
	form("STI", "1011 ddd ppppppppp", StoreIndirect, all),
	form("PUSH", "1101 ddd 110 111111", Push, Colorado),
	form("POP", "1101 ddd 110 000001", Pop, Colorado),

	form("NOP", "0000 000 000000000", Branch, Third|Book),
	form("NOP", "0000 000 ppppppppp", Branch, Third|Book),
	form("BRp", "0000 001 ppppppppp", Branch, all),
	form("BRz", "0000 010 ppppppppp", Branch, all),
	form("BRzp", "0000 011 ppppppppp", Branch, all),
	form("BRn", "0000 100 ppppppppp", Branch, all),
	form("BRnp", "0000 101 ppppppppp", Branch, all),
	form("BRnz", "0000 110 ppppppppp", Branch, all),
	form("BR", "0000 111 ppppppppp", Branch, all),
	form("BRnzp", "0000 111 ppppppppp", Branch, all),

	form("RET", "1100 000 111 000000", Jump, all),
	form("JMP", "1100 000 sss 000000", Jump, all),
	form("RTT", "1100 000 111 000001", JumpToUser, Second),
	form("JMPT", "1100 000 sss 000001", JumpToUser, Second),
	form("JSR", "0100 1 ppppppppppp", Call, all),
	form("JSRR", "0100 000 sss 000000", Call, all),
	form("RTI", "1000 000000000000", ReturnFromInterrupt, all),

	form("GETC", "1111 0000 00100000", Trap, all),
	form("OUT", "1111 0000 00100001", Trap, all),
	form("PUTC", "1111 0000 00100001", Trap, Third|Book),
	form("PUTS", "1111 0000 00100010", Trap, all),
	form("IN", "1111 0000 00100011", Trap, all),
	form("PUTSP", "1111 0000 00100100", Trap, all),
	form("HALT", "1111 0000 00100101", Trap, all),
	form("GETS", "1111 0000 00100110", Trap, Colorado),
	form("NEWLN", "1111 0000 00100111", Trap, Colorado),
	form("TRAP", "1111 0000 uuuuuuuu", Trap, all),
}

// Form is a row of the table.
type Form struct {
	Name     string
	Op       Op
	Editions Edition
	Bits     uint16  // the word with every field zero
	Fields   []Field // in the order of the operands

	mask uint16
}

// Kind is what a field holds.
type Kind uint8

// The kinds of field.
const (
	Register Kind = iota
	Signed
	Unsigned
	Relative
)

// Field is the place of an operand in a word.
type Field struct {
	Kind         Kind
	Shift, Width uint8

	again uint8 // the shift of a second copy, or 0
}

func form(name, pattern string, op Op, editions Edition) *Form {
	kinds := map[byte]Kind{'d': Register, 's': Register, 't': Register, 'i': Signed, 'u': Unsigned, 'p': Relative}
	f := &Form{Name: name, Op: op, Editions: editions}
	letters := strings.ReplaceAll(pattern, " ", "")
	for i, letter := range []byte(letters) {
		shift := uint8(15 - i)
		switch {
		case letter == '0' || letter == '1':
			f.mask |= 1 << shift
			f.Bits |= uint16(letter-'0') << shift
		case letter == 'D':
			f.Fields[0].again = shift
		case i == strings.LastIndexByte(letters, letter):
			f.Fields = append(f.Fields, Field{Kind: kinds[letter], Shift: shift, Width: uint8(strings.Count(letters, string(letter)))})
		}
	}
	return f
}

// Range returns the least and the greatest value that the field can hold.
func (f Field) Range() (least, greatest int) {
	if f.Kind == Signed || f.Kind == Relative {
		return -1 << (f.Width - 1), 1<<(f.Width-1) - 1
	}
	return 0, 1<<f.Width - 1
}

// Place returns the bits that a value gives a word.
func (f Field) Place(value int) uint16 {
	bits := uint16(value) & (1<<f.Width - 1)
	if f.again != 0 {
		return bits<<f.Shift | bits<<f.again
	}
	return bits << f.Shift
}

func (f Field) extract(word uint16) int {
	value := int(word >> f.Shift & (1<<f.Width - 1))
	if _, greatest := f.Range(); value > greatest {
		value -= 1 << f.Width
	}
	return value
}
