package isa

import "perf/internal/core/timing"

// The operand fields, named as in the MIPS32 manual. "to" marks a result, "into" one that keeps part of its old value.
var (
	rs     = Field{General, 21, read}
	rt     = Field{General, 16, read}
	toRt   = Field{General, 16, written}
	intoRt = Field{General, 16, read | written}
	toRd   = Field{General, 11, written}

	fs, fs2     = Field{Single, 11, read}, Field{Double, 11, read}
	ft, ft2     = Field{Single, 16, read}, Field{Double, 16, read}
	toFt, toFt2 = Field{Single, 16, written}, Field{Double, 16, written}
	toFd, toFd2 = Field{Single, 6, written}, Field{Double, 6, written}
	toFs        = Field{Single, 11, written}
	cc, toCC    = Field{Flag, 18, read}, Field{Flag, 8, written}

	base     = Field{Base, 21, read}
	control  = Field{Control, 11, 0}
	amount   = Field{Amount, 6, 0}
	signed   = Field{Signed, 0, 0}
	unsigned = Field{Unsigned, 0, 0}
	code     = Field{Code, 6, 0}
	offset   = Field{Offset, 0, 0}
	target   = Field{Target, 0, 0}
)

func primary(opcode uint32) uint32    { return opcode << 26 }
func special(function uint32) uint32  { return function }
func special2(function uint32) uint32 { return primary(0x1c) | function }
func regimm(rt uint32) uint32         { return primary(0x01) | rt<<16 }
func cop0(rs uint32) uint32           { return primary(0x10) | rs<<21 }
func cop1(rs uint32) uint32           { return primary(0x11) | rs<<21 }
func single(function uint32) uint32   { return cop1(0x10) | function }
func double(function uint32) uint32   { return cop1(0x11) | function }
func integer(function uint32) uint32  { return cop1(0x14) | function }

const ifTrue = 1 << 16 // the sense of a test of a flag

