package assembler

import (
	"perf/internal/guest/mars"
	"perf/internal/guest/mips/isa"
)

// addAccesses adds the pseudo-instructions that take an address.
func (t formTable) addAccesses() {
	t.add("la", loadAddress, general, address)
	for alias, basic := range map[string]string{"l.s": "lwc1", "l.d": "ldc1", "s.s": "swc1", "s.d": "sdc1"} {
		t.add(alias, func(x *expansion) {
			if x.last.HasBase && x.last.HasNumber && !x.spim {
				x.accessLong(basic, x.a, x.b) // however small the offset
			} else {
				access(basic)(x)
			}
		}, float, address)
	}
	for mnemonic, expand := range map[string]recipe{
		"ld": pair("lw"), "sd": pair("sw"),
		"ulw": unalignedWord("lwl", "lwr"), "usw": unalignedWord("swl", "swr"),
		"ulh": unalignedHalf("lb"), "ulhu": unalignedHalf("lbu"), "ush": storeUnalignedHalf,
	} {
		t.add(mnemonic, expand, general, address)
	}
}

func loadAddress(x *expansion) {
	switch where := x.last; {
	case where.IsNumber():
		loadNumber(x)
	case x.isCompactLabel():
		x.op("addi", x.a, where.Base, x.b)
	case !where.HasBase:
		x.loadWord(x.a, x.b)
	case !where.HasLabel() && !where.HasNumber:
		x.op("addi", x.a, where.Base, 0)
	case x.offsetIs(unsigned16):
		x.op("ori", at, zero, x.b)
		x.op("add", x.a, where.Base, at)
	default:
		x.loadWord(at, x.b)
		x.op("add", x.a, where.Base, at)
	}
}

// offsetIs reports whether the address has no label, and a number of the class or none.
func (x *expansion) offsetIs(c *mars.Class) bool { return !x.last.HasLabel() && c.Holds(x.b) }

// isCompactLabel reports whether the address is a label that needs no lui. With a number added, MARS still uses one.
func (x *expansion) isCompactLabel() bool { return x.compact && x.last.HasLabel() && !x.last.HasNumber }

// access is a basic load or store, with any shape of address.
func access(mnemonic string) recipe {
	integer := isa.Named(mnemonic).Fields[0].Kind == isa.General
	return func(x *expansion) {
		switch {
		case x.offsetIs(signed16), x.isCompactLabel():
			x.op(mnemonic, x.a, x.b, x.last.Base)
		case x.offsetIs(unsigned16) && integer:
			if mnemonic == "swr" && !x.last.HasBase {
				x.problem = "MARS cannot assemble swr with an address from 32768 to 65535"
			}
			x.op("ori", at, zero, x.b)
			x.accessThroughAT(mnemonic, x.a, 0)
		default:
			x.accessLong(mnemonic, x.a, x.b)
		}
	}
}

func (x *expansion) accessLong(mnemonic string, register, address uint32) {
	x.op("lui", at, (address+0x8000)>>16) // the low half will count as signed
	x.accessThroughAT(mnemonic, register, uint32(int16(address)))
}

func (x *expansion) accessThroughAT(mnemonic string, register, offset uint32) {
	if x.last.HasBase {
		x.op("addu", at, at, x.last.Base)
	}
	x.op(mnemonic, register, offset, at)
}

// accessPart is one of the several accesses of a statement, some bytes past its address.
func (x *expansion) accessPart(mnemonic string, register, past uint32) {
	if x.last.HasBase && x.offsetIs(signed16) && (past == 0 || !x.last.HasNumber) {
		x.op(mnemonic, register, x.b+past, x.last.Base)
	} else {
		x.accessLong(mnemonic, register, x.b+past)
	}
}

func pair(mnemonic string) recipe {
	return func(x *expansion) {
		x.accessPart(mnemonic, x.a, 0)
		x.accessPart(mnemonic, x.next(x.a), 4)
	}
}

func unalignedWord(left, right string) recipe {
	return func(x *expansion) {
		x.accessPart(left, x.a, 3)
		x.accessPart(right, x.a, 0)
	}
}

func unalignedHalf(highByte string) recipe {
	return func(x *expansion) {
		x.accessPart(highByte, x.a, 1)
		x.accessPart("lbu", at, 0)
		x.op("sll", x.a, x.a, 8)
		x.op("or", x.a, x.a, at)
	}
}

// storeUnalignedHalf rotates the register to reach its second byte, and back again.
func storeUnalignedHalf(x *expansion) {
	for past, shifts := range [][2]string{{"sll", "srl"}, {"srl", "sll"}} {
		x.accessPart("sb", x.a, uint32(past))
		x.op(shifts[0], at, x.a, 24)
		x.op(shifts[1], x.a, x.a, 8)
		x.op("or", x.a, x.a, at)
	}
}
