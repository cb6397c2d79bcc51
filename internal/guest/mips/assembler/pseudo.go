package assembler

import "perf/internal/guest/mars"

// These are MARS's expansions, detours and slips included: instruction counts depend on them.

func (t formTable) addArithmetic() {
	t.add("nop", func(x *expansion) { x.op("sll") })
	t.add("move", func(x *expansion) { x.op("addu", x.a, zero, x.b) }, general, general)
	t.add("not", func(x *expansion) { x.op("nor", x.a, x.b, zero) }, general, general)
	t.add("neg", func(x *expansion) { x.op("sub", x.a, zero, x.b) }, general, general)
	t.add("negu", func(x *expansion) { x.op("subu", x.a, zero, x.b) }, general, general)
	t.add("abs", func(x *expansion) {
		x.op("sra", at, x.b, 31)
		x.op("xor", x.a, at, x.b)
		x.op("subu", x.a, x.a, at)
	}, general, general)
	t.add("li", loadNumber, general, anyNumber)

	t.add("add", same("addi"), general, general, signed16)
	t.addWithNumber("sub", same("sub"))
	t.addWithNumber("subi", same("sub"))
	for mnemonic, basic := range map[string]string{"add": "add", "addi": "add", "addu": "addu", "addiu": "addu", "subu": "subu", "subiu": "subu"} {
		t.add(mnemonic, throughWord(same(basic)), general, general, anyNumber)
	}
	for _, logic := range []string{"and", "or", "xor"} {
		immediate := logic + "i"
		t.add(logic, same(immediate), general, general, unsigned16)
		t.add(logic, inPlace(same(immediate)), general, unsigned16)
		t.add(immediate, throughWord(same(logic)), general, general, anyNumber)
		t.add(immediate, inPlace(same(immediate)), general, unsigned16)
		t.add(immediate, inPlace(throughWord(same(logic))), general, anyNumber)
	}
	t.addRotation("rol", "sll", "srl")
	t.addRotation("ror", "srl", "sll")
	for _, move := range []string{"mfc1", "mtc1"} {
		t.add(move+".d", func(x *expansion) {
			x.op(move, x.a, x.b)
			x.op(move, x.next(x.a), x.next(x.b))
		}, general, float)
	}
}

func loadNumber(x *expansion) {
	switch {
	case signed16.Holds(x.b):
		x.op("addiu", x.a, zero, x.b)
	case unsigned16.Holds(x.b):
		x.op("ori", x.a, zero, x.b)
	default:
		x.loadWord(x.a, x.b)
	}
}

func (t formTable) addRotation(mnemonic, along, against string) {
	t.add(mnemonic, func(x *expansion) {
		x.op("subu", at, zero, x.c)
		x.op(against+"v", at, x.b, at)
		x.op(along+"v", x.a, x.b, x.c)
		x.op("or", x.a, x.a, at)
	}, general, general, general)
	t.add(mnemonic, func(x *expansion) {
		x.op(against, at, x.b, 32-x.c)
		x.op(along, x.a, x.b, x.c)
		x.op("or", x.a, x.a, at)
	}, general, general, shiftAmount)
}

func (t formTable) addComparisons() {
	greater := func(less string) recipe { return func(x *expansion) { x.op(less, x.a, x.c, x.b) } }
	not := func(test recipe) recipe {
		return func(x *expansion) {
			test(x)
			x.op("ori", at, zero, 1)
			x.op("subu", x.a, at, x.a)
		}
	}
	for mnemonic, onRegisters := range map[string]recipe{
		"sgt": greater("slt"), "sgtu": greater("sltu"),
		"sle": not(greater("slt")), "sleu": not(greater("sltu")),
		"sge": not(same("slt")), "sgeu": not(same("sltu")),
		"seq": func(x *expansion) {
			x.op("subu", x.a, x.b, x.c)
			x.op("ori", at, zero, 1)
			x.op("sltu", x.a, x.a, at)
		},
		"sne": func(x *expansion) {
			x.op("subu", x.a, x.b, x.c)
			x.op("sltu", x.a, zero, x.a)
		},
	} {
		t.add(mnemonic, onRegisters, general, general, general)
		t.addWithNumber(mnemonic, onRegisters)
	}
}

