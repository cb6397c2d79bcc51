package riscv

import (
	"perf/internal/core/ir"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/riscv/assembler"
)

func memoryMeanings() map[string]meaning {
	return map[string]meaning{
		"lb":  {ir.Memory, loadSigned(1)},
		"lh":  {ir.Memory, loadSigned(2)},
		"lbu": {ir.Memory, load(1)},
		"lhu": {ir.Memory, load(2)},
		"lw":  {ir.Memory, load(4)},
		"sb":  {ir.Memory, store(1)},
		"sh":  {ir.Memory, store(2)},
		"sw":  {ir.Memory, store(4)},
		"fsw": {ir.Memory, store(4)},
		"flw": {ir.Memory, func(l *lifter) {
			load(4)(l)
			l.Put(l.in.Register(0)+1, l.Const(service.Box))
		}},
		"fld": {ir.Memory, func(l *lifter) {
			address := l.address(8)
			l.result(l.Load(4, l.alignment(4), address))
			l.Put(l.in.Register(0)+1, l.Load(4, l.alignment(4), l.AddConst(address, 4)))
		}},
		"fsd": {ir.Memory, storeDouble},
	}
}

// address returns that of an access of some size.
func (l *lifter) address(size uint8) ir.Value {
	address := l.Add(l.operand(2), l.operand(1))
	if l.dialect == assembler.Venus {
		l.guardGap(address, size)
	}
	return address
}

// alignment is what an address must be a multiple of. Only RARS minds.
func (l *lifter) alignment(size uint8) uint8 {
	if l.isRARS() {
		return size
	}
	return 1
}

func (l *lifter) loaded(size uint8) ir.Value { return l.Load(size, l.alignment(size), l.address(size)) }

func load(size uint8) func(*lifter) {
	return func(l *lifter) { l.result(l.loaded(size)) }
}

func loadSigned(size uint8) func(*lifter) {
	return func(l *lifter) { l.result(l.SignExtend(size, l.loaded(size))) }
}

func store(size uint8) func(*lifter) {
	return func(l *lifter) { l.Store(size, l.alignment(size), l.address(size), l.operand(0)) }
}

func storeDouble(l *lifter) {
	address, x := l.address(8), l.source(0)
	if l.isRARS() {
		// RARS lets the address be anything. A helper then does the work, and the stores below put back what it left.
		misaligned, p := l.AndConst(address, 3), l.processor
		l.InvokeIf(misaligned, &ir.Helper{Name: "fsd", Run: p.storeMisaligned}, address, x.Low, x.High)
		address = l.Xor(address, misaligned)
		reload := &ir.Helper{Name: "load", Run: func(address, _, _ uint32) (uint32, error) { return p.m.Load(address, 4) }}
		x.Low = l.Select(misaligned, l.InvokeIf(misaligned, reload, address), x.Low)
		x.High = l.Select(misaligned, l.InvokeIf(misaligned, reload, l.AddConst(address, 4)), x.High)
	}
	l.Store(4, l.alignment(4), address, x.Low)
	l.Store(4, l.alignment(4), l.AddConst(address, 4), x.High)
}

// storeMisaligned is RARS's. It keeps the stack's words in reverse order, so there a byte that spills out of one lands in the word below.
func (p *processor) storeMisaligned(address, low, high uint32) (uint32, error) {
	p.warnOnce(p.m.PC().PC, "this address is no multiple of 4, which RARS overlooks in fsd alone, and so does perf",
		"fld cannot read it back, and on the stack RARS scrambles its bytes")
	bits := uint64(high)<<32 | uint64(low)
	for i := range uint32(8) {
		to := address + i
		if spills := address%4+i%4 >= 4; spills && p.memory.Stack.Holds(address, 1) {
			to -= 8
		}
		if err := p.m.Store(to, 1, uint32(bits>>(8*i))); err != nil {
			return 0, err
		}
	}
	return 0, nil
}
