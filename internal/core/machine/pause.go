package machine

import (
	"context"
	"errors"

	"perf/internal/core/ir"
)

// A budget refuses the instruction that would pass it, perhaps after that has read a device. A debugger must be able
// to go on as if it had never stopped, so it pauses instead: between two instructions, once a cycle has been reached.

// ErrPaused is for a helper that has done nothing. It pauses [Machine.RunUntil] before the helper's instruction.
var ErrPaused = &Stop{Status: Limit, Message: "paused", Cause: context.Canceled}

// RunUntil runs to the first place between instructions at which the clock has reached a cycle.
// It pauses sooner at [Machine.Pause] or the end of the context. The stop is nil unless the program itself has stopped.
func (m *Machine) RunUntil(ctx context.Context, cycle uint64) (*Stop, error) {
	if cycle <= m.Cycles() {
		return nil, nil
	}
	m.beginPausable(ctx.Done(), cycle-1)
	return m.endPausable(m.dispatch(ctx))
}

// Step runs one instruction. The stop is nil unless the program has stopped.
func (m *Machine) Step() (*Stop, error) {
	m.beginPausable(nil, m.Cycles())
	if m.stale {
		m.flush()
	}
	_, stop := m.step(m.entryAt(m.pc))
	return m.endPausable(stop, nil)
}

// Pause is for a helper or a watcher. It ends [Machine.RunUntil] once the instruction in hand is over.
func (m *Machine) Pause() {
	m.pausing = true
	m.nextLook = 0
}

func (m *Machine) beginPausable(interrupt <-chan struct{}, deadline uint64) {
	m.context.Calls = max(m.context.Calls, 1) // the host's
	m.interrupt = interrupt
	m.pausable = true
	m.deadline = deadline
	m.refuel()
}

func (m *Machine) endPausable(stop *Stop, err error) (*Stop, error) {
	m.pausable, m.pausing = false, false
	if stop != nil && errors.Is(stop.Cause, context.Canceled) {
		stop = nil
	}
	return stop, errors.Join(err, m.Console.Flush())
}

func (m *Machine) overdue() bool { return m.pausable && m.Cycles() > m.deadline }

// Relift forgets all code, so that decorators whose minds have changed are asked again.
func (m *Machine) Relift() { m.stale = true }

// Last returns the instruction that [Machine.Step] has just run. After an engine it may be an earlier one, or nil.
func (m *Machine) Last() *ir.Instruction { return m.last }

// Depth returns how many calls are in progress.
func (m *Machine) Depth() int { return int(m.state.Depth) }