func (t formTable) addBranches() {
	t.add("b", func(x *expansion) {
		if x.last.IsMnemonic() {
			x.a = x.address + mars.InstructionBytes // MARS loses such a label
		}
		x.op("bgez", zero, x.a)
	}, codeLabel)
	t.add("jalr", func(x *expansion) { x.op("jalr", ra, x.a) }, general)
	for _, branch := range []string{"beq", "bne"} {
		t.add(branch+"z", func(x *expansion) { x.op(branch, x.a, zero, x.b) }, general, codeLabel)
		t.add(branch, func(x *expansion) {
			x.loadComparand()
			x.op(branch, at, x.a, x.c)
		}, general, anyNumber, codeLabel)
	}

	// Each of these leaves the answer to a question in $at.
	below := func(less string) recipe { return func(x *expansion) { x.op(less, at, x.a, x.b) } }
	above := func(less string) recipe { return func(x *expansion) { x.op(less, at, x.b, x.a) } }
	loaded := func(question recipe) recipe {
		return func(x *expansion) {
			x.loadComparand()
			x.b = at
			question(x)
		}
	}
	oneLessBelowHalf := func(x *expansion) {
		x.op("addi", at, x.a, 1<<32-1)
		x.op("slti", at, at, x.b)
	}
	belowSuccessor := func(x *expansion) {
		x.loadWord(at, x.b+1)
		x.op("slt", at, x.a, at)
	}

	const yes, no = "bne", "beq"
	when := func(question recipe, answer string) recipe {
		return func(x *expansion) {
			question(x)
			x.op(answer, at, zero, x.c)
		}
	}
	for mnemonic, against := range map[string]struct{ register, half, word recipe }{
		"blt":  {when(below("slt"), yes), when(below("slti"), yes), when(loaded(below("slt")), yes)},
		"bge":  {when(below("slt"), no), when(below("slti"), no), when(loaded(below("slt")), no)},
		"bltu": {when(below("sltu"), yes), when(below("sltiu"), yes), when(loaded(below("sltu")), yes)},
		"bgeu": {when(below("sltu"), no), when(below("sltiu"), no), when(loaded(below("sltu")), no)},
		"bgt":  {when(above("slt"), yes), when(loaded(above("slt")), yes), when(belowSuccessor, no)},
		"ble":  {when(above("slt"), no), when(oneLessBelowHalf, yes), when(belowSuccessor, yes)},
		"bgtu": {when(above("sltu"), yes), when(loaded(above("sltu")), yes), when(loaded(above("sltu")), yes)},
		"bleu": {when(above("sltu"), no), when(loaded(above("sltu")), no), when(loaded(above("sltu")), no)},
	} {
		t.add(mnemonic, against.register, general, general, codeLabel)
		t.add(mnemonic, against.half, general, signed16, codeLabel)
		t.add(mnemonic, against.word, general, anyNumber, codeLabel)
	}
}

// loadComparand puts the number that a branch compares with in $at.
func (x *expansion) loadComparand() {
	if signed16.Holds(x.b) {
		x.op("addi", at, zero, x.b)
	} else {
		x.loadWord(at, x.b)
	}
}

func (t formTable) addProducts() {
	t.addWithNumber("mul", same("mul"))
	for mnemonic, onRegisters := range map[string]recipe{
		"mulu": func(x *expansion) {
			x.op("multu", x.b, x.c)
			x.op("mflo", x.a)
		},
		"mulo": func(x *expansion) {
			x.op("mult", x.b, x.c)
			x.op("mfhi", at)
			x.op("mflo", x.a)
			x.op("sra", x.a, x.a, 31)
			x.breakUnless("beq", at, x.a)
			x.op("mflo", x.a)
		},
		"mulou": func(x *expansion) {
			x.op("multu", x.b, x.c)
			x.op("mfhi", at)
			x.breakUnless("beq", at, zero)
			x.op("mflo", x.a)
		},
	} {
		t.add(mnemonic, onRegisters, general, general, general)
		t.addWithNumber(mnemonic, onRegisters)
	}
	for mnemonic, steps := range map[string][2]string{
		"div": {"div", "mflo"}, "divu": {"divu", "mflo"}, "rem": {"div", "mfhi"}, "remu": {"divu", "mfhi"},
	} {
		unchecked := func(x *expansion) {
			x.op(steps[0], x.b, x.c)
			x.op(steps[1], x.a)
		}
		t.add(mnemonic, func(x *expansion) {
			x.breakUnless("bne", x.c, zero)
			unchecked(x)
		}, general, general, general)
		t.addWithNumber(mnemonic, unchecked)
	}
}

// breakUnless branches over a break.
func (x *expansion) breakUnless(branch string, left, right uint32) {
	here := x.address + mars.InstructionBytes*uint32(len(x.code))
	if x.delayed {
		x.op(branch, left, right, here+3*mars.InstructionBytes)
		x.op("sll")
	} else {
		x.op(branch, left, right, here+2*mars.InstructionBytes)
	}
	x.op("break")
}
