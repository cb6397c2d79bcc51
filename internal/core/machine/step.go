package machine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/sys/limits"
)

// stepper is the slow path's working state. It defines what unoptimised IR means.
type stepper struct {
	// MaxHelperCalls, unless 0, ends a run that has called helpers and used devices so often.
	MaxHelperCalls uint64
	helperCalls    uint64

	// FaultsHandled counts the instructions that went to a handler. They count as run, but write no register.
	FaultsHandled uint32

	exit    uint32
	hasExit bool

	values  []uint32
	undo    []setting
	stores  []pendingStore // held back until the instruction is known to fit the budget
	charges []Spent
	charged uint32

	tableWrites []*ir.Op // held back until it has run to its end
}

type setting struct {
	reg   ir.Reg
	value uint32
}

type pendingStore struct {
	op             *ir.Op
	address, value uint32
}

var (
	errBudget = errors.New("the budget is spent")
	errRetry  = errors.New("the instruction starts again in another mode")
)

// step runs the instruction at m.pc, whose entry is given. It returns the next entry, unless the run stops.
func (m *Machine) step(e *entry) (*entry, *Stop) {
	if stop := m.stepAt(e); stop != nil {
		return nil, stop
	}
	return m.entryAfter(e), nil
}

func (m *Machine) stepAt(e *entry) *Stop {
	if m.isExit(m.pc.PC) {
		return m.stopBefore(&Stop{Status: OK, Message: "the subroutine returned", Returned: true})
	}
	for _, visit := range m.probes[m.pc.PC] {
		m.Spend(limits.SlowStepPrice)
		if err := visit(); err != nil {
			return m.stopHere(err)
		}
	}
	m.SlowSteps++
	if len(m.observers) > 0 {
		m.beforeObserved()
	}
	for {
		in, stable, err := m.liftAt(e)
		if err != nil {
			if _, reworded := m.recover(err); reworded != nil {
				err = reworded
			}
			return m.stopBefore(err)
		}
		if !stable {
			if err := m.notePatchedRun(); err != nil {
				return m.stopHere(err)
			}
		}
		taken, err := m.execute(in, &e.slow)
		if err == nil {
			return cmp.Or(m.advance(e, in, taken), m.checkWork())
		}
		if stop, ok := errors.AsType[*Stop](err); ok && stop.Status == OK {
			m.retire(e, in, in.Transfer != ir.FallThrough && in.Condition == ir.None)
			if len(m.observers) > 0 {
				m.afterObserved(in, in.Transfer != ir.FallThrough && in.Condition == ir.None, true)
			}
			return m.stopHere(err)
		}
		m.apply(m.undo)
		if !errors.Is(err, errRetry) {
			return m.fail(e, in, err)
		}
		e = m.entryAt(m.pc)
	}
}

// apply sets registers, last first.
func (m *Machine) apply(settings []setting) {
	for _, s := range slices.Backward(settings) {
		m.Regs[s.reg] = s.value
	}
}

func (m *Machine) room(values int) []uint32 {
	if len(m.values) < values {
		m.values = make([]uint32, 2*values)
	}
	return m.values
}

func (m *Machine) recover(err error) (ir.Key, error) {
	if _, ok := errors.AsType[*Stop](err); ok || errors.Is(err, errBudget) {
		return ir.Key{}, err
	}
	return m.Processor.Recover(m.pc, err)
}

func (m *Machine) fail(e *entry, in *ir.Instruction, err error) *Stop {
	if !m.affords(in.Fixed(false) + m.charged) {
		err = errBudget
	} else if m.caches != nil {
		m.keepOnlyFetch(in)
		err = cmp.Or(m.admitAccesses(in, 0, in.Fixed(false)+m.charged), err)
	}
	handler, err := m.recover(err)
	if err != nil {
		return m.stopHere(err)
	}
	m.retire(e, in, false)
	m.pc = handler
	m.FaultsHandled++
	m.Spend(limits.HandledFaultPrice)
	return m.checkWork()
}

func (m *Machine) advance(e *entry, in *ir.Instruction, taken bool) *Stop {
	m.retire(e, in, taken)
	if len(m.observers) > 0 {
		m.afterObserved(in, taken, false)
	}
	if !taken {
		m.pc, _ = in.FallsThrough()
		return nil
	}
	_, fixed := in.FixedTarget()
	m.pc = ir.Key{PC: m.values[in.Target], Mode: in.TakenMode}
	if _, err := m.follow(in.Transfer, in, !fixed); err != nil {
		return m.stopBefore(err)
	}
	return nil
}

func (m *Machine) retire(e *entry, in *ir.Instruction, taken bool) {
	m.Regs[ir.Fuel] -= e.slow.fixed[ir.Bit(taken)] + m.charged
	m.countAt(e, in, taken)
	for _, spent := range m.charges {
		m.countCycles(m.context, in.Site, spent)
	}
	if m.caches != nil {
		m.retireAccesses()
	}
	m.last = in
}

