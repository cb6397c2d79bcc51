package m68k

import (
	"math/bits"

	"perf/internal/core/ir"
)

// The 68000's clock periods with no wait states. The figures for each instruction are in its row of opcodes;
// the parts that depend on data are beside the arithmetic that they depend on.

// timing charges an instruction's fixed cycles.
type timing func(*lifter)

// The causes of cycles, as reports show them. The 68000 has no pipeline, so it never stalls.
var (
	causeBase       = ir.Work.Cause("base")
	causeAddressing = ir.Work.Cause("addressing mode")
	causeTaken      = ir.Work.Cause("branch taken")
	causeNotTaken   = ir.Work.Cause("branch not taken")
	causeRanOut     = ir.Work.Cause("counter ran out")
	causeRegisters  = ir.Work.Cause("registers moved")
	causeShift      = ir.Work.Cause("shift count")
	causeMultiplier = ir.Work.Cause("bits of the multiplier")
	causeQuotient   = ir.Work.Cause("bits of the quotient")
	causeSigns      = ir.Work.Cause("negative operands")
	causeTrue       = ir.Work.Cause("condition true")
	causeHighBit    = ir.Work.Cause("bit in the upper word")
)

// To reach the handler of an exception.
const (
	exceptionCycles        = 34
	checkedExceptionCycles = 38 // of chk and the divisions, before their addressing mode
)

type modeCycles [absent + 1]uint32

var (
	// To fetch a byte or a word. A long takes 4 more.
	operandCycles = modeCycles{
		indirect: 4, postincrement: 4, predecrement: 6, displacement: 8, indexed: 10,
		absoluteWord: 8, absoluteLong: 12, pcDisplacement: 8, pcIndexed: 10, immediate: 4,
	}

	// Beyond what (An) takes, for instructions that want only the address.
	jumpCycles     = modeCycles{displacement: 2, indexed: 6, absoluteWord: 2, absoluteLong: 4, pcDisplacement: 2, pcIndexed: 6}
	addressCycles  = modeCycles{displacement: 4, indexed: 8, absoluteWord: 4, absoluteLong: 8, pcDisplacement: 4, pcIndexed: 8}
	multipleCycles = modeCycles{displacement: 4, indexed: 6, absoluteWord: 4, absoluteLong: 8, pcDisplacement: 4, pcIndexed: 6}
)

func (l *lifter) charge(base uint32, operands ...mode) {
	var addressing uint32
	for _, m := range operands {
		addressing += operandCycles[m]
		if l.size == 4 && operandCycles[m] > 0 {
			addressing += 4
		}
	}
	l.Charge(causeBase, base)
	l.Charge(causeAddressing, addressing)
}

func flat(cycles uint32) timing { return sized(cycles, cycles) }

func sized(short, long uint32) timing {
	return func(l *lifter) { l.charge(grid{short, long, short, long}.pick(l)) }
}

func plusOperands(base uint32) timing { return grid{base, base, base, base}.time }

// grid is a row of the manual's tables: to a register, short then long; to memory, short then long.
type grid [4]uint32

func (g grid) pick(l *lifter) uint32 {
	return g[2*ir.Bit(l.destination.inMemory())+ir.Bit(l.size == 4)]
}

func (g grid) time(l *lifter) { l.charge(g.pick(l), l.source.mode, l.destination.mode) }

// timeWithNumber is for rows whose figures already include fetching the immediate source.
func (g grid) timeWithNumber(l *lifter) { l.charge(g.pick(l), l.destination.mode) }

func moveTime(l *lifter) {
	to := l.destination.mode
	if to == predecrement {
		to = indirect // the decrement overlaps the source's fetch
	}
	l.charge(4, l.source.mode, to)
}

func combineTime(l *lifter) {
	if l.source.inMemory() {
		grid{4, 6, 8, 12}.time(l)
	} else {
		grid{4, 8, 8, 12}.time(l)
	}
}

func quickTime(l *lifter) {
	if l.destination.mode == addressRegister {
		l.charge(8) // also for a word, though the manual says 4
	} else {
		grid{4, 8, 8, 12}.time(l)
	}
}

func controlTime(base uint32, extra modeCycles) timing {
	return func(l *lifter) {
		l.Charge(causeBase, base)
		l.Charge(causeAddressing, extra[l.source.mode])
	}
}

func multipleTime(base uint32) timing {
	return func(l *lifter) {
		list, memory := l.source, l.destination
		if memory.mode == registerList {
			list, memory = memory, list
		}
		l.Charge(causeBase, base)
		l.Charge(causeAddressing, multipleCycles[memory.mode])
		l.Charge(causeRegisters, 2*uint32(l.size)*uint32(bits.OnesCount32(list.value)))
	}
}

func divideTime(base, onOverflow uint32) timing {
	return func(l *lifter) {
		if l.variant == divideOverflows {
			l.charge(onOverflow, l.source.mode)
		} else {
			l.charge(base, l.source.mode)
		}
	}
}

func branchTime(l *lifter) {
	l.ChargeWhen(ir.IfTaken, causeTaken, 10)
	l.ChargeWhen(ir.IfNotTaken, causeNotTaken, 4+2*(l.next-l.address)) // 8 if short, 12 if a word
}

// chargeTwoEach charges 2 cycles for each of a number of things.
func (l *lifter) chargeTwoEach(cause ir.Cause, count ir.Value, most uint32) {
	l.ChargeValue(cause, l.Add(count, count), 2*most)
}

// timeTrap charges nothing for a task, as EASy68K's own counter does.
func timeTrap(l *lifter) {
	if l.tasks == nil || l.source.value != systemTrap {
		flat(exceptionCycles)(l)
	}
}
