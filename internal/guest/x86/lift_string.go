package x86

import (
	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
)

// repeatable lifts one round of a string instruction. Under REP it jumps to itself for the next.
func repeatable(round func(*lifter)) func(*lifter) {
	return func(l *lifter) {
		switch {
		case l.Repeat == 0:
			round(l)
			return
		case l.mode&noRounds != 0:
			return
		case l.mode&repeating == 0:
			l.RetryIf(l.isZero(4, l.get(isa.ECX, 4)), uint32(l.mode|noRounds))
		}
		round(l)
		again := l.countDown()
		if l.Op == "cmps" || l.Op == "scas" {
			goesOn := isa.Equal
			if l.Repeat == isa.RepNE {
				goesOn = goesOn.Not()
			}
			again = l.And(again, l.holds(goesOn))
		}
		l.RepeatIf(again)
	}
}

// advance returns the address in ESI or EDI, and steps the register in the direction that DF says.
func (l *lifter) advance(pointer isa.Reg) ir.Value {
	address := l.get(pointer, 4)
	l.set(pointer, 4, l.Add(address, l.Select(l.Get(reg.DF), l.Const(-uint32(l.size)), l.Const(uint32(l.size)))))
	return address
}

func (l *lifter) element(pointer isa.Reg) ir.Value { return l.load(l.size, l.advance(pointer)) }

func (l *lifter) moveString()     { l.store(l.size, l.advance(isa.EDI), l.element(isa.ESI)) }
func (l *lifter) loadString()     { l.set(isa.EAX, l.size, l.element(isa.ESI)) }
func (l *lifter) storeString()    { l.store(l.size, l.advance(isa.EDI), l.get(isa.EAX, l.size)) }
func (l *lifter) scanString()     { l.difference(l.get(isa.EAX, l.size), l.element(isa.EDI)) }
func (l *lifter) compareStrings() { l.difference(l.element(isa.ESI), l.element(isa.EDI)) }
