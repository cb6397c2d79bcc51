package m68k

import "perf/internal/core/ir"

func (l *lifter) jump()   { l.Jump(l.addressOf(l.source)) }
func (l *lifter) branch() { l.BranchIf(l.holds(), l.source.value) }

func (l *lifter) call() {
	l.Call(l.addressOf(l.source))
	l.push(l.Const(l.next))
}

func (l *lifter) returnFromSubroutine() { l.Return(l.pop(4)) }

func returnRestoring(status mode) func(*lifter) {
	return func(l *lifter) {
		saved := l.pop(2)
		l.Return(l.pop(4))
		l.writeStatus(status, saved)
	}
}

func (l *lifter) decrementAndBranch() {
	counts := l.Not(l.holds())
	count := l.Sub(l.GetPart(l.source.reg, 0, 2), counts)
	l.PutPart(l.source.reg, 0, 2, count)
	ranOut := l.CompareConst(ir.Equal, 2, count, 0xffff)
	l.BranchIf(l.And(counts, l.Not(ranOut)), l.destination.value)
	if l.condition() == never {
		l.ChargeWhen(ir.IfNotTaken, causeRanOut, 2)
	} else {
		l.chargeTwoEach(causeRanOut, l.And(counts, ranOut), 1)
	}
}

func (l *lifter) link() {
	l.push(l.Get(l.source.reg))
	l.Put(l.source.reg, l.Get(sp))
	l.Put(sp, l.Add(l.Get(sp), l.Const(ir.Signed(2, l.destination.value))))
}

func (l *lifter) unlink() {
	l.Put(sp, l.Get(l.source.reg))
	l.Put(l.source.reg, l.pop(4))
}

func (*lifter) nothing() {}
