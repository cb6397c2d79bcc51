package mips

import (
	"perf/internal/core/ir"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/mips/isa"
	"perf/internal/sys/limits"
)

// lifter writes one instruction.
type lifter struct {
	*ir.Builder
	*processor
	in isa.Instruction
	pc uint32

	// A branch or jump only says where it goes; finish takes it there, perhaps after a delay slot.
	leaves    transfer
	computed  ir.Value
	condition ir.Value
}

// meaning is what a mnemonic does.
type meaning struct {
	class ir.Class
	lift  func(l *lifter)
}

var meanings = func() map[*isa.Op]meaning {
	byOp := map[*isa.Op]meaning{}
	for _, table := range []map[string]meaning{integerMeanings, memoryMeanings, controlMeanings, floatMeanings()} {
		for name, m := range table {
			byOp[isa.Named(name)] = m
		}
	}
	return byOp
}()

// Lift implements [machine.Processor].
func (p *processor) Lift(b *ir.Builder, at ir.Key) error {
	in, err := p.fetch(at.PC)
	if err != nil {
		return err
	}
	if p.model.Modes() > limits.PipelineStates {
		return service.ErrModes
	}
	l := &lifter{Builder: b, processor: p, in: in, pc: at.PC}
	pending := p.model.ExtraOf(at.Mode)
	op := opOf(in, at.PC)
	op.InDelaySlot = pending.kind != ir.FallThrough
	next, taken := p.model.Issue(b, op)
	if p.host.HasHandler && at.PC < p.memory.KernelText.Base {
		p.host.CheckInterrupts(b, p.interrupt)
	}
	if err := oddDouble(in); err != nil {
		b.Fail(err)
	} else {
		meanings[in.Op].lift(l)
	}
	b.Describe(at.PC+4, l.class())
	p.model.Resolve(b, op, l.condition)
	l.finish(pending, mode{scoreboard: next}, mode{scoreboard: taken})
	return nil
}

func (l *lifter) class() ir.Class {
	class, operands := meanings[l.in.Op].class, l.in.Operands
	switch name := l.in.Name; {
	case l.leaves.kind == ir.Call || l.leaves.kind == ir.Return:
		return ir.Subroutine
	case name == "sll" && operands[0] == 0:
		return ir.Other
	case (name == "addu" || name == "add" || name == "addiu" || name == "addi" || name == "ori") && operands[1] == 0:
		return ir.Move // what move and li become
	}
	return class
}

// finish writes where control goes, and in which modes.
func (l *lifter) finish(pending transfer, next, taken mode) {
	goes, target, condition := l.leaves, l.computed, l.condition
	switch {
	case pending.kind != ir.FallThrough:
		// This is a delay slot. If it holds a taken branch, MARS ignores its target and delays the first once more.
		goes, condition = pending, ir.None
		if pending.computed {
			target = l.Get(delayedTarget)
		}
		if l.leaves.kind != ir.FallThrough {
			next.pending, condition = pending, l.Const(0)
			if l.condition != ir.None {
				condition = l.Not(l.condition)
			}
		}
	case goes.kind != ir.FallThrough && l.model.Delayed && l.in.Name != "eret":
		if goes.computed {
			l.Put(delayedTarget, target)
		}
		taken.pending, goes = goes, transfer{kind: ir.Jump, target: l.pc + 4}
	}

	if !goes.computed && goes.kind != ir.FallThrough {
		target = l.Const(goes.target)
	}
	switch goes.kind {
	case ir.Jump:
		l.Jump(target)
	case ir.Call:
		l.Call(target)
	case ir.Return:
		l.Return(target)
	default:
		taken = mode{}
	}
	l.OnlyIf(condition)
	l.SetModes(l.modeAt(l.pc+4, next), l.modeAt(goes.target, taken))
}

// operand returns the value of a register or number, counting from 0 as written.
func (l *lifter) operand(i int) ir.Value {
	switch l.in.Fields[i].Kind {
	case isa.General, isa.Base, isa.Single, isa.Double, isa.Flag:
		return l.read(l.in.Register(i))
	default:
		return l.Const(l.in.Operands[i])
	}
}

func (l *lifter) read(r isa.Register) ir.Value {
	if r == isa.Zero {
		return l.Const(0)
	}
	return l.Get(ir.Reg(r))
}

func (l *lifter) write(r isa.Register, v ir.Value) {
	if r != isa.Zero {
		l.Put(ir.Reg(r), v)
	}
}

// result writes the first operand.
func (l *lifter) result(v ir.Value) { l.write(l.in.Register(0), v) }
