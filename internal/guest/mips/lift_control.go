package mips

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/core/timing"
	"perf/internal/guest/mips/isa"
)

var controlMeanings = map[string]meaning{
	"beq":    {ir.Branch, branch(ir.Equal)},
	"bne":    {ir.Branch, branch(ir.NotEqual)},
	"blez":   {ir.Branch, branch(ir.LessOrEqual)},
	"bgtz":   {ir.Branch, branch(ir.Greater)},
	"bltz":   {ir.Branch, branch(ir.Less)},
	"bgez":   {ir.Branch, branch(ir.GreaterOrEqual)},
	"bc1f":   {ir.Branch, branch(ir.Equal)},
	"bc1t":   {ir.Branch, branch(ir.NotEqual)},
	"bltzal": {ir.Branch, branchAndLink(ir.Less)},
	"bgezal": {ir.Branch, branchAndLink(ir.GreaterOrEqual)},

	"j": {ir.Branch, func(l *lifter) { l.leaves = transfer{kind: ir.Jump, target: l.in.Last()} }},
	"jal": {ir.Branch, func(l *lifter) {
		l.write(isa.RA, l.link())
		l.leaves = transfer{kind: ir.Call, target: l.in.Last()}
	}},
	"jr": {ir.Branch, func(l *lifter) {
		if l.in.Register(0) == isa.RA {
			l.leaveFor(ir.Return, l.operand(0))
		} else {
			l.leaveFor(ir.Jump, l.operand(0))
		}
	}},
	"jalr": {ir.Branch, func(l *lifter) {
		target := l.operand(1)
		l.result(l.link())
		if !l.spim {
			target = l.operand(1) // MARS links before it reads
		}
		l.leaveFor(ir.Call, target)
	}},

	"eret": {ir.System, func(l *lifter) {
		l.Put(status, l.AndConst(l.Get(status), ^uint32(inException)))
		l.leaveFor(ir.Jump, l.Get(exceptionPC))
	}},
	"mfc0": {ir.System, func(l *lifter) {
		if r, exists := controlRegisters[l.in.Last()]; exists {
			l.result(l.Get(r))
		} else {
			l.result(l.Const(0))
		}
	}},
	"mtc0": {ir.System, func(l *lifter) {
		if r, exists := controlRegisters[l.in.Last()]; exists {
			l.Put(r, l.operand(0))
		}
	}},
	"syscall": {ir.System, func(l *lifter) { l.services.Invoke(l.Builder, l.syscall) }},
	"break":   {ir.System, func(l *lifter) { l.Fail(&exception{cause: breakCause, message: l.breakMessage()}) }},

	"teq":   {ir.System, trap(ir.Equal)},
	"teqi":  {ir.System, trap(ir.Equal)},
	"tne":   {ir.System, trap(ir.NotEqual)},
	"tnei":  {ir.System, trap(ir.NotEqual)},
	"tlt":   {ir.System, trap(ir.Less)},
	"tlti":  {ir.System, trap(ir.Less)},
	"tltu":  {ir.System, trap(ir.Below)},
	"tltiu": {ir.System, trap(ir.Below)},
	"tge":   {ir.System, trap(ir.GreaterOrEqual)},
	"tgei":  {ir.System, trap(ir.GreaterOrEqual)},
	"tgeu":  {ir.System, trap(ir.AboveOrEqual)},
	"tgeiu": {ir.System, trap(ir.AboveOrEqual)},
}

func (l *lifter) leaveFor(kind ir.Transfer, target ir.Value) {
	l.leaves, l.computed = transfer{kind: kind, computed: true}, target
}

func (l *lifter) link() ir.Value {
	if l.model.Delayed {
		return l.Const(l.pc + 8)
	}
	return l.Const(l.pc + 4)
}

// branch compares its first operand with its second, or with zero if it has only one.
func branch(cond ir.Cond) func(*lifter) {
	return func(l *lifter) {
		l.leaves = transfer{kind: ir.Jump, target: l.in.Last()}
		if len(l.in.Reads()) == 0 && cond.Holds(4, 0, 0) {
			return // this is b, which always goes
		}
		against := l.Const(0)
		if len(l.in.Fields) == 3 {
			against = l.operand(1)
		}
		l.condition = l.Compare(cond, 4, l.operand(0), against)
	}
}

func branchAndLink(cond ir.Cond) func(*lifter) {
	return func(l *lifter) {
		branch(cond)(l)
		link := l.link()
		if l.condition != ir.None {
			link = l.Select(l.condition, link, l.read(isa.RA)) // MARS links only if it goes
		}
		l.write(isa.RA, link)
		l.leaves.kind = ir.Call
	}
}

func trap(cond ir.Cond) func(*lifter) {
	return func(l *lifter) {
		l.FailIf(l.Compare(cond, 4, l.operand(0), l.operand(1)), &exception{cause: trapCause, message: fmt.Sprintf("trap: the condition of %s holds", l.in)})
	}
}

// breakMessage tells a break that the student wrote from one that a pseudo-instruction hides.
func (l *lifter) breakMessage() string {
	here, _ := l.program.SpanAt(l.pc)
	span, _ := l.program.SpanAt(l.pc + 4)
	if next, ok := l.instructionAt(l.pc + 4); ok && span.Pos == here.Pos {
		if next.Class == timing.Divide {
			return fmt.Sprintf("division by zero: %s is 0", next.Register(1))
		}
		if next.Name == "mflo" {
			return "arithmetic overflow: the product does not fit in 32 bits"
		}
	}
	return fmt.Sprintf("the program reached a %s instruction", l.in)
}
