// Package isa describes RV32IMFD as RARS has it: one table, from which instructions are encoded, decoded and printed.
package isa

import (
	"slices"
	"sync"

	"perf/internal/core/timing"
)

// Op is a row of the table: one mnemonic.
type Op struct {
	Name   string
	Class  timing.Class
	Fields []Field // in the order written

	bits, mask uint32 // what every word of this instruction has in common
}

func op(name string, bits uint32, class timing.Class, fields ...Field) *Op {
	o := &Op{Name: name, Class: class, Fields: fields, bits: bits, mask: 1<<32 - 1}
	for _, field := range fields {
		o.mask &^= field.scatter(1<<32 - 1)
	}
	return o
}

// opcode is a major opcode, as the manual's map names them.
type opcode uint32

const (
	load    opcode = 0x03
	loadFP  opcode = 0x07
	miscMem opcode = 0x0f
	opImm   opcode = 0x13
	auipc   opcode = 0x17
	store   opcode = 0x23
	storeFP opcode = 0x27
	opReg   opcode = 0x33
	lui     opcode = 0x37
	madd    opcode = 0x43
	msub    opcode = 0x47
	nmsub   opcode = 0x4b
	nmadd   opcode = 0x4f
	opFP    opcode = 0x53
	branch  opcode = 0x63
	jalr    opcode = 0x67
	jal     opcode = 0x6f
	system  opcode = 0x73

	opcodeMask = 0x7f
)

func (o opcode) with(funct3, funct7 uint32) uint32 { return uint32(o) | funct3<<12 | funct7<<25 }

// Table returns every instruction.
var Table = sync.OnceValue(func() []*Op {
	return slices.Concat(integerOps(), systemOps(),
		floatOps(Single, ".s", timing.SingleMultiply, timing.SingleDivide),
		floatOps(Double, ".d", timing.DoubleMultiply, timing.DoubleDivide),
		mixedOps())
})

func integerOps() []*Op {
	const alternate, mulDiv = 0x20, 0x01
	ops := []*Op{
		op("lui", lui.with(0, 0), timing.ALU, rd, immU),
		op("auipc", auipc.with(0, 0), timing.ALU, rd, immU),
		op("jal", jal.with(0, 0), timing.Jump, rd, immJ),
		op("jalr", jalr.with(0, 0), timing.Jump, rd, rs1, immI),
	}
	// Each list is in order of funct3.
	family := func(o opcode, funct7 uint32, class timing.Class, names [8]string, fields ...Field) {
		for funct3, name := range names {
			if name != "" {
				ops = append(ops, op(name, o.with(uint32(funct3), funct7), class, fields...))
			}
		}
	}
	family(branch, 0, timing.Branch, [8]string{"beq", "bne", 4: "blt", "bge", "bltu", "bgeu"}, rs1, rs2, immB)
	family(load, 0, timing.Load, [8]string{"lb", "lh", "lw", 4: "lbu", "lhu"}, rd, immI, base)
	family(store, 0, timing.Store, [8]string{"sb", "sh", "sw"}, rs2, immS, base)
	family(opImm, 0, timing.ALU, [8]string{"addi", "", "slti", "sltiu", "xori", "", "ori", "andi"}, rd, rs1, immI)
	family(opImm, 0, timing.ALU, [8]string{1: "slli", 5: "srli"}, rd, rs1, shamt)
	family(opImm, alternate, timing.ALU, [8]string{5: "srai"}, rd, rs1, shamt)
	family(opReg, 0, timing.ALU, [8]string{"add", "sll", "slt", "sltu", "xor", "srl", "or", "and"}, rd, rs1, rs2)
	family(opReg, alternate, timing.ALU, [8]string{"sub", 5: "sra"}, rd, rs1, rs2)
	family(opReg, mulDiv, timing.Multiply, [8]string{"mul", "mulh", "mulhsu", "mulhu"}, rd, rs1, rs2)
	family(opReg, mulDiv, timing.Divide, [8]string{4: "div", "divu", "rem", "remu"}, rd, rs1, rs2)
	family(system, 0, timing.ALU, [8]string{1: "csrrw", "csrrs", "csrrc"}, rd, csr, rs1)
	family(system, 0, timing.ALU, [8]string{5: "csrrwi", "csrrsi", "csrrci"}, rd, csr, uimm)
	return ops
}

func systemOps() []*Op {
	privileged := func(funct12 uint32) uint32 { return uint32(system) | funct12<<20 }
	return []*Op{
		op("fence", miscMem.with(0, 0), timing.ALU, pred, succ),
		op("fence.i", miscMem.with(1, 0), timing.ALU),
		op("ecall", privileged(0), timing.ALU),
		op("ebreak", privileged(1), timing.ALU),
		op("uret", privileged(2), timing.Jump),
		op("wfi", privileged(0x105), timing.ALU),
	}
}