func (m *Machine) execute(in *ir.Instruction, costs *slowEntry) (taken bool, err error) {
	m.room(len(in.Ops))
	m.undo, m.stores, m.charges, m.charged = m.undo[:0], m.stores[:0], m.charges[:0], 0
	m.beginTouches()
	m.tableWrites = m.tableWrites[:0]
	least := costs.least
	if !m.affords(least) {
		return false, errBudget
	}
	if err := m.evaluate(in, least); err != nil {
		return false, err
	}
	taken = in.Transfer != ir.FallThrough && (in.Condition == ir.None || m.values[in.Condition] != 0)
	if err := m.commit(in, len(in.Ops), costs.fixed[ir.Bit(taken)]); err != nil {
		return taken, err
	}
	for _, op := range m.tableWrites {
		m.state.Table[op.Imm] = m.values[op.Args[0]]
	}
	return taken, nil
}

func (m *Machine) evaluate(in *ir.Instruction, least uint32) (err error) {
	values, regs := m.values[:len(in.Ops)], m.Regs
	for v := 1; v < len(values) && err == nil; v++ {
		op := &in.Ops[v]
		a := values[op.Args[0]]
		switch op.Code {
		case ir.Nop:
		case ir.Const:
			values[v] = op.Imm
		case ir.Get:
			values[v] = regs[ir.Reg(op.Imm)] >> (8 * op.Offset & 31) & ir.Mask(op.Size)
		case ir.Put:
			reg := ir.Reg(op.Imm)
			m.undo = append(m.undo, setting{reg, regs[reg]})
			regs[reg] = ir.Inserted(regs[reg], op.Offset, op.Size, a)
		case ir.Load:
			values[v], err = m.loadFor(in, op, a)
		case ir.Store:
			m.stores = append(m.stores, pendingStore{op, a, values[op.Args[1]]})
		case ir.Charge:
			m.charges = append(m.charges, Spent{in.Costs[op.Imm].Cause, uint64(a)})
			m.charged += a
		case ir.GetTable:
			values[v] = m.state.Table[op.Imm]
		case ir.PutTable:
			m.tableWrites = append(m.tableWrites, op)
		case ir.Retry:
			if a != 0 {
				m.pc.Mode = op.Imm
				return errRetry
			}
		case ir.Invoke:
			values[v] = 0
			if op.Args[0] == ir.None || a != 0 {
				values[v], err = m.invoke(in, v, least)
			}
		default:
			values[v] = op.Eval(a, values[op.Args[1]], values[op.Args[2]], values[op.Args[3]])
		}
	}
	return err
}

func (m *Machine) loadFor(in *ir.Instruction, op *ir.Op, address uint32) (uint32, error) {
	if err := checkAlignment(Read, op, address); err != nil {
		return 0, err
	}
	if err := m.spendOnDevice(address); err != nil {
		return 0, err
	}
	return m.load(Read, address, op.Size, in.Library)
}

func (m *Machine) invoke(in *ir.Instruction, v int, least uint32) (uint32, error) {
	if err := m.commit(in, v, least); err != nil {
		return 0, err
	}
	call := &in.Calls[in.Ops[v].Imm]
	if err := m.spendCalls(1 + call.Helper.Effort); err != nil {
		return 0, err
	}
	if m.caches != nil {
		return m.runTouching(in, call)
	}
	return m.runHelper(call)
}

func (m *Machine) runHelper(call *ir.HelperCall) (uint32, error) {
	return call.Helper.Run(m.values[call.Args[0]], m.values[call.Args[1]], m.values[call.Args[2]])
}

// commit makes the stores that come before the operation next, if the budget has room for the instruction.
func (m *Machine) commit(in *ir.Instruction, next int, fixed uint32) error {
	if !m.affords(fixed + m.charged) {
		return errBudget
	}
	if m.caches != nil {
		if err := m.admitAccesses(in, next, fixed+m.charged); err != nil {
			return err
		}
	}
	stores := m.stores
	m.stores = m.stores[:0]
	for _, store := range stores {
		if err := checkAlignment(Write, store.op, store.address); err != nil {
			return err
		}
		if err := m.spendOnDevice(store.address); err != nil {
			return err
		}
		if err := m.store(store.address, store.op.Size, store.value, in.Library); err != nil {
			return err
		}
	}
	return nil
}

func checkAlignment(access Access, op *ir.Op, address uint32) error {
	if address&uint32(op.Offset-1) != 0 {
		return &AccessError{Access: access, Address: address, Size: op.Size, Problem: Misaligned}
	}
	return nil
}

func (m *Machine) spendOnDevice(address uint32) error {
	if !m.IsDevice(address) {
		return nil
	}
	m.Spend(limits.DevicePrice - limits.SlowStepPrice) // the rest is that of any call
	return m.spendCalls(1)
}

// spendCalls counts what takes the slow path on every engine, so that the limit falls in the same place on all.
func (m *Machine) spendCalls(calls uint64) error {
	m.Spend(calls * limits.SlowStepPrice)
	m.helperCalls += calls
	if m.MaxHelperCalls == 0 || m.helperCalls <= m.MaxHelperCalls {
		return nil
	}
	return &Stop{Status: Limit, Message: fmt.Sprintf(
		"still running after the limit of %d library calls, uses of devices and floating-point operations: is this an endless loop? --max-cycles lifts the limit",
		m.MaxHelperCalls)}
}
