package lc3

import (
	"perf/internal/core/ir"
	"perf/internal/guest/lc3/isa"
)

// lifter writes one instruction's IR.
type lifter struct {
	*ir.Builder
	p         *processor
	in        isa.Instruction
	mode      uint32
	listening uint32 // that bit of the key's mode

	// fromUser is 1 if the instruction enters privileged mode from user mode.
	fromUser ir.Value
}

var meanings = [isa.Ops]struct {
	class ir.Class
	lift  func(*lifter)
}{
	isa.Add:                 {ir.Arithmetic, operate((*ir.Builder).Add)},
	isa.Subtract:            {ir.Arithmetic, operate((*ir.Builder).Sub)},
	isa.Multiply:            {ir.Multiply, operate((*ir.Builder).Mul)},
	isa.And:                 {ir.Logic, operate((*ir.Builder).And)},
	isa.Not:                 {ir.Logic, func(l *lifter) { l.result(l.Complement(l.read(l.in.S()))) }},
	isa.LoadAddress:         {ir.Move, (*lifter).loadAddress},
	isa.Load:                {ir.Memory, func(l *lifter) { l.result(l.load(l.address())) }},
	isa.LoadIndirect:        {ir.Memory, func(l *lifter) { l.result(l.load(l.load(l.address()))) }},
	isa.Store:               {ir.Memory, func(l *lifter) { l.store(l.address(), l.read(l.in.D())) }},
	isa.StoreIndirect:       {ir.Memory, func(l *lifter) { l.store(l.load(l.address()), l.read(l.in.D())) }},
	isa.Push:                {ir.Memory, (*lifter).pushRegister},
	isa.Pop:                 {ir.Memory, (*lifter).popRegister},
	isa.Branch:              {ir.Branch, (*lifter).branch},
	isa.Jump:                {ir.Branch, (*lifter).jump},
	isa.JumpToUser:          {ir.System, (*lifter).jumpToUser},
	isa.Call:                {ir.Subroutine, (*lifter).call},
	isa.Trap:                {ir.System, (*lifter).trap},
	isa.ReturnFromInterrupt: {ir.System, (*lifter).returnFromInterrupt},
}

const wordMask = 0xffff

func (l *lifter) run() {
	if l.mode == interrupted {
		l.enterInterrupt()
		l.p.model(l)
		return
	}
	if l.listening != 0 {
		l.checkKeyboard()
	}
	if l.mode == undecided {
		l.RetryIf(l.restricted(), guarded|l.listening)
		l.mode = unguarded
	}
	l.goOnIn(l.mode)
	l.guard(l.Const(l.in.Address))

	meaning := meanings[l.in.Op]
	if l.in.Op == isa.Jump && ir.Reg(l.in.S()) == r7 {
		meaning.class = ir.Subroutine
	}
	l.Describe(l.in.Address+1, meaning.class)
	meaning.lift(l)
	l.p.model(l)
}

// goOnIn sets the mode of the next instruction.
func (l *lifter) goOnIn(mode uint32) { l.SetModes(mode|l.listening, mode|l.listening) }

func (l *lifter) read(reg uint8) ir.Value { return l.GetPart(ir.Reg(reg), 0, wordBytes) }

func (l *lifter) write(reg ir.Reg, v ir.Value) { l.Put(reg, l.ZeroExtend(wordBytes, v)) }

// result writes the destination and sets the condition codes from it.
func (l *lifter) result(v ir.Value) {
	l.write(ir.Reg(l.in.D()), v)
	l.Put(flagN, l.CompareConst(ir.Less, wordBytes, v, 0))
	l.Put(flagZ, l.CompareConst(ir.Equal, wordBytes, v, 0))
	l.Put(flagP, l.CompareConst(ir.Greater, wordBytes, v, 0))
}

func operate(operation func(b *ir.Builder, x, y ir.Value) ir.Value) func(*lifter) {
	return func(l *lifter) {
		switch immediate, ok := l.in.Immediate(); {
		case !ok:
			l.result(operation(l.Builder, l.read(l.in.S()), l.read(l.in.T())))
		case immediate == 0 && l.in.Op == isa.And: // the way to clear a register, which does not depend on what it held
			l.result(l.Const(0))
		default:
			l.result(operation(l.Builder, l.read(l.in.S()), l.Const(uint32(immediate))))
		}
	}
}

func (l *lifter) loadAddress() {
	if l.p.edition != isa.Third {
		l.result(l.address())
	} else {
		l.write(ir.Reg(l.in.D()), l.address())
	}
}

// address is relative to the PC or to a base register. Only PennSim does not wrap it.
func (l *lifter) address() ir.Value {
	var address ir.Value
	if target, ok := l.in.Target(); ok {
		address = l.Const(uint32(target))
	} else {
		offset, _ := l.in.Immediate()
		address = l.AddConst(l.read(l.in.S()), int32(offset))
	}
	if l.p.edition != isa.Second {
		return l.ZeroExtend(wordBytes, address)
	}
	return address
}

func (l *lifter) load(address ir.Value) ir.Value {
	l.guard(address)
	return l.Load(wordBytes, 1, l.inBytes(address))
}

func (l *lifter) store(address, v ir.Value) {
	l.guard(address)
	l.Store(wordBytes, 1, l.inBytes(address), v)
}

// pushRegister reads its register after R6 has moved, and popRegister moves R6 after writing its own. That shows in PUSH R6 and POP R6.
func (l *lifter) pushRegister() {
	l.write(r6, l.AddConst(l.read(uint8(r6)), -1))
	l.store(l.read(uint8(r6)), l.read(l.in.D()))
}

func (l *lifter) popRegister() {
	l.result(l.load(l.read(uint8(r6))))
	l.write(r6, l.AddConst(l.read(uint8(r6)), 1))
}

// inBytes is always even, so no access needs its alignment checked.
func (l *lifter) inBytes(address ir.Value) ir.Value { return l.Add(address, address) }

func (l *lifter) branch() {
	const always = 7
	target, _ := l.in.Target()
	holds := ir.None
	for flag := flagP; flag <= flagN; flag++ {
		switch {
		case l.in.D()>>(flag-flagP)&1 == 0 || l.in.D() == always:
		case holds == ir.None:
			holds = l.Get(flag)
		default:
			holds = l.Or(holds, l.Get(flag))
		}
	}
	if l.in.D() != 0 { // else it is the third edition's NOP
		l.BranchIf(holds, uint32(target)&wordMask)
	}
}

func (l *lifter) jump() {
	if base := l.in.S(); ir.Reg(base) == r7 {
		l.Return(l.read(base))
	} else {
		l.Jump(l.read(base))
	}
}

func (l *lifter) call() {
	if target, ok := l.in.Target(); ok {
		l.Call(l.Const(uint32(target) & wordMask))
	} else {
		l.Call(l.read(l.in.S()))
	}
	l.Put(r7, l.Const(l.in.Address+1))
}
