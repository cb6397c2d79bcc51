package machine

import (
	"context"
	"errors"
	"fmt"

	"perf/internal/core/ir"
)

// Run goes on from where the machine is until the program stops, or until its next instruction would take it
// past budget cycles; 0 is no budget. An error is a failure of ours, never of the program.
func (m *Machine) Run(ctx context.Context, budget uint64) (*Stop, error) {
	if m.last == nil {
		m.context.Calls++ // the host's
	}
	m.helperCalls, m.patchedRuns = 0, 0
	m.interrupt = ctx.Done()
	m.setBudget(budget)
	stop, err := m.dispatch(ctx)
	if stop != nil && stop.OutOfBudget() {
		stop.Status = Limit
		stop.Message = fmt.Sprintf("still running after the limit of %d cycles: is this an endless loop?", budget)
	}
	return stop, errors.Join(err, m.Console.Flush())
}

// ReturnTo makes arriving at an address a normal end, as the return from a subroutine that the host called.
// Call it before the first run.
func (m *Machine) ReturnTo(address uint32) { m.exit, m.hasExit = address, true }

func (m *Machine) isExit(address uint32) bool { return m.hasExit && address == m.exit }

func (m *Machine) dispatch(ctx context.Context) (*Stop, error) {
	var e *entry // for m.pc, if already known
	for {
		if m.stale {
			m.flush()
			e = nil
		}
		if e == nil {
			e = m.entryAt(m.pc)
		}
		if e.due == 0 {
			if err := m.compile(e); errors.Is(err, ErrFull) && (m.compiled > 0 || e.index > 1) {
				m.stale = true
				continue
			} else if err != nil {
				return nil, fmt.Errorf("cannot compile the code at %s: %w", e.key, err)
			}
		} else if e.due > 0 {
			e.due--
			m.credit++
		}
		if m.fuel() <= e.worst {
			if ctx.Err() != nil {
				return m.stopHere(ErrInterrupted), nil
			}
			if m.refuel(); m.fuel() < e.worst || m.overdue() {
				return m.finish(), nil
			}
		}
		var stop *Stop
		if e.code == nil {
			e, stop = m.step(e)
		} else {
			e, stop = m.leave(e.code.Run())
		}
		if stop != nil {
			return stop, nil
		}
	}
}

// finish spends the end of the budget, which is too little for a region, one instruction at a time.
func (m *Machine) finish() *Stop {
	for !m.overdue() {
		if m.stale {
			m.flush()
		}
		if _, stop := m.step(m.entryAt(m.pc)); stop != nil {
			return stop
		}
	}
	return m.stopHere(ErrPaused)
}

// leave takes over from an engine at an exit. It returns the next entry, if it knows.
func (m *Machine) leave(exit *ir.Exit) (*entry, *Stop) {
	if m.Regs[ir.LogEnd] != 0 {
		m.drainLog()
	}
	m.context = m.contextOf(m.state.Row)
	m.pc = exit.To
	if exit.Path != nil {
		m.last = exit.Path.Last
	}
	if exit.Rare() {
		return m.leaveRarely(exit)
	}
	if exit.Target != ir.None {
		m.pc.PC = m.state.Target
	}
	return m.transfer(exit)
}

// leaveRarely does for a rare exit what an engine does for the others.
// Most are never taken, so each gets its counter and its link only now.
func (m *Machine) leaveRarely(exit *ir.Exit) (*entry, *Stop) {
	if exit.Link == 0 {
		exit.Link = m.entryAt(exit.To).index
		m.assignCounter(m.context.function, exit)
	}
	if exit.Counter != 0 {
		m.state.Counters[m.state.Row+exit.Counter]++
	} else {
		m.countPath(m.context, exit.Path, 1)
	}
	if exit.Transfer == ir.Step {
		return m.step(m.entries[exit.Link])
	}
	return m.entries[exit.Link], nil
}

// stopHere ends the run at the present instruction.
func (m *Machine) stopHere(err error) *Stop {
	stop := Stop{Status: Fault, Message: err.Error(), Cause: err}
	if given, ok := errors.AsType[*Stop](err); ok {
		stop = *given
	}
	stop.At = m.pc.PC
	return &stop
}

// stopBefore ends the run at the instruction that led here.
func (m *Machine) stopBefore(err error) *Stop {
	stop := m.stopHere(err)
	if m.last != nil {
		stop.At = m.last.Address
	}
	return stop
}