// fp returns the bits of an instruction under OP-FP. Some have a selector in place of rs2.
func fp(format Kind, funct5, selector, funct3 uint32) uint32 {
	return opFP.with(funct3, funct5<<2|uint32(format-Single)) | selector<<20
}

func floatOps(f Kind, suffix string, multiply, divide timing.Class) []*Op {
	fd, fs1, fs2, fs3 := rd.as(f), rs1.as(f), rs2.as(f), rs3.as(f)
	fused := func(o opcode) uint32 { return o.with(0, uint32(f-Single)) }
	return []*Op{
		op("fmadd"+suffix, fused(madd), multiply, fd, fs1, fs2, fs3, rm),
		op("fmsub"+suffix, fused(msub), multiply, fd, fs1, fs2, fs3, rm),
		op("fnmsub"+suffix, fused(nmsub), multiply, fd, fs1, fs2, fs3, rm),
		op("fnmadd"+suffix, fused(nmadd), multiply, fd, fs1, fs2, fs3, rm),
		op("fadd"+suffix, fp(f, 0x00, 0, 0), timing.FloatAdd, fd, fs1, fs2, rm),
		op("fsub"+suffix, fp(f, 0x01, 0, 0), timing.FloatAdd, fd, fs1, fs2, rm),
		op("fmul"+suffix, fp(f, 0x02, 0, 0), multiply, fd, fs1, fs2, rm),
		op("fdiv"+suffix, fp(f, 0x03, 0, 0), divide, fd, fs1, fs2, rm),
		op("fsqrt"+suffix, fp(f, 0x0b, 0, 0), divide, fd, fs1, rm),
		op("fsgnj"+suffix, fp(f, 0x04, 0, 0), timing.ALU, fd, fs1, fs2),
		op("fsgnjn"+suffix, fp(f, 0x04, 0, 1), timing.ALU, fd, fs1, fs2),
		op("fsgnjx"+suffix, fp(f, 0x04, 0, 2), timing.ALU, fd, fs1, fs2),
		op("fmin"+suffix, fp(f, 0x05, 0, 0), timing.FloatAdd, fd, fs1, fs2),
		op("fmax"+suffix, fp(f, 0x05, 0, 1), timing.FloatAdd, fd, fs1, fs2),
		op("fle"+suffix, fp(f, 0x14, 0, 0), timing.FloatAdd, rd, fs1, fs2),
		op("flt"+suffix, fp(f, 0x14, 0, 1), timing.FloatAdd, rd, fs1, fs2),
		op("feq"+suffix, fp(f, 0x14, 0, 2), timing.FloatAdd, rd, fs1, fs2),
		op("fclass"+suffix, fp(f, 0x1c, 0, 1), timing.ALU, rd, fs1),
		op("fcvt.w"+suffix, fp(f, 0x18, 0, 0), timing.FloatAdd, rd, fs1, rm),
		op("fcvt.wu"+suffix, fp(f, 0x18, 1, 0), timing.FloatAdd, rd, fs1, rm),
		op("fcvt"+suffix+".w", fp(f, 0x1a, 0, 0), timing.FloatAdd, fd, rs1, rm),
		op("fcvt"+suffix+".wu", fp(f, 0x1a, 1, 0), timing.FloatAdd, fd, rs1, rm),
	}
}

// mixedOps are the floating-point instructions whose names do not follow from their format.
func mixedOps() []*Op {
	return []*Op{
		op("flw", loadFP.with(2, 0), timing.Load, rd.as(Single), immI, base),
		op("fld", loadFP.with(3, 0), timing.Load, rd.as(Double), immI, base),
		op("fsw", storeFP.with(2, 0), timing.Store, rs2.as(Single), immS, base),
		op("fsd", storeFP.with(3, 0), timing.Store, rs2.as(Double), immS, base),
		op("fmv.x.w", fp(Single, 0x1c, 0, 0), timing.ALU, rd, rs1.as(Single)),
		op("fmv.w.x", fp(Single, 0x1e, 0, 0), timing.ALU, rd.as(Single), rs1),
		op("fcvt.s.d", fp(Single, 0x08, 1, 0), timing.FloatAdd, rd.as(Single), rs1.as(Double), rm),
		op("fcvt.d.s", fp(Double, 0x08, 0, 0), timing.FloatAdd, rd.as(Double), rs1.as(Single), rm),
	}
}

var index = sync.OnceValues(func() (map[string]*Op, map[uint32][]*Op) {
	byName, byOpcode := map[string]*Op{}, map[uint32][]*Op{}
	for _, o := range Table() {
		byName[o.Name] = o
		byOpcode[o.bits&opcodeMask] = append(byOpcode[o.bits&opcodeMask], o)
	}
	return byName, byOpcode
})

// Named returns the row for a mnemonic in lower case, or nil.
func Named(name string) *Op {
	byName, _ := index()
	return byName[name]
}
