package m68k

import "perf/internal/core/ir"

func (l *lifter) move() {
	v := l.readSource()
	l.result(l.locate(l.destination), v)
}

// copy is a move that sets no flags.
func (l *lifter) copy() {
	v := l.readSource()
	l.write(l.locate(l.destination), v)
}

func (l *lifter) moveAddress() { l.Put(l.destination.reg, l.SignExtend(l.size, l.readSource())) }
func (l *lifter) loadAddress() { l.Put(l.destination.reg, l.addressOf(l.source)) }
func (l *lifter) pushAddress() { l.push(l.addressOf(l.source)) }
func (l *lifter) clear()       { l.result(l.locate(l.destination), l.Const(0)) }

func (l *lifter) exchange() {
	x, y := l.Get(l.source.reg), l.Get(l.destination.reg)
	l.Put(l.source.reg, y)
	l.Put(l.destination.reg, x)
}

func (l *lifter) swap() {
	l.result(l.locate(l.destination), l.RotateLeft(l.Get(l.destination.reg), l.Const(16)))
}

func (l *lifter) extend() {
	half := l.size / 2
	l.result(l.locate(l.destination), l.SignExtend(half, l.GetPart(l.destination.reg, 0, half)))
}

// movePeripheral moves a register to or from every other byte, highest first.
func (l *lifter) movePeripheral() {
	for i := range l.size {
		offset := l.size - 1 - i
		if l.source.inRegister() {
			l.store(1, l.AddConst(l.addressOf(l.destination), 2*int32(i)), l.GetPart(l.source.reg, offset, 1))
		} else {
			l.PutPart(l.destination.reg, offset, 1, l.load(1, l.AddConst(l.addressOf(l.source), 2*int32(i))))
		}
	}
}

func listed(list operand) []ir.Reg {
	var regs []ir.Reg
	for reg := d0; reg <= sp; reg++ {
		if list.value>>reg&1 != 0 {
			regs = append(regs, reg)
		}
	}
	return regs
}

func (l *lifter) storeMultiple() {
	regs, start := listed(l.source), l.addressOf(l.destination)
	if l.destination.mode == predecrement {
		start = l.AddConst(start, -int32(len(regs))*int32(l.size))
	}
	for i, reg := range regs {
		l.store(l.size, l.AddConst(start, int32(i)*int32(l.size)), l.GetPart(reg, 0, l.size))
	}
	if l.destination.mode == predecrement {
		l.Put(l.destination.reg, start)
	}
}

func (l *lifter) loadMultiple() {
	regs, start := listed(l.destination), l.addressOf(l.source)
	for i, reg := range regs {
		l.Put(reg, l.SignExtend(l.size, l.load(l.size, l.AddConst(start, int32(i)*int32(l.size)))))
	}
	if l.source.mode == postincrement {
		l.Put(l.source.reg, l.AddConst(start, int32(len(regs))*int32(l.size)))
	}
}
