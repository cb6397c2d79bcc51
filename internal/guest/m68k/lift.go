package m68k

import "perf/internal/core/ir"

// lifter writes one instruction's IR.
type lifter struct {
	*ir.Builder
	instruction
	environment
	variant   uint32 // the key's mode, without listening
	listening uint32 // that bit of it
	fetch     fetcher
}

// The variants in which an instruction is retried, when its operands call for one.
const (
	divideOverflows = 1 + iota
	divideByLarge
	raising
	interrupted // it does not run, and an interrupt's handler is entered
	stopped     // a STOP has run, and waits
	woken       // and is interrupted

	// listening is added to the mode once a program has turned interrupts on. Only then does an instruction check.
	listening = 8

	// looking is added when the timers are due to be looked at, before the instruction.
	looking = 16
)

func (l *lifter) retryIf(condition ir.Value, variant uint32) {
	l.RetryIf(condition, variant|l.listening)
}

func (l *lifter) run() {
	class := l.class
	if class == ir.Move && l.name != "lea" && (l.source.inMemory() || l.destination.inMemory()) {
		class = ir.Memory
	}
	l.Describe(l.next, class)
	l.SetModes(l.listening, l.listening)
	switch l.variant {
	case raising:
		l.raiseOwn()
		return
	case interrupted:
		l.enterInterrupt(l.address)
		return
	case woken:
		l.enterInterrupt(l.next)
		return
	case stopped:
		l.wait()
		return
	case 0:
		l.checkInterrupts(interrupted)
	}
	l.time(l)
	l.lift(l)
}

// place is an operand whose address, if it has one, has been worked out, with any increment or decrement.
type place struct {
	operand
	address ir.Value
}

func (l *lifter) locate(o operand) place {
	if !o.inMemory() {
		return place{operand: o}
	}
	step := int32(l.size)
	if o.reg == sp && step == 1 {
		step = 2 // the stack stays even
	}
	if o.mode == predecrement {
		l.Put(o.reg, l.AddConst(l.Get(o.reg), -step))
	}
	address := l.addressOf(o)
	if o.mode == postincrement {
		l.Put(o.reg, l.AddConst(address, step))
	}
	return place{o, address}
}

func (l *lifter) addressOf(o operand) ir.Value {
	index := func() ir.Value { return l.SignExtend(o.indexSize, l.GetPart(o.index, 0, o.indexSize)) }
	switch o.mode {
	case indirect, postincrement, predecrement:
		return l.Get(o.reg)
	case displacement:
		return l.Add(l.Get(o.reg), l.Const(o.value))
	case indexed:
		return l.Add(l.Add(l.Get(o.reg), index()), l.Const(o.value))
	case pcIndexed:
		return l.Add(index(), l.Const(o.value))
	default:
		return l.Const(o.value)
	}
}

func (l *lifter) read(p place) ir.Value {
	switch {
	case p.inRegister():
		return l.GetPart(p.reg, 0, l.size)
	case p.inMemory():
		return l.load(l.size, p.address)
	case p.mode == conditionCodes:
		return l.packFlags()
	case p.mode == statusRegister:
		return l.Or(l.Get(system), l.packFlags())
	case p.mode == userStack:
		return l.Get(otherStack)
	default:
		return l.Const(p.value)
	}
}

func (l *lifter) write(p place, v ir.Value) {
	switch {
	case p.inRegister():
		l.PutPart(p.reg, 0, l.size, v)
	case p.inMemory():
		l.store(l.size, p.address, v)
	case p.mode == userStack:
		l.Put(otherStack, v)
	default:
		l.writeStatus(p.mode, v)
	}
}

func (l *lifter) readSource() ir.Value { return l.read(l.locate(l.source)) }

// operands reads x and y for "to = x op y". With one operand, as in neg, x is 0.
// An address register takes part whole, and a word that meets it is sign-extended.
func (l *lifter) operands() (to place, x, y ir.Value) {
	y = l.readSource()
	if l.destination.mode == addressRegister {
		y, l.size = l.SignExtend(l.size, y), 4
	}
	to = l.locate(l.destination)
	x = l.read(to)
	if l.source.mode == absent {
		x, y = y, x
	}
	return to, x, y
}

func (l *lifter) load(size uint8, address ir.Value) ir.Value {
	return l.Load(size, min(size, 2), address)
}
func (l *lifter) store(size uint8, address, v ir.Value) { l.Store(size, min(size, 2), address, v) }

func (l *lifter) push(v ir.Value) {
	top := l.AddConst(l.Get(sp), -4)
	l.store(4, top, v)
	l.Put(sp, top)
}

func (l *lifter) pop(size uint8) ir.Value {
	top := l.Get(sp)
	l.Put(sp, l.AddConst(top, int32(size)))
	return l.load(size, top)
}

// bits is the width of the operation.
func (l *lifter) bits() uint32 { return 8 * uint32(l.size) }