// Table lists the instructions that MARS has, each with its operands in the order written.
var Table = []*Op{
	op("add", special(0x20), timing.ALU, toRd, rs, rt),
	op("addu", special(0x21), timing.ALU, toRd, rs, rt),
	op("sub", special(0x22), timing.ALU, toRd, rs, rt),
	op("subu", special(0x23), timing.ALU, toRd, rs, rt),
	op("and", special(0x24), timing.ALU, toRd, rs, rt),
	op("or", special(0x25), timing.ALU, toRd, rs, rt),
	op("xor", special(0x26), timing.ALU, toRd, rs, rt),
	op("nor", special(0x27), timing.ALU, toRd, rs, rt),
	op("slt", special(0x2a), timing.ALU, toRd, rs, rt),
	op("sltu", special(0x2b), timing.ALU, toRd, rs, rt),
	op("addi", primary(0x08), timing.ALU, toRt, rs, signed),
	op("addiu", primary(0x09), timing.ALU, toRt, rs, signed),
	op("slti", primary(0x0a), timing.ALU, toRt, rs, signed),
	op("sltiu", primary(0x0b), timing.ALU, toRt, rs, signed),
	op("andi", primary(0x0c), timing.ALU, toRt, rs, unsigned),
	op("ori", primary(0x0d), timing.ALU, toRt, rs, unsigned),
	op("xori", primary(0x0e), timing.ALU, toRt, rs, unsigned),
	op("lui", primary(0x0f), timing.ALU, toRt, unsigned),
	op("sll", special(0x00), timing.ALU, toRd, rt, amount),
	op("srl", special(0x02), timing.ALU, toRd, rt, amount),
	op("sra", special(0x03), timing.ALU, toRd, rt, amount),
	op("sllv", special(0x04), timing.ALU, toRd, rt, rs),
	op("srlv", special(0x06), timing.ALU, toRd, rt, rs),
	op("srav", special(0x07), timing.ALU, toRd, rt, rs),
	op("clz", special2(0x20), timing.ALU, toRd, rs),
	op("clo", special2(0x21), timing.ALU, toRd, rs),
	op("movz", special(0x0a), timing.ALU, toRd, rs, rt),
	op("movn", special(0x0b), timing.ALU, toRd, rs, rt),
	op("movf", special(0x01), timing.ALU, toRd, rs, cc),
	op("movt", special(0x01)|ifTrue, timing.ALU, toRd, rs, cc),

	op("mult", special(0x18), timing.Multiply, rs, rt).writing(HI, LO),
	op("multu", special(0x19), timing.Multiply, rs, rt).writing(HI, LO),
	op("mul", special2(0x02), timing.Multiply, toRd, rs, rt).writing(HI, LO),
	op("madd", special2(0x00), timing.Multiply, rs, rt).reading(HI, LO).writing(HI, LO),
	op("maddu", special2(0x01), timing.Multiply, rs, rt).reading(HI, LO).writing(HI, LO),
	op("msub", special2(0x04), timing.Multiply, rs, rt).reading(HI, LO).writing(HI, LO),
	op("msubu", special2(0x05), timing.Multiply, rs, rt).reading(HI, LO).writing(HI, LO),
	op("div", special(0x1a), timing.Divide, rs, rt).writing(HI, LO),
	op("divu", special(0x1b), timing.Divide, rs, rt).writing(HI, LO),
	op("mfhi", special(0x10), timing.ALU, toRd).reading(HI),
	op("mthi", special(0x11), timing.ALU, rs).writing(HI),
	op("mflo", special(0x12), timing.ALU, toRd).reading(LO),
	op("mtlo", special(0x13), timing.ALU, rs).writing(LO),

	op("lb", primary(0x20), timing.Load, toRt, signed, base),
	op("lh", primary(0x21), timing.Load, toRt, signed, base),
	op("lwl", primary(0x22), timing.Load, intoRt, signed, base),
	op("lw", primary(0x23), timing.Load, toRt, signed, base),
	op("lbu", primary(0x24), timing.Load, toRt, signed, base),
	op("lhu", primary(0x25), timing.Load, toRt, signed, base),
	op("lwr", primary(0x26), timing.Load, intoRt, signed, base),
	op("ll", primary(0x30), timing.Load, toRt, signed, base),
	op("lwc1", primary(0x31), timing.Load, toFt, signed, base),
	op("ldc1", primary(0x35), timing.Load, toFt2, signed, base),
	op("sb", primary(0x28), timing.Store, rt, signed, base),
	op("sh", primary(0x29), timing.Store, rt, signed, base),
	op("swl", primary(0x2a), timing.Store, rt, signed, base),
	op("sw", primary(0x2b), timing.Store, rt, signed, base),
	op("swr", primary(0x2e), timing.Store, rt, signed, base),
	op("sc", primary(0x38), timing.Store, intoRt, signed, base),
	op("swc1", primary(0x39), timing.Store, ft, signed, base),
	op("sdc1", primary(0x3d), timing.Store, ft2, signed, base),

	op("beq", primary(0x04), timing.Branch, rs, rt, offset),
	op("bne", primary(0x05), timing.Branch, rs, rt, offset),
	op("blez", primary(0x06), timing.Branch, rs, offset),
	op("bgtz", primary(0x07), timing.Branch, rs, offset),
	op("bltz", regimm(0x00), timing.Branch, rs, offset),
	op("bgez", regimm(0x01), timing.Branch, rs, offset),
	op("bltzal", regimm(0x10), timing.Branch, rs, offset).writing(RA),
	op("bgezal", regimm(0x11), timing.Branch, rs, offset).writing(RA),
	op("bc1f", cop1(0x08), timing.Branch, cc, offset),
	op("bc1t", cop1(0x08)|ifTrue, timing.Branch, cc, offset),
	op("j", primary(0x02), timing.Jump, target),
	op("jal", primary(0x03), timing.Jump, target).writing(RA),
	op("jr", special(0x08), timing.Jump, rs),
	op("jalr", special(0x09), timing.Jump, toRd, rs),
	op("eret", cop0(0x10)|0x18, timing.Jump),

	op("syscall", special(0x0c), timing.ALU),
	op("break", special(0x0d), timing.ALU, code),
	op("tge", special(0x30), timing.ALU, rs, rt),
	op("tgeu", special(0x31), timing.ALU, rs, rt),
	op("tlt", special(0x32), timing.ALU, rs, rt),
	op("tltu", special(0x33), timing.ALU, rs, rt),
	op("teq", special(0x34), timing.ALU, rs, rt),
	op("tne", special(0x36), timing.ALU, rs, rt),
	op("tgei", regimm(0x08), timing.ALU, rs, signed),
	op("tgeiu", regimm(0x09), timing.ALU, rs, signed),
	op("tlti", regimm(0x0a), timing.ALU, rs, signed),
	op("tltiu", regimm(0x0b), timing.ALU, rs, signed),
	op("teqi", regimm(0x0c), timing.ALU, rs, signed),
	op("tnei", regimm(0x0e), timing.ALU, rs, signed),
	op("mfc0", cop0(0x00), timing.ALU, toRt, control),
	op("mtc0", cop0(0x04), timing.ALU, rt, control),

	op("mfc1", cop1(0x00), timing.ALU, toRt, fs),
	op("mtc1", cop1(0x04), timing.ALU, rt, toFs),
	op("add.s", single(0x00), timing.FloatAdd, toFd, fs, ft),
	op("add.d", double(0x00), timing.FloatAdd, toFd2, fs2, ft2),
	op("sub.s", single(0x01), timing.FloatAdd, toFd, fs, ft),
	op("sub.d", double(0x01), timing.FloatAdd, toFd2, fs2, ft2),
	op("mul.s", single(0x02), timing.SingleMultiply, toFd, fs, ft),
	op("mul.d", double(0x02), timing.DoubleMultiply, toFd2, fs2, ft2),
	op("div.s", single(0x03), timing.SingleDivide, toFd, fs, ft),
	op("div.d", double(0x03), timing.DoubleDivide, toFd2, fs2, ft2),
	op("sqrt.s", single(0x04), timing.SingleDivide, toFd, fs),
	op("sqrt.d", double(0x04), timing.DoubleDivide, toFd2, fs2),
	op("abs.s", single(0x05), timing.ALU, toFd, fs),
	op("abs.d", double(0x05), timing.ALU, toFd2, fs2),
	op("mov.s", single(0x06), timing.ALU, toFd, fs),
	op("mov.d", double(0x06), timing.ALU, toFd2, fs2),
	op("neg.s", single(0x07), timing.ALU, toFd, fs),
	op("neg.d", double(0x07), timing.ALU, toFd2, fs2),
	op("movf.s", single(0x11), timing.ALU, toFd, fs, cc),
	op("movf.d", double(0x11), timing.ALU, toFd2, fs2, cc),
	op("movt.s", single(0x11)|ifTrue, timing.ALU, toFd, fs, cc),
	op("movt.d", double(0x11)|ifTrue, timing.ALU, toFd2, fs2, cc),
	op("movz.s", single(0x12), timing.ALU, toFd, fs, rt),
	op("movz.d", double(0x12), timing.ALU, toFd2, fs2, rt),
	op("movn.s", single(0x13), timing.ALU, toFd, fs, rt),
	op("movn.d", double(0x13), timing.ALU, toFd2, fs2, rt),
	op("round.w.s", single(0x0c), timing.FloatAdd, toFd, fs),
	op("round.w.d", double(0x0c), timing.FloatAdd, toFd, fs2),
	op("trunc.w.s", single(0x0d), timing.FloatAdd, toFd, fs),
	op("trunc.w.d", double(0x0d), timing.FloatAdd, toFd, fs2),
	op("ceil.w.s", single(0x0e), timing.FloatAdd, toFd, fs),
	op("ceil.w.d", double(0x0e), timing.FloatAdd, toFd, fs2),
	op("floor.w.s", single(0x0f), timing.FloatAdd, toFd, fs),
	op("floor.w.d", double(0x0f), timing.FloatAdd, toFd, fs2),
	op("cvt.s.d", double(0x20), timing.FloatAdd, toFd, fs2),
	op("cvt.s.w", integer(0x20), timing.FloatAdd, toFd, fs),
	op("cvt.d.s", single(0x21), timing.FloatAdd, toFd2, fs),
	op("cvt.d.w", integer(0x21), timing.FloatAdd, toFd2, fs),
	op("cvt.w.s", single(0x24), timing.FloatAdd, toFd, fs),
	op("cvt.w.d", double(0x24), timing.FloatAdd, toFd, fs2),
	op("c.eq.s", single(0x32), timing.FloatAdd, toCC, fs, ft),
	op("c.eq.d", double(0x32), timing.FloatAdd, toCC, fs2, ft2),
	op("c.lt.s", single(0x3c), timing.FloatAdd, toCC, fs, ft),
	op("c.lt.d", double(0x3c), timing.FloatAdd, toCC, fs2, ft2),
	op("c.le.s", single(0x3e), timing.FloatAdd, toCC, fs, ft),
	op("c.le.d", double(0x3e), timing.FloatAdd, toCC, fs2, ft2),
}
