package x86

import (
	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
)

func (l *lifter) move() { l.write(l.Args[0], l.read(l.Args[1])) }

func (l *lifter) moveSigned() {
	l.write(l.Args[0], l.SignExtend(uint8(l.Args[1].Size), l.read(l.Args[1])))
}

func (l *lifter) moveIf() {
	l.write(l.Args[0], l.Select(l.holds(l.Cond), l.read(l.Args[1]), l.read(l.Args[0])))
}

func (l *lifter) setIf()       { l.write(l.Args[0], l.holds(l.Cond)) }
func (l *lifter) loadAddress() { l.write(l.Args[0], l.effectiveAddress(l.Args[1])) }

func (l *lifter) exchange() {
	x, y := l.read(l.Args[0]), l.read(l.Args[1])
	l.write(l.Args[0], y)
	l.write(l.Args[1], x)
}

func (l *lifter) swapBytes() {
	x := l.read(l.Args[0])
	even, odd := l.RotateLeft(l.AndConst(x, 0x00FF00FF), l.Const(24)), l.RotateLeft(l.AndConst(x, 0xFF00FF00), l.Const(8))
	l.write(l.Args[0], l.Or(even, odd))
}

func widenAccumulator(to uint8) func(*lifter) {
	return func(l *lifter) { l.set(isa.EAX, to, l.SignExtend(to/2, l.get(isa.EAX, to/2))) }
}

func extendIntoData(size uint8) func(*lifter) {
	return func(l *lifter) { l.set(isa.EDX, size, l.signOf(size, l.get(isa.EAX, size))) }
}

func (l *lifter) translate() {
	l.set(isa.EAX, 1, l.load(1, l.Add(l.get(isa.EBX, 4), l.get(isa.EAX, 1))))
}

// push pushes values in order. The stack's own changes to ESP cause no interlock, so they bypass set.
func (l *lifter) push(size uint8, values ...ir.Value) {
	top := l.Get(reg.ESP)
	l.chargeStackAlignment(top, size, -int32(size))
	for _, v := range values {
		top = l.AddConst(top, -int32(size))
		l.Store(size, 1, top, v)
	}
	l.Put(reg.ESP, top)
}

func (l *lifter) popMany(size uint8, count int) []ir.Value {
	top := l.Get(reg.ESP)
	l.chargeStackAlignment(top, size, 0)
	values := make([]ir.Value, count)
	for i := range values {
		values[i], top = l.Load(size, 1, top), l.AddConst(top, int32(size))
	}
	l.Put(reg.ESP, top)
	return values
}

func (l *lifter) pop(size uint8) ir.Value { return l.popMany(size, 1)[0] }

func (l *lifter) pushOperand() { l.push(l.size, l.read(l.Args[0])) }
func (l *lifter) popOperand()  { l.write(l.Args[0], l.pop(l.size)) }
func (l *lifter) pushFlags()   { l.push(l.size, l.packFlags(reg.Flags)) }
func (l *lifter) popFlags()    { l.unpackFlags(reg.Flags, l.pop(l.size)) }

func (l *lifter) pushAll() {
	var values []ir.Value
	for r := range isa.EDI + 1 {
		values = append(values, l.get(r, l.size))
	}
	l.push(l.size, values...)
}

func (l *lifter) popAll() {
	for i, v := range l.popMany(l.size, int(isa.EDI)+1) {
		if r := isa.EDI - isa.Reg(i); r != isa.ESP {
			l.set(r, l.size, v)
		}
	}
}
