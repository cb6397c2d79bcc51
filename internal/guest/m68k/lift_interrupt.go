package m68k

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/m68k/tasks"
)

const (
	vectorAutomatic = 24 // plus the level
	interruptCycles = 44
	waitingCycles   = 4
)

// interruptHelpers connect the processor to the simulator's timers, keys and mouse.
type interruptHelpers struct{ look, acknowledge, stop *ir.Helper }

func newInterruptHelpers(simulator *tasks.Simulator) interruptHelpers {
	helper := func(name string, run func() error) *ir.Helper {
		return &ir.Helper{
			Name: name, Writes: ir.Set(request, nextLook),
			Run: func(_, _, _ uint32) (uint32, error) { return 0, run() },
		}
	}
	return interruptHelpers{
		look: helper("interrupts", simulator.Look),
		acknowledge: helper("acknowledge", func() error {
			simulator.Acknowledge()
			return nil
		}),
		stop: helper("stop", func() error {
			if !simulator.CanInterrupt() {
				return machine.Halt(0)
			}
			return nil
		}),
	}
}

var unhandledInterrupt = &ir.Helper{Name: ir.Failing, Run: func(level, _, _ uint32) (uint32, error) {
	return 0, fmt.Errorf("an interrupt of level %d has no handler: store its address at $%X", level, 4*(vectorAutomatic+level))
}}

// checkInterrupts goes to a variant if a request is above the mask. Nothing masks level 7.
func (l *lifter) checkInterrupts(variant uint32) {
	if l.listening == 0 {
		return
	}
	l.retryIf(l.Compare(ir.NotNegative, 4, l.Clock(), l.Get(nextLook)), l.variant|looking)
	level := l.Get(request)
	aboveMask := l.Compare(ir.Below, 4, l.AndConst(l.Get(system), interruptMask), level)
	l.retryIf(l.Or(aboveMask, l.CompareConst(ir.Equal, 4, level, interruptMask)), variant)
}

// enterInterrupt is a call of the level's handler.
func (l *lifter) enterInterrupt(resume uint32) {
	l.Describe(resume, ir.System)
	l.Uncount()
	l.Charge(ir.Work.Cause("interrupt"), interruptCycles)
	mask := l.Get(request)
	level := l.Shr(mask, l.Const(8))
	handler := l.load(4, l.Shl(l.AddConst(level, vectorAutomatic), l.Const(2)))
	l.InvokeIf(l.AndConst(handler, 1), unhandledInterrupt, level)
	l.enterHandler(handler, resume)
	l.Put(system, l.Or(l.AndConst(l.Get(system), systemBits&^interruptMask), mask))
	l.Invoke(l.interrupts.acknowledge)
}

func (l *lifter) wait() {
	l.checkInterrupts(woken)
	l.Uncount()
	l.Charge(ir.Work.Cause("waiting for an interrupt"), waitingCycles)
	l.stayStopped()
}

func (l *lifter) stayStopped() {
	l.Jump(l.Const(l.address))
	l.SetModes(stopped|listening, stopped|listening)
}
