package mips

import "perf/internal/core/ir"

var memoryMeanings = map[string]meaning{
	"lb":   {ir.Memory, loadSigned(1)},
	"lh":   {ir.Memory, loadSigned(2)},
	"lbu":  {ir.Memory, load(1)},
	"lhu":  {ir.Memory, load(2)},
	"lw":   {ir.Memory, load(4)},
	"ll":   {ir.Memory, load(4)},
	"lwc1": {ir.Memory, load(4)},
	"sb":   {ir.Memory, store(1)},
	"sh":   {ir.Memory, store(2)},
	"sw":   {ir.Memory, store(4)},
	"swc1": {ir.Memory, store(4)},
	"sc": {ir.Memory, func(l *lifter) {
		store(4)(l)
		l.result(l.Const(1)) // with one processor it always succeeds
	}},
	"ldc1": {ir.Memory, func(l *lifter) {
		address := l.address()
		l.result(l.Load(4, l.doubleAlignment(), address))
		l.write(l.in.Register(0)+1, l.Load(4, 4, l.AddConst(address, 4)))
	}},
	"sdc1": {ir.Memory, func(l *lifter) {
		address := l.address()
		l.Store(4, l.doubleAlignment(), address, l.operand(0))
		l.Store(4, 4, l.AddConst(address, 4), l.read(l.in.Register(0)+1))
	}},
	"lwl": {ir.Memory, loadPart((*ir.Builder).Shl, bitsAbove, -1)},
	"lwr": {ir.Memory, loadPart((*ir.Builder).Shr, bitsBelow, +1)},
	"swl": {ir.Memory, storePart((*ir.Builder).Shr, bitsAbove, -1)},
	"swr": {ir.Memory, storePart((*ir.Builder).Shl, bitsBelow, +1)},
}

func (l *lifter) address() ir.Value { return l.Add(l.operand(2), l.operand(1)) }

func (p *processor) doubleAlignment() uint8 {
	if p.spim {
		return 4
	}
	return 8
}

func load(size uint8) func(*lifter) {
	return func(l *lifter) { l.result(l.Load(size, size, l.address())) }
}

func loadSigned(size uint8) func(*lifter) {
	return func(l *lifter) { l.result(l.SignExtend(size, l.Load(size, size, l.address()))) }
}

func store(size uint8) func(*lifter) {
	return func(l *lifter) { l.Store(size, size, l.address(), l.operand(0)) }
}

// bitsBelow counts the bits of a word that lie below the byte at an address, and bitsAbove those above it.
func bitsBelow(l *lifter, address ir.Value) ir.Value {
	return l.Shl(l.AndConst(address, 3), l.Const(3))
}

func bitsAbove(l *lifter, address ir.Value) ir.Value { return bitsBelow(l, l.Complement(address)) }

// merge shifts source, and fills the bits that this empties from old.
func (l *lifter) merge(shift operation, source, bits, old ir.Value) ir.Value {
	kept := l.Complement(shift(l.Builder, l.Const(ir.Mask(4)), bits))
	return l.Or(shift(l.Builder, source, bits), l.And(old, kept))
}

func loadPart(shift operation, bits func(*lifter, ir.Value) ir.Value, step int32) func(*lifter) {
	return func(l *lifter) {
		address := l.address()
		l.touchPart(ir.Reading, address, step)
		word := l.Load(4, 4, l.AndConst(address, ^uint32(3)))
		l.result(l.merge(shift, word, bits(l, address), l.operand(0)))
	}
}

func storePart(shift operation, bits func(*lifter, ir.Value) ir.Value, step int32) func(*lifter) {
	return func(l *lifter) {
		address := l.address()
		l.touchPart(ir.Writing, address, step)
		aligned := l.AndConst(address, ^uint32(3))
		l.Store(4, 4, aligned, l.merge(shift, l.operand(0), bits(l, address), l.Load(4, 4, aligned)))
	}
}

// touchPart shows the cache what MARS does for half of an unaligned access: it goes a byte at a time, to one end of the word.
func (l *lifter) touchPart(kind ir.AccessKind, address ir.Value, step int32) {
	for i := range int32(4) {
		next := l.AddConst(address, i*step)
		inAnotherWord := l.AndConst(l.Xor(next, address), ^uint32(3))
		l.Touch(kind, 1, next, inAnotherWord)
	}
}
