package lc3

import (
	"cmp"
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/guest/lc3/isa"
)

// model charges for an instruction that has just been lifted.
type model func(*lifter)

const (
	textbookModel     = "patt-patel"
	pennSimModel      = "pennsim"
	thirdEditionModel = "patt-patel-3"
)

func chooseModel(options guest.Options) (m model, title string, err error) {
	const longest = 1000
	settings := guest.SettingReader{Values: options.Settings}
	switch latency := settings.Number(latencySetting, 1, longest); {
	case settings.Err != nil:
		return nil, "", settings.Err
	case options.Model == pennSimModel && latency != 1:
		return nil, "", fmt.Errorf("--%s belongs to the model %s: PennSim's counter has no such thing", latencySetting, textbookModel)
	case options.Model == pennSimModel:
		return pennSimCounter, pennSimModel, nil
	default:
		title = cmp.Or(options.Model, textbookModel)
		m = stateMachine(uint32(latency), title == thirdEditionModel)
		if latency != 1 {
			title += fmt.Sprintf(", %s=%d", latencySetting, latency)
		}
		return m, title, nil
	}
}

// states is a walk through the control unit of Patt and Patel's second edition, appendix C.
// A state takes one cycle, but one that waits for memory takes the memory's latency.
type states struct{ plain, waiting uint32 }

var fetchStates = states{3, 1} // 18, 33*, 35, 32

// executeStates has no row of the book's for SUB, MUL, JMPT, PUSH and POP, which are costed as ADD, JMP, STR and LDR.
var executeStates = [isa.Ops]states{
	isa.Add:                 {1, 0}, // 1
	isa.Subtract:            {1, 0},
	isa.Multiply:            {1, 0},
	isa.And:                 {1, 0}, // 5
	isa.Not:                 {1, 0}, // 9
	isa.LoadAddress:         {1, 0}, // 14
	isa.Load:                {2, 1}, // 2 or 6, 25*, 27
	isa.LoadIndirect:        {3, 2}, // 10, 24*, 26, 25*, 27
	isa.Store:               {2, 1}, // 3 or 7, 23, 16*
	isa.StoreIndirect:       {3, 2}, // 11, 29*, 31, 23, 16*
	isa.Push:                {2, 1},
	isa.Pop:                 {2, 1},
	isa.Branch:              {1, 0}, // 0, and 22 if taken
	isa.Jump:                {1, 0}, // 12
	isa.JumpToUser:          {1, 0},
	isa.Call:                {2, 0}, // 4, 21 or 20
	isa.Trap:                {2, 1}, // 15, 28*, 30
	isa.ReturnFromInterrupt: {6, 2}, // 8, 36*, 38, 39, 40*, 42, 34, 51 or 59
}

// The third edition checks each access in a state of its own, and its TRAP goes the way of an interrupt.
var (
	thirdFetchStates   = states{4, 1} // 18, 33, 28*, 30, 32
	thirdExecuteStates = map[isa.Op]states{
		isa.Load:          {3, 1},
		isa.Pop:           {3, 1},
		isa.LoadIndirect:  {5, 2},
		isa.StoreIndirect: {4, 2},
		isa.Trap:          entryStates,
	}
)

// entryStates lead into a handler: 18 and 49 for an interrupt, or 15 and 47 for the third edition's TRAP,
// and then 37, 41*, 43, 46, 52*, 54, 53*, 55. From user mode there is also 45, which changes stacks.
var entryStates = states{7, 3}

func (l *lifter) chargeChangeOfStack() {
	if l.fromUser != ir.None {
		l.ChargeValue(ir.Work.Cause("change of stack"), l.fromUser, 1)
	}
}

func stateMachine(latency uint32, third bool) model {
	return func(l *lifter) {
		if l.mode == interrupted {
			l.Charge(ir.Work.Cause("interrupt"), entryStates.plain+entryStates.waiting*latency)
			l.chargeChangeOfStack()
			return
		}
		fetch, execute := fetchStates, executeStates[l.in.Op]
		if third {
			fetch, execute = thirdFetchStates, cmp.Or(thirdExecuteStates[l.in.Op], execute)
			l.chargeChangeOfStack()
		}
		l.Charge(ir.Work.Cause("fetch and decode"), fetch.plain+fetch.waiting*latency)
		l.Charge(ir.Work.Cause("execute"), execute.plain)
		l.Charge(ir.Work.Cause("memory access"), execute.waiting*latency)
		if l.in.Op == isa.Branch && l.Instruction().Transfer != ir.FallThrough {
			l.ChargeWhen(ir.IfTaken, ir.Work.Cause("branch taken"), 1)
		}
	}
}

// predictorEntries each hold an instruction's address in the upper half, and where it last went in the lower.
const predictorEntries = 8

// pennSimCounter is a cycle for each instruction, and two more if the address after it was not the one predicted.
func pennSimCounter(l *lifter) {
	const penalty = 2
	in := l.Instruction()
	next := l.Const(in.Next)
	actual := cmp.Or(in.Target, next)
	if in.Condition != ir.None {
		actual = l.Select(in.Condition, in.Target, next)
	}
	reg := predictor + ir.Reg(in.Address%predictorEntries)
	entry := l.Get(reg)
	known := l.CompareConst(ir.Equal, 4, l.Shr(entry, l.Const(16)), in.Address)
	missed := l.Compare(ir.NotEqual, wordBytes, l.Select(known, entry, next), actual)
	l.Put(reg, l.Select(missed, l.Or(l.Const(in.Address<<16), actual), entry))
	l.Charge(ir.Work.Cause("base"), 1)
	l.ChargeValue(ir.ControlStall.Cause("misprediction"), l.Mul(missed, l.Const(penalty)), penalty)
}
