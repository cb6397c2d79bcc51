package x86

import (
	"math/bits"
	"strings"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
)

var (
	misalignedCause = ir.MemoryStall.Cause("misaligned operand")
	landingCause    = ir.ControlStall.Cause("decoding the target")
)

func (l *lifter) chargeBase() {
	model := l.p.model
	if branch, ok := branchClocks[l.Op]; ok {
		l.Charge(ir.Work.Cause("base"), branch.notTaken[model])
		l.ChargeWhen(ir.IfTaken, ir.ControlStall.Cause("branch taken"), branch.taken[model]-branch.notTaken[model])
		return
	}
	switch repeat := repeatClocks[l.Op]; {
	case l.Repeat == 0:
		cycles, published := model.baseClocks(l.Instruction)
		if published {
			l.Charge(ir.Work.Cause("base"), cycles)
		} else {
			l.Charge(ir.Work.Cause("stand-in figure"), cycles)
		}
	case l.mode&noRounds != 0:
		l.Charge(ir.Work.Cause("base"), noRoundsClocks[model])
	case l.mode&repeating == 0:
		l.ChargeWhen(ir.IfTaken, ir.Work.Cause("base"), repeat.start[model])
		l.ChargeWhen(ir.IfNotTaken, ir.Work.Cause("base"), repeat.startOnce[model])
		fallthrough
	default:
		l.Charge(ir.Work.Cause("repeats"), repeat.round[model])
	}
}

// chargePenalties comes last, when it is known which registers the instruction reads and writes.
func (l *lifter) chargePenalties() {
	penalty := func(cause ir.Cause, applies bool) { l.Charge(cause, ir.Bit(applies && l.mode&repeating == 0)) }
	memory := l.memory()
	if l.p.model == i386 {
		penalty(ir.Work.Cause("two address registers"), memory != nil && memory.Base != isa.NoReg && memory.Index != isa.NoReg)
		l.leaves = 0
	} else {
		stack := l.Op == "ret" || strings.HasPrefix(l.Op, "push") || strings.HasPrefix(l.Op, "pop")
		baseIsFresh := memory != nil && memory.Base != isa.NoReg && l.mode.wrote(ir.Reg(memory.Base))
		penalty(ir.DataStall.Cause("address interlock").ForPrevious(), baseIsFresh || stack && l.mode.wrote(reg.ESP))
		penalty(ir.Work.Cause("index register"), memory != nil && memory.Index != isa.NoReg)
		penalty(ir.Work.Cause("displacement with immediate"), l.DispBytes > 0 && l.ImmBytes > 0)
		penalty(ir.DataStall.Cause("partial register").ForPrevious(), l.stalled)
		if l.mode&repeating == 0 {
			l.Charge(ir.Work.Cause("prefix"), uint32(l.Prefixes))
		}
	}
	if l.Repeat != 0 {
		l.SetModes(uint32(l.leaves), uint32(l.mode&misaligned|repeating))
	} else {
		l.SetModes(uint32(l.leaves), uint32(l.leaves))
	}
}

const (
	misalignedClocks = 3
)

// chargeAlignmentAt charges the 80486 for an operand that straddles a boundary of four bytes.
func (l *lifter) chargeAlignmentAt(address uint32, size int) {
	if l.p.model == i486 && int(address%4)+min(size, 4) > 4 {
		l.Charge(misalignedCause, misalignedClocks)
	}
}

// chargeAlignment is the same for an address that varies. Aligned operands pay only for a test.
func (l *lifter) chargeAlignment(address ir.Value, size int) {
	if l.p.model != i486 || size == 1 {
		return
	}
	straddles := l.isNonzero(4, l.AndConst(address, 3))
	if size == 2 {
		straddles = l.CompareConst(ir.Equal, 4, l.AndConst(address, 3), 3)
	}
	if l.mode&misaligned == 0 {
		l.RetryIf(straddles, uint32(l.mode|misaligned))
	} else {
		l.ChargeValue(misalignedCause, l.Mul(straddles, l.Const(misalignedClocks)), misalignedClocks)
	}
}

// chargeStackAlignment takes ESP and the offset of the first access from it.
func (l *lifter) chargeStackAlignment(top ir.Value, size uint8, offset int32) {
	l.chargeAlignment(l.AddConst(top, offset%4), int(size))
}

// chargeMultiplier charges for each of the multiplier's bits, since both processors stop early.
func (l *lifter) chargeMultiplier(operand isa.Operand, multiplier ir.Value) {
	const least = 3
	cause := ir.Work.Cause("multiplier bits")
	leastIfNegative := clocks{least, 5}[l.p.model]
	if operand.Kind == isa.Immediate {
		floor := uint32(least)
		if operand.Value < 0 {
			floor = leastIfNegative
		}
		l.Charge(cause, max(uint32(bits.Len64(uint64(max(operand.Value, -operand.Value)))), floor))
		return
	}
	// Setting the bit at the least length makes the length at least that.
	floor := l.Const(1 << (least - 1))
	if l.signed() {
		floor = l.Or(floor, l.AndConst(l.signOf(4, multiplier), 1<<(leastIfNegative-1)))
		multiplier = l.Abs(multiplier)
	}
	l.ChargeValue(cause, l.Sub(l.Const(32), l.LeadingZeros(l.Or(multiplier, floor))), l.bits())
}

// chargeSkipped charges for the zero bits that BSF or BSR passes over.
func (l *lifter) chargeSkipped(count ir.Value) {
	if each := zeroBitClocks[l.p.model]; each > 0 {
		l.ChargeValue(ir.Work.Cause("zero bits skipped"), l.Mul(count, l.Const(each)), each*l.bits())
	}
}

// An 80386 that has jumped must decode the next instruction from scratch, at a clock for each of its components.
// For returns and computed jumps, the machine holds these costs in a table, with a byte for each address of code.
const (
	landingsBase = 0x7F000000
)

// landingCosts makes that table, for the addresses below end. Its last entry, 0, serves all others.
func landingCosts(program *asm.Program, end uint32) []byte {
	costs := make([]byte, end-imageBase)
	for _, section := range program.Sections {
		for offset := 0; section.Code && offset < len(section.Bytes); offset++ {
			address := section.Address + uint32(offset)
			if span, ok := program.SpanAt(address); ok && span.Code && span.Address != address {
				continue
			}
			if inst, ok := isa.Decode(section.Bytes[offset:], address); ok {
				costs[address-imageBase] = byte(inst.Len - max(inst.DispBytes-1, 0) - max(inst.ImmBytes-1, 0))
			}
		}
	}
	return costs
}

func (l *lifter) chargeLandingAt(when ir.When, target uint32) {
	if offset := target - imageBase; offset < uint32(len(l.p.landings)) {
		l.ChargeWhen(when, landingCause, uint32(l.p.landings[offset]))
	}
}

func (l *lifter) chargeLanding(target ir.Value) {
	if l.p.landings == nil {
		return
	}
	offset, last := l.AddConst(target, -imageBase), l.Const(uint32(len(l.p.landings)-1))
	offset = l.Select(l.Compare(ir.Below, 4, offset, last), offset, last)
	l.ChargeValue(landingCause, l.Load(1, 1, l.AddConst(offset, landingsBase)), isa.MaxLen)
}
